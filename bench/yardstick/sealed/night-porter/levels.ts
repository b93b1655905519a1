export type Facing = 'up' | 'down' | 'left' | 'right';

export interface Floor {
  title: string;
  par: number;
  plan: string[];
  detectives: { row: number; col: number; facing: Facing }[];
}

export const FLOORS: Floor[] = [
  {
    title: 'The Lobby',
    par: 11,
    // biome-ignore format: one row of the floor to a line
    plan: [
      '#######',
      '#@.A.E#',
      '#a##.##',
      '####$##',
      '#######',
    ],
    detectives: [],
  },
  {
    title: 'The Laundry',
    par: 13,
    // biome-ignore format: one row of the floor to a line
    plan: [
      '#######',
      '#@T._.#',
      '#.T...#',
      '#$##=##',
      '###E..#',
      '#######',
    ],
    detectives: [],
  },
  {
    title: 'The Long Corridor',
    par: 28,
    // biome-ignore format: one row of the floor to a line
    plan: [
      '#########',
      '#@#a#$#E#',
      '#.#.#.#A#',
      '#.......#',
      '##.##.###',
      '#########',
    ],
    detectives: [{ row: 3, col: 4, facing: 'right' }],
  },
  {
    title: 'The Penthouse',
    par: 35,
    // biome-ignore format: one row of the floor to a line
    plan: [
      '#########',
      '#@.T._#E#',
      '#.#.#.#=#',
      '#a#...A.#',
      '###Z#.#$#',
      '###$#.###',
      '#########',
    ],
    detectives: [{ row: 2, col: 5, facing: 'down' }],
  },
];
