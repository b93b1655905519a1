import { foes } from './foes.ts';
import { items, recipes } from './items.ts';
import { npcs } from './npcs.ts';
import { quests } from './quests.ts';
import { byId, type Content } from './types.ts';
import { zones } from './zones.ts';

const release: Content = {
  zones,
  items,
  recipes,
  foes,
  npcs,
  quests,
  features: {
    entityIds: 'readable',
    noticeChance: 0,
    swingVariants: false,
    bountiesFromLog: true,
    questItemsFromBag: true,
  },
};

/** Later builds of the game, each as an edit to the released content. `../catalogue.ts` describes them. */
const patches = {
  'renamed-camp': (content) => {
    Object.assign(byId(content.zones, 'camp'), { id: 'outpost', name: 'Bandit Outpost' });
    for (const exit of content.zones.flatMap((zone) => zone.exits)) if (exit.to === 'camp') exit.to = 'outpost';
  },
  'moved-healer': (content) => {
    byId(content.npcs, 'healer').zone = 'harbour';
  },
  'rebalanced-herbs': (content) => {
    const herbs = byId(content.quests, 'herbs');
    herbs.stages = [{ objective: 'Gather 5 moonleaf in the forest', on: 'have', targets: ['moonleaf'], count: 5 }];
    herbs.handOver = { moonleaf: 5 };
    herbs.reward.gold = 40;
  },
  'captain-briefing': (content) => {
    byId(content.quests, 'cull').ordered = false;
  },
  'festival-notice': (content) => {
    content.features.noticeChance = 0.4;
  },
  'new-entity-ids': (content) => {
    content.features.entityIds = 'opaque';
  },
  'tougher-bandits': (content) => {
    byId(content.foes, 'bandit').hp = 8;
  },
  'swing-variants': (content) => {
    content.features.swingVariants = true;
  },

  'forest-road-gone': (content) => {
    const town = byId(content.zones, 'town');
    town.exits = town.exits.filter((exit) => exit.to !== 'forest');
  },
  'flare-not-in-bag': (content) => {
    content.features.questItemsFromBag = false;
  },
  'iron-vein-gone': (content) => {
    byId(content.zones, 'mine').nodes = [];
  },
  'letter-skips-fisher': (content) => {
    const letter = byId(content.quests, 'letter');
    letter.stages.shift();
    letter.gives = 'parcel';
  },
  'log-turn-in-gone': (content) => {
    content.features.bountiesFromLog = false;
  },
} satisfies Record<string, (content: Content) => void>;

export type UpdateName = keyof typeof patches;

export const UPDATE_NAMES = Object.keys(patches) as UpdateName[];

export function contentWith(updates: readonly UpdateName[]): Content {
  if (updates.length === 0) return release;
  const content = structuredClone(release);
  for (const name of new Set(updates)) patches[name](content);
  return content;
}
