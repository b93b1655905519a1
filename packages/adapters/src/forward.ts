import type { Game } from '@gametask/core/base';

const METHODS = 'reset act observe save load reload screenshot lateErrors explainHang close'.split(' ');

/** For wrappers: the methods that `current()` has now, each calling whichever game it returns later, or else its `own`. */
export function forward<State>(current: () => Game<State>, own: Partial<Game<State>>): Game<State> {
  const methods = () => current() as unknown as Record<string, ((argument: unknown) => unknown) | undefined>;
  const present = METHODS.filter((name) => typeof methods()[name] === 'function');
  const entries = present.map((name) => [name, (argument: unknown) => methods()[name]?.(argument)]);
  return {
    ...Object.fromEntries(entries),
    ...own,
    party: current().party,
    // A game may learn it at its first reset.
    get resetCost() {
      return current().resetCost;
    },
  };
}
