import { byId, type Content, type Counts, type Spot, type Zone } from '../content/types.ts';
import type { BugName } from './bugs.ts';

export type Slot = 'weapon' | 'armour';

export type Mob = {
  id: string;
  foe: string;
  zone: string;
  x: number;
  y: number;
  hp: number;
  /** While `hp` is 0: the tick at which a new one takes this place. */
  respawnAt: number;
};

export type QuestRecord = {
  status: 'active' | 'complete';
  stage: number;
  count: number;
  /** The objects already used in this stage. */
  used: string[];
};

/** All that changes during play. It is plain JSON, and it is the save file. */
export type World = {
  seed: number;
  draws: number;
  tick: number;
  nextEntity: number;
  zone: string;
  position: { x: number; y: number; z: number };
  level: number;
  xp: number;
  hp: number;
  lives: number;
  gold: number;
  banked: number;
  bag: Counts;
  equipment: Record<Slot, string | null>;
  /** Turns left of each effect. */
  effects: { might: number; poison: number };
  kills: number;
  beastsSlain: number;
  visited: string[];
  quests: Record<string, QuestRecord>;
  abandoned: string[];
  mobs: Mob[];
  /** How much has been taken from each resource node since it last grew back. */
  harvested: Counts;
  dialogue: { npc: string; line: string; topic: string | null; offer: string | null } | null;
  notice: string | null;
};

/** What only the surrounding process can do. */
export interface Host {
  hang(): never;
  exit(code: number): never;
  stall(milliseconds: number): void;
}

/** One command's view of the game. */
export interface Turn {
  world: World;
  content: Content;
  host: Host;
  say(line: string): void;
  logError(line: string): void;
  /** True when this planted bug is on. Ask last, where it changes the outcome: a yes is recorded as a trigger. */
  bug(name: BugName): boolean;
}

export type Scene = Pick<Turn, 'world' | 'content'>;

/** Why a command was refused, or nothing when it was carried out. A refused command changes nothing. */
export type Refusal = string | undefined;

export const here = ({ world, content }: Scene): Zone => byId(content.zones, world.zone);

export const npcsHere = ({ world, content }: Scene): Content['npcs'] =>
  content.npcs.filter((npc) => npc.zone === world.zone);

export const hasService = (scene: Scene, id: string): boolean =>
  here(scene).services?.some((service) => service.id === id) ?? false;

export function approach({ world }: Scene, { x, y }: Spot): void {
  world.position.x = x + (world.position.x < x ? -2 : 2);
  world.position.y = y;
}
