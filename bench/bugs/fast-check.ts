import fc from 'fast-check';
import type { Action } from 'gametask';

export const LONGEST_GAME = 200;

export class BudgetSpent extends Error {}

export interface Playable {
  reset(): unknown;
  offered(): Action[];
  /** Returns what went wrong, if anything did. Throws `BudgetSpent` to end play. */
  act(action: Action): string | undefined;
}

/**
 * fast-check's model-based testing, set up in its favour: every command is one that is on offer, a kind of action
 * is drawn before its target so that rare kinds get their turn, and sequences are long. Shrinking is not counted.
 */
export function fastCheck(game: Playable, seed: number): void {
  const command = fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat())).map(
    ([kind, target]): fc.Command<object, Playable> => ({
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
}
