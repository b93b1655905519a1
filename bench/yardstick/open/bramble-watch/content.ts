export type TowerType = 'sling' | 'hive' | 'tarpot';
export type PestType = 'slug' | 'hare' | 'beetle' | 'boar';

export const TOWERS: Record<TowerType, { cost: number; reach: number; damage: number[] }> = {
  sling: { cost: 30, reach: 2, damage: [3, 5, 8] },
  hive: { cost: 45, reach: 1, damage: [2, 4, 6] },
  tarpot: { cost: 25, reach: 1, damage: [1, 2, 3] },
};

export const UPGRADE_COSTS = [25, 45];

export const PESTS: Record<PestType, { hp: number; speed: number; shell: number; bounty: number; bite: number }> = {
  slug: { hp: 5, speed: 1, shell: 0, bounty: 8, bite: 1 },
  hare: { hp: 6, speed: 3, shell: 0, bounty: 10, bite: 2 },
  beetle: { hp: 11, speed: 2, shell: 2, bounty: 14, bite: 3 },
  boar: { hp: 44, speed: 2, shell: 1, bounty: 40, bite: 8 },
};

export const WAVES: PestType[][] = [
  ['slug', 'slug', 'slug'],
  ['hare', 'slug', 'hare', 'hare'],
  ['beetle', 'hare', 'beetle', 'beetle'],
  ['beetle', 'boar', 'hare', 'beetle', 'hare'],
];

export const PLOT_TILES = [2, 3, 5, 7];
export const LANE_LENGTH = 8;
