export type Element = 'surf' | 'reef' | 'volt';

export interface Species {
  name: string;
  element: Element;
  hp: number;
  power: number;
  signature: string;
  price: number;
}

export const DEX = {
  101: { name: 'Squirlet', element: 'surf', hp: 30, power: 7, signature: 'Riptide', price: 60 },
  114: { name: 'Barnacub', element: 'reef', hp: 34, power: 6, signature: 'Coral Ram', price: 60 },
  127: { name: 'Zapprawn', element: 'volt', hp: 26, power: 8, signature: 'Arc Snap', price: 60 },
  140: { name: 'Urchling', element: 'reef', hp: 22, power: 5, signature: 'Venom Spine', price: 0 },
  152: { name: 'Glimeel', element: 'volt', hp: 24, power: 5, signature: 'Live Wire', price: 0 },
  199: { name: 'Krakenet', element: 'surf', hp: 46, power: 8, signature: 'Maelstrom', price: 0 },
} satisfies Record<number, Species>;

export type DexNo = keyof typeof DEX;

export const VENOMOUS: DexNo = 140;
export const HATCHERY: DexNo[] = [101, 114, 127];
export const BEATS: Record<Element, Element> = { surf: 'reef', reef: 'volt', volt: 'surf' };

export interface Keeper {
  name: string;
  prize: number;
  team: [DexNo, number][];
}

export const KEEPERS: Keeper[] = [
  {
    name: 'Paddler Finn',
    prize: 50,
    team: [
      [140, 1],
      [114, 1],
    ],
  },
  {
    name: 'Netmender Oda',
    prize: 70,
    team: [
      [152, 2],
      [140, 3],
    ],
  },
  {
    name: 'Lampman Bryce',
    prize: 90,
    team: [
      [127, 3],
      [101, 3],
      [152, 4],
    ],
  },
  {
    name: 'Harbour Queen Isolde',
    prize: 150,
    team: [
      [114, 5],
      [127, 5],
      [199, 6],
    ],
  },
];

export const STALL = { kelp: 12, rinse: 8, pearl: 30, tonic: 45 };
export type Item = keyof typeof STALL;

export const SPA_FEE = 15;
export const CHARGES = 4;
export const TEAM_LIMIT = 3;
export const LEVEL_CAP = 9;
