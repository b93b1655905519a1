export interface Card {
  cost: number;
  damage?: number;
  sweep?: number;
  block?: number;
  rot?: number;
  fury?: number;
  draw?: number;
  sinks?: boolean;
}

export const CARDS: Record<string, Card> = {
  Oar: { cost: 1, damage: 6 },
  'Oar+': { cost: 1, damage: 9 },
  Brace: { cost: 1, block: 5 },
  'Brace+': { cost: 1, block: 8 },
  Boathook: { cost: 2, damage: 13 },
  'Boathook+': { cost: 2, damage: 18 },
  Shanty: { cost: 1, fury: 2, sinks: true },
  'Shanty+': { cost: 1, fury: 3, sinks: true },
  Bilge: { cost: 1, rot: 4 },
  'Bilge+': { cost: 1, rot: 6 },
  Wake: { cost: 1, sweep: 5 },
  'Wake+': { cost: 1, sweep: 8 },
  Anchor: { cost: 2, damage: 20, sinks: true },
  'Anchor+': { cost: 2, damage: 27, sinks: true },
  Lookout: { cost: 0, draw: 2, sinks: true },
  'Lookout+': { cost: 0, draw: 3, sinks: true },
  Parry: { cost: 1, damage: 4, block: 4 },
  'Parry+': { cost: 1, damage: 6, block: 6 },
  Knife: { cost: 0, damage: 4 },
  'Knife+': { cost: 0, damage: 7 },
};

export const STARTING_DECK = ['Oar', 'Oar', 'Oar', 'Oar', 'Brace', 'Brace', 'Brace', 'Boathook', 'Shanty', 'Bilge'];
export const SALVAGE = ['Boathook', 'Bilge', 'Wake', 'Anchor', 'Lookout', 'Parry', 'Knife'];
export const FAVOURS = ['rest', 'whetstone', 'overboard', 'barnacles', 'lantern'];

export interface Intent {
  move: 'attack' | 'guard';
  amount: number;
}

export interface Monster {
  name: string;
  life: number;
  pattern: Intent[];
}

const attack = (amount: number): Intent => ({ move: 'attack', amount });
const guard = (amount: number): Intent => ({ move: 'guard', amount });

export const CROSSINGS: Monster[][] = [
  [{ name: 'Mud Eel', life: 28, pattern: [attack(6), attack(8)] }],
  [
    { name: 'Reed Imp', life: 15, pattern: [attack(5), guard(4)] },
    { name: 'Leech', life: 19, pattern: [attack(4), attack(7)] },
  ],
  [{ name: 'Drowned Knight', life: 46, pattern: [attack(11), guard(8), attack(13)] }],
  [{ name: 'Ferryman', life: 72, pattern: [attack(10), attack(14), guard(10), attack(19)] }],
];
