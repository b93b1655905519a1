import { readDocs } from '../actions/docs.ts';
import type { Session } from '../game/session.ts';
import { replaySavedRepros as replaySaved } from '../proof/saved.ts';
import type { Attempt } from '../task/attempt.ts';
import type { Goal } from '../task/goal.ts';

/** Gives the oracles the docs, tries the repros of earlier runs, and leaves the game freshly reset. */
export async function replaySavedRepros<State>(session: Session<State>): Promise<void> {
  session.referee.docs = await readDocs(session);
  await replaySaved(session);
}

/** Looks for bugs around the attempt. */
export async function probe<State>(
  _session: Session<State>,
  _goal: Goal<State>,
  _attempt: Attempt<State>,
): Promise<void> {}
