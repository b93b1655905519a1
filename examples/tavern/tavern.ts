import { defineWorld, type WorldDefinition, type WorldState } from 'gametask/world';
import * as z from 'zod';
import { martaReplies, refereeFights, runTheHouse } from './house-rules.ts';

const gold = z.int().min(0);

const types = {
  player: z.object({ at: z.enum(['taproom', 'cellar', 'bed']), gold, bag: z.array(z.string()).max(5) }),
  npc: z.object({ gold, remembers: z.array(z.string().max(200)).max(10) }),
  ware: z.object({ price: gold, stock: z.int().min(0) }),
  quest: z.object({ status: z.enum(['unheard', 'offered', 'paid']), reward: gold }),
  foe: z.object({ left: z.int().min(0) }),
};

export type Tavern = WorldState<typeof types>;

const allGold = ({ player, npc }: Tavern): number =>
  [...Object.values(player), ...Object.values(npc)].reduce((sum, { gold }) => sum + gold, 0);

export const tavern: WorldDefinition<typeof types> = defineWorld({
  name: 'tavern',
  types,
  start: {
    player: { you: { at: 'taproom', gold: 6, bag: [] } },
    npc: { marta: { gold: 20, remembers: [] } },
    ware: { lantern: { price: 3, stock: 1 }, key: { price: 10, stock: 1 } },
    quest: { rats: { status: 'unheard', reward: 8 } },
    foe: { rats: { left: 3 } },
  },
  agents: {
    // No prompt: fights go by the rules even when a model runs the rest.
    referee: { may: { allow: ['foe.*.left'] }, when: ({ action }) => action.kind === 'fight', propose: refereeFights },
    host: {
      may: { allow: ['player.you.*', 'npc.*.gold', 'ware.*.stock', 'quest.*.status'], deny: ['npc.bard'] },
      when: ({ action }) => action.kind !== 'fight',
      prompt: `You run the Gilded Eel, a tavern. Marta sells the wares in the taproom, and the gold goes to her. Talking to
her offers the rats quest; once no rats are left, talking to her pays its reward. The key opens the room with the bed.`,
      propose: runTheHouse,
    },
    marta: {
      may: { allow: ['npc.marta.remembers'] },
      when: ({ action }) => action.kind === 'talk' || action.kind === 'buy',
      prompt:
        'You are Marta, the dry-witted innkeeper. Say one line, and push a short note of anything worth remembering.',
      propose: martaReplies,
    },
  },
  rules: {
    'gold only changes hands': (s, { before, by }) => by === 'bard' || allGold(s) === allGold(before),
    'the bed needs the key': ({ player: { you } }) => you?.at !== 'bed' || you.bag.includes('key'),
    'the reward needs an empty cellar': (s) => s.quest.rats?.status !== 'paid' || s.foe.rats?.left === 0,
    'what enters the bag is paid for': (s, { before }) => {
      const gained = s.player.you?.bag.filter((ware) => !before.player.you?.bag.includes(ware)) ?? [];
      const price = gained.reduce((sum, ware) => sum + (s.ware[ware]?.price ?? Infinity), 0);
      return gained.length === 0 || (before.player.you?.gold ?? 0) - (s.player.you?.gold ?? 0) >= price;
    },
  },
  events: {
    bard: {
      may: { allow: ['npc.bard'] },
      when: ({ state }) => state.foe.rats?.left === 0 && state.player.you?.at === 'taproom',
      once: true,
      propose: () => ({
        narration: 'With the scratching gone, a bard comes in from the rain and tunes up.',
        changes: [{ op: 'set', path: 'npc.bard', value: { gold: 2, remembers: [] } }],
      }),
    },
  },
  narration: { 'the bard is not told of before he comes': (text, s) => !/\bbard\b/i.test(text) || 'bard' in s.npc },
  slice: () => ['player.you', 'npc.marta', 'npc.bard', 'ware.lantern', 'ware.key', 'quest.rats', 'foe.rats'],
  describe: ({ player: { you } }) => `You are in the ${you?.at} of the Gilded Eel, with ${you?.gold} gold.`,
  refusal: (rule) =>
    rule ? `Marta shakes her head: in this house, ${rule}.` : 'Marta raises an eyebrow, and nothing comes of it.',
  actions: (s) => [
    ...['taproom', 'cellar', 'bed'].filter((to) => to !== s.player.you?.at).map((to) => ({ kind: 'go', to })),
    ...Object.keys(s.ware).map((ware) => ({ kind: 'buy', ware })),
    { kind: 'talk', to: 'marta' },
    { kind: 'fight', foe: 'rats' },
  ],
  over: (s) => s.player.you?.at === 'bed',
});
