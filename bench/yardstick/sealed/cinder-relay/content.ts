export type Point = { x: number; y: number };
export type MissionId = 'signal' | 'samples' | 'cull' | 'overseer';
export type Model = 'drone' | 'overseer';

export const ZONE_SIZE = 100;
export const OUTPOST: Point = { x: 20, y: 20 };
export const SAFE_RADIUS = 14;
export const RUN_SPEED = 12;
export const STRAFE_SPEED = 6;
export const USE_RANGE = 3;
export const RIFLE_RANGE = 14;
export const GRENADE_RANGE = 12;
export const BLAST_RADIUS = 6;
export const MAX_SHIELD = 20;
export const CRYSTAL_PRICE = 8;

export const FIXTURES = {
  warden: { name: 'Warden Ixa', x: 27.5, y: 24 },
  trader: { name: 'Quartermaster Dob', x: 17, y: 28.5 },
  relay: { name: 'the relay mast', x: 51.5, y: 12.5 },
};

export const VEINS = [
  { id: 'vein-west', x: 12.5, y: 52 },
  { id: 'vein-north', x: 27, y: 58.5 },
];

export const MODELS = {
  drone: { hull: 24, damage: 6, reach: 8, speed: 5, sight: 15, xp: 20, credits: 6, respawn: 14 },
  overseer: { hull: 130, damage: 15, reach: 12, speed: 3, sight: 18, xp: 100, credits: 60, respawn: 40 },
};

export const SPAWNS: { id: string; model: Model; home: Point }[] = [
  { id: 'drone-1', model: 'drone', home: { x: 52, y: 42 } },
  { id: 'drone-2', model: 'drone', home: { x: 58.5, y: 46 } },
  { id: 'drone-3', model: 'drone', home: { x: 53, y: 53.5 } },
  { id: 'overseer', model: 'overseer', home: { x: 76, y: 70 } },
];

export interface MissionSpec {
  title: string;
  needed: number;
  credits: number;
  xp: number;
  after?: MissionId;
}

export const MISSIONS: Record<MissionId, MissionSpec> = {
  signal: { title: 'Dead Air', needed: 1, credits: 40, xp: 40 },
  samples: { title: 'Core Samples', needed: 4, credits: 60, xp: 50 },
  cull: { title: 'Thin the Swarm', needed: 3, credits: 70, xp: 60 },
  overseer: { title: 'Cut Off the Head', needed: 1, credits: 200, xp: 150, after: 'cull' },
};

export const PRICES = { stim: 15, grenade: 25, coil: 90 };
export const HANDLES = ['Vex_77', 'moonpup', 'TinSaint'];
export const CHATTER = ['lfg overseer', 'wts crystals', 'lag?', 'brb', 'where is the relay', 'gg'];
