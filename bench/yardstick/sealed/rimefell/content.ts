export type Item = 'wood' | 'stone' | 'reed' | 'berries' | 'hare' | 'roast';
export type Terrain = 'moor' | 'pines' | 'scree' | 'bog' | 'thicket' | 'tarn' | 'summit';
export type Weather = 'clear' | 'sleet' | 'snow' | 'blizzard';
export type Structure = 'firepit' | 'shelter' | 'snare' | 'beacon';
export type Gear = 'axe' | 'cloak';
export type Cost = Partial<Record<Item, number>>;

export const FELL: Terrain[][] = [
  ['tarn', 'moor', 'scree', 'moor', 'summit'],
  ['thicket', 'pines', 'moor', 'pines', 'scree'],
  ['bog', 'moor', 'scree', 'tarn', 'moor'],
  ['moor', 'pines', 'thicket', 'bog', 'pines'],
];

export const HEADINGS = [
  { name: 'north', dx: 0, dy: -1 },
  { name: 'east', dx: 1, dy: 0 },
  { name: 'south', dx: 0, dy: 1 },
  { name: 'west', dx: -1, dy: 0 },
];

export const YIELDS: Partial<Record<Terrain, { item: Item; amount: number }>> = {
  pines: { item: 'wood', amount: 3 },
  scree: { item: 'stone', amount: 2 },
  bog: { item: 'reed', amount: 3 },
  thicket: { item: 'berries', amount: 2 },
};

export const STRUCTURES: Record<Structure, Cost> = {
  firepit: { stone: 2, wood: 1 },
  shelter: { wood: 4, reed: 2 },
  snare: { wood: 1, reed: 2 },
  beacon: { wood: 10, stone: 4 },
};

export const GEAR: Record<Gear, Cost> = {
  axe: { wood: 1, stone: 2 },
  cloak: { reed: 5 },
};

export const MEALS: Cost = { berries: 12, roast: 45 };

export const CHILL: Record<Weather, number> = { clear: 0, sleet: -2, snow: -4, blizzard: -9 };

export const NEXT_WEATHER: Record<Weather, Weather[]> = {
  clear: ['clear', 'clear', 'sleet', 'snow'],
  sleet: ['clear', 'clear', 'sleet', 'snow'],
  snow: ['clear', 'sleet', 'snow', 'blizzard'],
  blizzard: ['clear', 'snow'],
};
