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

const realRandom = Math.random;
let callDice: Random | undefined;
/** Always the same function, since a game may keep it. */
const standIn: Random = () => (callDice ?? realRandom)();

/** Makes `Math.random` repeat for the length of one call, unless the game or its test has replaced it. */
export function withSeededRandom<Result>(seed: number, call: () => Result): Result {
  if (Math.random === realRandom) Math.random = standIn;
  callDice = seededRandom(seed);
  try {
    return call();
  } finally {
    callDice = undefined;
    if (Math.random === standIn) Math.random = realRandom;
  }
}
