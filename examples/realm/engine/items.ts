import { byId, type Item } from '../content/types.ts';
import { addItem, hasRoom, inBag, itemName, maxHp, removeItem } from './character.ts';
import { credit, currentStage, questAwaiting } from './quests.ts';
import { approach, hasService, here, type Refusal, type Scene, type Turn } from './world.ts';

export const NODE_CHARGES = 4;
const MIGHT_TURNS = 8;
const NOT_CARRIED = 'You do not have that.';

export const carried = ({ world, content }: Scene): Item[] => content.items.filter(({ id }) => inBag(world, id) > 0);

export const findCarried = (scene: Scene, id: string): Item | undefined =>
  inBag(scene.world, id) > 0 ? byId(scene.content.items, id) : undefined;

export const isUsable = (scene: Scene, item: Item): boolean =>
  item.type === 'consumable' || questAwaiting(scene, 'use', item.id) !== undefined;

export const isUsableFromBag = (scene: Scene, item: Item): boolean =>
  isUsable(scene, item) && (item.type !== 'quest' || scene.content.features.questItemsFromBag);

function applyItem(turn: Turn, item: Item): Refusal {
  const { world, content, say } = turn;
  const quest = questAwaiting(turn, 'use', item.id);
  if (quest) {
    const { zone } = currentStage(world, quest);
    if (zone && zone !== world.zone && !turn.bug('flare-fires-anywhere')) {
      return `Save it for ${byId(content.zones, zone).name}.`;
    }
    return void credit(turn, quest, item.id);
  }
  if (item.heals) {
    const missing = maxHp(world) - world.hp;
    if (missing <= 0 && item.id === 'bread' && turn.bug('refused-bread-eaten')) removeItem(world, item.id);
    if (missing <= 0) return 'You are already at full health.';
    const healed = item.heals > missing && !(item.id === 'potion' && turn.bug('overheal')) ? missing : item.heals;
    world.hp += healed;
    say(`You use ${item.name} and recover ${healed} HP.`);
  }
  if (item.grants) {
    // One more, because the turn spent drinking also counts down.
    world.effects[item.grants] = MIGHT_TURNS + 1;
    say(`You drink the ${item.name}. Strength floods your arms.`);
  }
  removeItem(world, item.id);
}

export function useFromBag(turn: Turn, id: string): Refusal {
  const item = findCarried(turn, id);
  if (!item) return NOT_CARRIED;
  return isUsableFromBag(turn, item) ? applyItem(turn, item) : 'You cannot use that.';
}

export function useFromQuickBar(turn: Turn, id: string): Refusal {
  const item = findCarried(turn, id);
  if (!item || !isUsable(turn, item)) return 'That is not on the quick bar.';
  const refusal = applyItem(turn, item);
  if (!refusal && turn.bug('quickbar-hang')) turn.host.hang();
  return refusal;
}

export function equip(turn: Turn, id: string): Refusal {
  const { world } = turn;
  const item = findCarried(turn, id);
  if (!item) return NOT_CARRIED;
  if (item.type !== 'weapon' && item.type !== 'armour') return 'You cannot equip that.';
  const worn = world.equipment[item.type];
  if (worn === id) return 'You already have one equipped.';
  if (worn && !hasRoom(world, worn)) return `You have no room for ${itemName(turn, worn)}.`;
  removeItem(world, id);
  if (worn) addItem(world, worn);
  world.equipment[item.type] = id;
  turn.say(`You equip the ${item.name}.`);
}

export function unequip(turn: Turn, id: string): Refusal {
  const { world } = turn;
  const slot = (['weapon', 'armour'] as const).find((candidate) => world.equipment[candidate] === id);
  if (!slot) return 'You do not have that equipped.';
  if (!hasRoom(world, id)) return `You have no room for ${itemName(turn, id)}.`;
  if (!(slot === 'armour' && turn.bug('armour-stays-on'))) world.equipment[slot] = null;
  addItem(world, id);
  turn.say(`You put the ${itemName(turn, id)} in your bag.`);
}

export function drop(turn: Turn, id: string): Refusal {
  const item = findCarried(turn, id);
  if (!item) return NOT_CARRIED;
  if (item.type === 'quest') return 'Quest items cannot be dropped.';
  removeItem(turn.world, id);
  turn.say(`You throw away ${item.name}.`);
}

export function gather(turn: Turn, item: string): Refusal {
  const { world } = turn;
  const node = here(turn).nodes?.find((candidate) => candidate.item === item);
  if (!node) return 'There is none of that here.';
  const taken = world.harvested[item] ?? 0;
  if (taken >= NODE_CHARGES) return `The ${node.name} is spent for now.`;
  if (!hasRoom(world, item) && !turn.bug('gather-overstacks')) return `You have no room for ${itemName(turn, item)}.`;
  approach(turn, node);
  world.harvested[item] = taken + 1;
  addItem(world, item);
  turn.say(`You gather ${itemName(turn, item)}.`);
}

export function craft(turn: Turn, item: string): Refusal {
  const { world, content } = turn;
  const recipe = content.recipes.find((candidate) => candidate.item === item);
  if (!recipe) return 'You know no such recipe.';
  if (!hasService(turn, recipe.station)) return `That is crafted at the ${recipe.station}.`;
  if (!hasRoom(world, item)) return `You have no room for ${itemName(turn, item)}.`;

  const needs = Object.entries(recipe.needs);
  const consume = (): void => {
    for (const [part, count] of needs) removeItem(world, part, count);
  };
  if (needs.some(([part, count]) => inBag(world, part) < count)) {
    if (needs.some(([part]) => inBag(world, part) > 0) && turn.bug('failed-craft-eats')) consume();
    return `You need ${needs.map(([part, count]) => `${count} ${itemName(turn, part)}`).join(' and ')}.`;
  }
  approach(turn, byId(here(turn).services ?? [], recipe.station));
  consume();
  addItem(world, item);
  turn.say(`You craft ${itemName(turn, item)}.`);
  if (item === 'ingot' && turn.bug('smelt-error')) turn.logError('ERROR [assets] no such effect: fx/smelt_sparks');
}
