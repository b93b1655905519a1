// Deep crafting with tool tiers. The bag is an array of stacks, ids are namespaced, and recipes show only in refusals.
import { defineGame, type Game, type Observation, type Task } from 'gametask';

type Survivor = { biome: string; bag: { id: string; qty: number }[] };
type Recipe = { uses?: Record<string, number>; tool?: string; biome?: string; yields?: number };

const RESOURCES: Record<string, Recipe> = {
  'res:log': { biome: 'forest' },
  'res:flower': { biome: 'forest' },
  'res:sand': { biome: 'beach' },
  'res:stone': { biome: 'cave', tool: 'item:wood_pick' },
  'res:ore': { biome: 'cave', tool: 'item:stone_pick' },
  'res:gem': { biome: 'cave', tool: 'item:iron_pick' },
};
const RECIPES: Record<string, Recipe> = {
  'item:plank': { uses: { 'res:log': 1 }, yields: 2 },
  'item:stick': { uses: { 'item:plank': 1 }, yields: 2 },
  'item:bench': { uses: { 'item:plank': 4 } },
  'item:chair': { uses: { 'item:plank': 2, 'item:stick': 2 }, tool: 'item:bench' },
  'item:wood_pick': { uses: { 'item:plank': 3, 'item:stick': 2 }, tool: 'item:bench' },
  'item:stone_pick': { uses: { 'res:stone': 3, 'item:stick': 2 }, tool: 'item:bench' },
  'item:furnace': { uses: { 'res:stone': 4 }, tool: 'item:bench' },
  'item:glass': { uses: { 'res:sand': 2, 'res:log': 1 }, tool: 'item:furnace' },
  'item:ingot': { uses: { 'res:ore': 1, 'res:log': 1 }, tool: 'item:furnace' },
  'item:iron_pick': { uses: { 'item:ingot': 3, 'item:stick': 2 }, tool: 'item:bench' },
};

function sandbox(): Game<Survivor> {
  let [biome, bag] = ['', new Map<string, number>()];
  const reply = (text: string, rejected = false): Observation<Survivor> => {
    const stacks = [...bag].filter(([, qty]) => qty > 0).map(([id, qty]) => ({ id, qty }));
    return { state: { biome, bag: stacks }, text, rejected };
  };
  return {
    reset() {
      [biome, bag] = ['forest', new Map()];
      return reply('You have nothing.');
    },
    act({ kind, id }) {
      if (kind === 'travel') {
        biome = String(id);
        return reply(`Entered the ${biome}.`);
      }
      const recipe = (kind === 'mine' ? RESOURCES : RECIPES)[String(id)];
      if (!recipe || (recipe.biome ?? biome) !== biome) return reply('Not available here.', true);
      if (recipe.tool && !bag.get(recipe.tool)) return reply(`Requires ${recipe.tool}.`, true);
      const uses = Object.entries(recipe.uses ?? {});
      const short = uses.filter(([input, qty]) => (bag.get(input) ?? 0) < qty);
      if (short.length > 0)
        return reply(`Requires ${short.map(([input, qty]) => `${input} x${qty}`).join(', ')}.`, true);
      for (const [input, qty] of uses) bag.set(input, (bag.get(input) ?? 0) - qty);
      bag.set(String(id), (bag.get(String(id)) ?? 0) + (recipe.yields ?? 1));
      return reply(`+${recipe.yields ?? 1} ${id}`);
    },
  };
}

export const task: Task<Survivor> = {
  game: defineGame<Survivor>({
    name: 'crafting',
    connect: sandbox,
    actions: [
      { kind: 'travel', params: { id: (s) => ['forest', 'beach', 'cave'].filter((biome) => biome !== s.biome) } },
      { kind: 'mine', params: { id: (s) => Object.keys(RESOURCES).filter((id) => RESOURCES[id]?.biome === s.biome) } },
      { kind: 'craft', params: { id: Object.keys(RECIPES) } },
    ],
  }),
  goal: 'mine a gem',
  done: (s) => s.bag.some(({ id }) => id === 'res:gem'),
};
