import fc from 'fast-check';
import type { Action } from 'gametask';
import { seededRandom } from '../../packages/core/src/game/random.ts';
import { type BareGame, BudgetSpent } from './bare-game.ts';

/** Plays until the game throws `BudgetSpent`, or it has nothing more to do. */
export type Baseline = (game: BareGame, seed: number) => void;

const LONGEST_GAME = 200;

/** Picks evenly among the actions on offer, and starts again after a while or when there are none. */
export const randomPlay: Baseline = (game, seed) => {
  const random = seededRandom(seed);
  for (;;) {
    const offered = game.line.length < LONGEST_GAME ? game.offered() : [];
    if (offered.length === 0) game.reset();
    else game.act(offered[Math.floor(random() * offered.length)] as Action);
  }
};

/**
 * fast-check's model-based testing, set up in its favour: every command is one that is on offer, a kind of action
 * is drawn before its target so that rare kinds get their turn, and sequences are long. Shrinking is not counted.
 */
export const fastCheck: Baseline = (game, seed) => {
  const command = fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat())).map(
    ([kind, target]): fc.Command<object, BareGame> => ({
      check: () => true,
      run(_, real) {
        const offered = real.offered();
        const kinds = [...new Set(offered.map((action) => action.kind))];
        const ofKind = offered.filter((action) => action.kind === kinds[kind % kinds.length]);
        const action = ofKind[target % ofKind.length];
        const failure = action && real.act(action);
        if (failure) throw new Error(failure);
      },
    }),
  );
  const property = fc.property(fc.commands([command], { maxCommands: LONGEST_GAME, size: 'max' }), (commands) => {
    game.reset();
    fc.modelRun(() => ({ model: {}, real: game }), commands);
  });
  const { errorInstance } = fc.check(property, { seed, numRuns: Number.MAX_SAFE_INTEGER, endOnFailure: true });
  if (errorInstance instanceof BudgetSpent) throw errorInstance;
};
