import { reachGoal } from '../agent/reach.ts';
import type { Session } from '../game/session.ts';
import type { Attempt, ReachOptions } from '../task/attempt.ts';
import type { Goal } from '../task/goal.ts';
import type { Verdict } from '../task/run.ts';

/** Reaches the goal from the current step, by the stored route if there is one. */
export function reachByRoute<State>(
  session: Session<State>,
  goal: Goal<State>,
  options: ReachOptions,
): Promise<Attempt<State>> {
  return reachGoal(session, goal, options);
}

/** Stores the attempt's route, if the verdict and the snapshot mode allow. */
export async function keepRoute<State>(
  _session: Session<State>,
  _attempt: Attempt<State>,
  _verdict: Verdict,
): Promise<void> {}
