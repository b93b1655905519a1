import type { Foe } from './types.ts';

// biome-ignore format: a table reads best with one row a line
export const foes: Foe[] = [
  { id: 'bandit', name: 'Bandit', hp: 6, damage: [3, 7], xp: 6, respawnTurns: 3, aggressive: true, outlaw: true, loot: { item: 'scarf', chance: 0.5 } },
  { id: 'wolf', name: 'Wolf', hp: 20, damage: [3, 7], xp: 12, respawnTurns: 6, loot: { item: 'pelt', chance: 1 } },
  { id: 'spider', name: 'Cave Spider', hp: 14, damage: [2, 6], xp: 10, respawnTurns: 10, aggressive: true, venomous: true, loot: { item: 'silk', chance: 0.5 } },
  { id: 'bogling', name: 'Bogling', hp: 18, damage: [3, 7], xp: 12, respawnTurns: 10, aggressive: true, loot: { item: 'reed', chance: 0.5 } },
  { id: 'brute', name: 'Brute', hp: 22, damage: [4, 8], xp: 20, respawnTurns: 20, aggressive: true, outlaw: true, loot: { item: 'bread', chance: 0.5 } },
  { id: 'chief', name: 'Bandit Chief', hp: 60, damage: [6, 11], xp: 60, respawnTurns: 40, outlaw: true, loot: { item: 'cutlass', chance: 1 } },
  { id: 'skeleton', name: 'Skeleton', hp: 18, damage: [4, 8], xp: 18, respawnTurns: 20, aggressive: true },
  { id: 'wight', name: 'Barrow Wight', hp: 70, damage: [7, 12], xp: 90, respawnTurns: 40, loot: { item: 'elixir', chance: 1 } },
];
