import type { Json } from 'gametask';
import { byId, type Content, type Counts } from '../content/types.ts';
import { MAX_LEVEL, MAX_STACK, maxHp } from './character.ts';
import { spawn } from './combat.ts';
import { noise, STREAM } from './random.ts';
import { CENTRE, HOME } from './travel.ts';
import type { World } from './world.ts';

/** How a test character differs from a new one. */
export type RealmSetup = {
  level?: number;
  hp?: number;
  gold?: number;
  zone?: string;
  /** Replaces the starting bag. */
  items?: Counts;
  /** Quests that count as done, without their rewards. */
  completed?: string[];
};

function wholeNumber(field: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new Error(`setup.${field} must be a whole number from ${min} to ${max}, not ${JSON.stringify(value)}`);
}

export function newWorld(content: Content, seed: number, setup: Json | undefined): World {
  if (setup != null && (typeof setup !== 'object' || Array.isArray(setup))) throw new Error('setup must be an object');
  const {
    level = 1,
    hp = maxHp({ level }),
    gold = 50,
    zone = HOME,
    items = { potion: 2 },
    completed = [],
    ...rest
  } = (setup ?? {}) as RealmSetup;
  const [unknown] = Object.keys(rest);
  if (unknown) throw new Error(`setup.${unknown} is not one of level, hp, gold, zone, items and completed`);

  const world: World = {
    seed,
    draws: 0,
    tick: 0,
    nextEntity: 1000 + Math.floor(noise(seed, STREAM.ids, 0) * 8000),
    zone: byId(content.zones, zone).id,
    position: { ...CENTRE },
    level: wholeNumber('level', level, 1, MAX_LEVEL),
    xp: 0,
    hp: wholeNumber('hp', hp, 1, maxHp({ level })),
    lives: 3,
    gold: wholeNumber('gold', gold, 0, 1_000_000),
    banked: 0,
    bag: {},
    equipment: { weapon: 'dagger', armour: 'tunic' },
    effects: { might: 0, poison: 0 },
    kills: 0,
    beastsSlain: 0,
    visited: [zone],
    quests: {},
    abandoned: [],
    mobs: [],
    harvested: {},
    dialogue: null,
    notice: null,
  };
  for (const [item, count] of Object.entries(items)) {
    world.bag[byId(content.items, item).id] = wholeNumber(`items.${item}`, count, 1, MAX_STACK);
  }
  for (const id of completed) {
    const { stages } = byId(content.quests, id);
    world.quests[id] = { status: 'complete', stage: stages.length - 1, count: stages.at(-1)?.count ?? 0, used: [] };
  }
  world.mobs = content.zones.flatMap(({ id, foes = [] }) =>
    foes.map((foe) => spawn({ world, content }, { ...foe, zone: id })),
  );
  return world;
}
