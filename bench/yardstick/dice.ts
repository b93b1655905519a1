/** A seeded generator whose whole state is one number, so that a game can save it. */
export interface Dice {
  state: number;
  /** From 0 up to, but not including, 1. */
  next(): number;
  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number;
}

export function seededDice(seed: number): Dice {
  return {
    state: Math.imul(seed, 0x9e3779b1) >>> 0,
    next(): number {
      this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
      return (Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
    },
    between(low: number, high: number): number {
      return low + Math.floor(this.next() * (high - low + 1));
    },
  };
}
