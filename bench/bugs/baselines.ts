import type { Action } from 'gametask';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import type { BareGame } from './bare-game.ts';
import { LONGEST_GAME } from './fast-check.ts';

/** Plays until the game throws `BudgetSpent`, or it has nothing more to do. */
export type Baseline = (game: BareGame, seed: number) => void;

/** Picks evenly among the actions on offer, and starts again after a while or when there are none. */
export const randomPlay: Baseline = (game, seed) => {
  const random = seededRandom(seed);
  for (;;) {
    const offered = game.line.length < LONGEST_GAME ? game.offered() : [];
    if (offered.length === 0) game.reset();
    else game.act(offered[Math.floor(random() * offered.length)] as Action);
  }
};
