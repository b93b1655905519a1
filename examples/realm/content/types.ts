/** Item ids and how many of each. */
export type Counts = Record<string, number>;

export interface Spot {
  x: number;
  y: number;
}

export interface Item {
  id: string;
  name: string;
  type: 'weapon' | 'armour' | 'consumable' | 'material' | 'tool' | 'quest';
  /** What a shop asks. Shops pay half, rounded down. */
  value: number;
  attack?: number;
  defence?: number;
  heals?: number;
  grants?: 'might';
}

export interface Recipe {
  item: string;
  station: string;
  needs: Counts;
}

export interface Foe {
  id: string;
  name: string;
  hp: number;
  damage: [min: number, max: number];
  xp: number;
  respawnTurns: number;
  aggressive?: boolean;
  outlaw?: boolean;
  venomous?: boolean;
  loot?: { item: string; chance: number };
}

export interface Npc extends Spot {
  id: string;
  name: string;
  zone: string;
  greeting: string;
  topics: { id: string; question: string; answer: string }[];
  sells?: string[];
}

export interface Exit extends Spot {
  to: string;
  /** An item that must be in the bag. */
  needs?: string;
  /** The item is handed over on the way. */
  spends?: boolean;
  /** A one-way climb down. */
  drop?: boolean;
}

export interface Zone {
  id: string;
  name: string;
  description: string;
  terrain: 'town' | 'indoors' | 'shore' | 'grass' | 'woods' | 'rock' | 'cave' | 'swamp';
  level: number;
  onMap: Spot;
  exits: Exit[];
  foes?: (Spot & { foe: string })[];
  nodes?: (Spot & { item: string; name: string })[];
  objects?: (Spot & { id: string; name: string })[];
  services?: (Spot & { id: 'inn' | 'bank' | 'anvil' | 'cauldron'; name: string })[];
}

export interface Stage {
  objective: string;
  /** `have` counts what the player carries or wears; the rest count events while the stage is current. */
  on: 'kill' | 'have' | 'talk' | 'use' | 'interact';
  targets: string[];
  count: number;
  /** Where a `use` must happen. */
  zone?: string;
  says?: string;
  takes?: string;
  gives?: string;
}

export interface Quest {
  id: string;
  title: string;
  type: 'bounty' | 'errand' | 'story';
  giver: string;
  /** Who takes the quest back, when that is not the giver. */
  receiver?: string;
  requires?: string;
  /** Starts as soon as the giver is spoken to. */
  ordered?: boolean;
  pitch: string;
  gives?: string;
  stages: Stage[];
  handOver?: Counts;
  reward: { gold: number; xp: number; item?: string };
}

/** Everything that a designer can change without touching the engine. */
export interface Content {
  zones: Zone[];
  items: Item[];
  recipes: Recipe[];
  foes: Foe[];
  npcs: Npc[];
  quests: Quest[];
  features: {
    entityIds: 'readable' | 'opaque';
    /** The chance of a notice on entering a zone. */
    noticeChance: number;
    /** Each blow draws one of several swing animations. */
    swingVariants: boolean;
    bountiesFromLog: boolean;
    questItemsFromBag: boolean;
  };
}

export function byId<T extends { id: string }>(list: readonly T[], id: string): T {
  const found = list.find((entry) => entry.id === id);
  if (!found) throw new Error(`Realm's content has no "${id}"`);
  return found;
}
