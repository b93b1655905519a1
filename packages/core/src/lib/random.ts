import { scramble } from './hash.ts';

/** Returns numbers in [0, 1), the same ones for the same seed. */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  let counter = scramble(seed);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    return scramble(counter) / 2 ** 32;
  };
}
