import type { Counts, Item, Quest, Zone } from '../content/types.ts';
import type { ChatLine, OtherPlayer } from './crowd.ts';
import type { DialogueOption } from './dialogue.ts';
import type { QuestStatus } from './quests.ts';

export interface Position {
  x: number;
  y: number;
  /** Height above the ground. */
  z: number;
}

interface LogEntry {
  title: string;
  type: Quest['type'];
  status: QuestStatus;
  giver: string;
  requires: string | null;
  stage: number;
  stages: number;
  objective: string;
  required: number;
  /** The objectives are met, and the quest can be turned in. */
  ready: boolean;
  turnInAt: string;
  reward: Quest['reward'];
}

export type Bounty = LogEntry & { kills: number };
export type Errand = LogEntry & { progress: number };

export type Entity = { id: string; name: string; position: Position } & (
  | { kind: 'foe'; type: string; hp: number; maxHp: number; aggressive: boolean }
  | { kind: 'npc'; hasQuest: boolean; shop: boolean }
  | { kind: 'resource'; item: string; charges: number }
  | { kind: 'object'; activated: boolean }
  | { kind: 'service' }
);

/** What the server sends a client after every command. */
export interface RealmState {
  server: { shard: string; connectionId: string; time: number; latencyMs: number; tick: number };
  environment: { hour: number; weather: string; windSpeed: number };
  player: {
    name: string;
    zone: string;
    position: Position;
    level: number;
    xp: number;
    xpToLevelUp: number;
    hp: number;
    maxHp: number;
    lives: number;
    attack: number;
    defence: number;
    gold: number;
    banked: number;
    equipment: { weapon: string | null; armour: string | null };
    inventory: { id: string; name: string; type: Item['type']; count: number }[];
    effects: { id: string; turnsLeft: number }[];
  };
  /** Outlaws defeated. */
  kills: number;
  beastsSlain: number;
  zone: {
    id: string;
    name: string;
    terrain: Zone['terrain'];
    bounds: { min: Position; max: Position };
    exits: { to: string; name: string; needs: string | null; position: Position }[];
    entities: Entity[];
    respawns: { type: string; inTurns: number }[];
    shop: { item: string; name: string; price: number }[];
  };
  dialogue: { npc: string; name: string; line: string; options: DialogueOption[] } | null;
  notice: string | null;
  quests: Record<'cull' | 'wolves', Bounty> &
    Record<'herbs' | 'letter' | 'signal' | 'blade' | 'chief' | 'beacon' | 'crypt', Errand>;
  recipes: { item: string; name: string; station: string; needs: Counts }[];
  map: {
    id: string;
    name: string;
    level: number;
    x: number;
    y: number;
    roads: string[];
    residents: string[];
    resources: string[];
    visited: boolean;
  }[];
  online: OtherPlayer[];
  chat: ChatLine[];
}
