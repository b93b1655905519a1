export type Item = 'sword' | 'mail' | 'potion' | 'antidote' | 'scroll' | 'crown';
export type Loot = Item | 'gold' | 'bronze key' | 'silver key';
export type Species = 'rat' | 'spider' | 'skeleton' | 'wight';

export const PLANS = [
  ['#########', '#<.b#.!.#', '#.#.B.r>#', '#/?.#r$.#', '#########'],
  ['#########', '#<.^$.ps#', '#.##.####', '#[+#.S.>#', '#!b#B#$k#', '####!####', '#########'],
  ['#########', '#<.k#.!.#', '#.#..w.*#', '#.^.#..O#', '#########'],
];

export const LOOT_GLYPHS: Record<string, Loot> = {
  '/': 'sword',
  '[': 'mail',
  '!': 'potion',
  '+': 'antidote',
  '?': 'scroll',
  '*': 'crown',
  $: 'gold',
  b: 'bronze key',
  s: 'silver key',
};

export const MONSTER_GLYPHS: Record<string, Species> = { r: 'rat', p: 'spider', k: 'skeleton', w: 'wight' };

export const BESTIARY: Record<Species, { hp: number; low: number; high: number; xp: number }> = {
  rat: { hp: 3, low: 1, high: 2, xp: 1 },
  spider: { hp: 6, low: 1, high: 2, xp: 2 },
  skeleton: { hp: 6, low: 2, high: 3, xp: 3 },
  wight: { hp: 10, low: 2, high: 4, xp: 5 },
};

export const STEPS = {
  north: { x: 0, y: -1 },
  east: { x: 1, y: 0 },
  south: { x: 0, y: 1 },
  west: { x: -1, y: 0 },
};
export type Direction = keyof typeof STEPS;
