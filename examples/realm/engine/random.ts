/** A number in [0, 1) that depends only on its arguments. */
export function noise(seed: number, stream: number, index: number): number {
  let bits = Math.imul(seed, 0x9e3779b1) ^ Math.imul(stream + 1, 0x85ebca77) ^ Math.imul(index + 1, 0xc2b2ae3d);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Scenery draws from streams of its own, so that it never shifts a combat roll. */
export const STREAM = { dice: 0, notices: 1, chat: 2, weather: 3, ids: 4, wander: 100, crowd: 200 };

interface Dice {
  seed: number;
  draws: number;
}

const draw = (dice: Dice): number => noise(dice.seed, STREAM.dice, dice.draws++);

export const roll = (dice: Dice, min: number, max: number): number => min + Math.floor(draw(dice) * (max - min + 1));

export const chance = (dice: Dice, probability: number): boolean => draw(dice) < probability;

export const pick = <T>(list: readonly T[], fraction: number): T => list[Math.floor(fraction * list.length)] as T;
