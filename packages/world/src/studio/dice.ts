import { hashText, type Random, seededRandom } from '@gametask/core/base';

/** Seeded choices. Each purpose forks dice of its own, so that one more draw in one place changes no other. */
export class Dice {
  private readonly label: string;
  private readonly random: Random;

  constructor(label: string) {
    this.label = label;
    this.random = seededRandom(hashText(label) % 2 ** 32);
  }

  fork(purpose: string | number): Dice {
    return new Dice(`${this.label}/${purpose}`);
  }

  /** From `min` to `max`, both included. */
  roll(min: number, max: number): number {
    return min + Math.floor(this.random() * (max - min + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.roll(0, items.length - 1)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.roll(0, left.length - 1), 1)[0] as T);
  }
}
