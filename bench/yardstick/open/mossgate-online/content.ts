export interface Point {
  x: number;
  y: number;
}

export const GATE: Point = { x: 50, y: 34 };

export const NPCS = [
  { id: 'ilse', name: 'Warden Ilse', pos: { x: 50, y: 48 }, greeting: 'The fen gets bolder every night.' },
  { id: 'bram', name: 'Trader Bram', pos: { x: 41, y: 53 }, greeting: 'Fair prices, mostly.' },
  { id: 'oda', name: 'Hermit Oda', pos: { x: 76, y: 72 }, greeting: 'Mind the mushrooms.' },
];

export const SPECIES = {
  boar: { hp: 10, low: 1, high: 3, xp: 10, coins: 3 },
  wolf: { hp: 15, low: 2, high: 4, xp: 15, coins: 5 },
  troll: { hp: 60, low: 5, high: 8, xp: 60, coins: 25 },
};
export type Species = keyof typeof SPECIES;

export const SPAWNS: { id: number; species: Species; home: Point }[] = [
  { id: 101, species: 'boar', home: { x: 30, y: 40 } },
  { id: 102, species: 'boar', home: { x: 24, y: 46 } },
  { id: 103, species: 'boar', home: { x: 28, y: 53 } },
  { id: 201, species: 'wolf', home: { x: 72, y: 38 } },
  { id: 202, species: 'wolf', home: { x: 80, y: 45 } },
  { id: 301, species: 'troll', home: { x: 30, y: 82 } },
];

export const PATCHES = [
  { id: 901, pos: { x: 86, y: 76 } },
  { id: 902, pos: { x: 84, y: 86 } },
  { id: 903, pos: { x: 74, y: 84 } },
];

export type Item = 'letter' | 'glowcap' | 'potion' | 'sword';

export const WARES: { item: Item; buy?: number; sell: number }[] = [
  { item: 'potion', buy: 6, sell: 3 },
  { item: 'sword', buy: 24, sell: 12 },
  { item: 'glowcap', sell: 2 },
];

export interface Quest {
  id: string;
  title: string;
  giver: string;
  receiver: string;
  after?: string;
  hunt?: Species;
  bring?: Item;
  need: number;
  coins: number;
  xp: number;
}

export const QUESTS: Quest[] = [
  { id: 'post', title: 'Fen Post', giver: 'ilse', receiver: 'oda', bring: 'letter', need: 1, coins: 10, xp: 15 },
  { id: 'tusks', title: 'Tusk Trouble', giver: 'ilse', receiver: 'ilse', hunt: 'boar', need: 3, coins: 15, xp: 20 },
  {
    id: 'lights',
    title: 'Night Lights',
    giver: 'oda',
    receiver: 'oda',
    after: 'post',
    bring: 'glowcap',
    need: 3,
    coins: 18,
    xp: 25,
  },
  {
    id: 'bridge',
    title: 'Under the Bridge',
    giver: 'ilse',
    receiver: 'ilse',
    after: 'tusks',
    hunt: 'troll',
    need: 1,
    coins: 50,
    xp: 50,
  },
];

export const HANDLES = ['xXFenLordXx', 'Pipwick', 'healz4u', 'Marrow', 'afk_tea', 'Dunya', 'Sir_Loin', 'gold4cheap'];

export const CHATTER = [
  'LFG troll, need a tank',
  'WTS glowcaps 5c each',
  'where is the hermit??',
  'ding!',
  'lag again',
  'brb dog',
  'anyone want to duel',
  'boars are west of town',
  'lol I died',
  'guild recruiting, all levels',
];
