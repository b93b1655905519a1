import type { Session } from '../game/session.ts';
import type { Attempt } from '../task/attempt.ts';
import type { Goal } from '../task/goal.ts';

/** Tries the repros of earlier runs, and leaves the game freshly reset. */
export async function replaySavedRepros<State>(_session: Session<State>): Promise<void> {}

/** Looks for bugs around the attempt. */
export async function probe<State>(
  _session: Session<State>,
  _goal: Goal<State>,
  _attempt: Attempt<State>,
): Promise<void> {}
