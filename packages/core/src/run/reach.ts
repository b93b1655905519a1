import type { Verdict } from '../contract/run.ts';
import { acceptedMilestones } from '../milestones/accepted.ts';
import { reachByRoute } from '../routes/reach.ts';
import type { Attempt, ReachOptions } from '../session/attempt.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';

/** Plays for the goal, by its stored route if there is one, and checks the way against its milestones. */
export async function attemptGoal<State>(
  session: Session<State>,
  goal: Goal<State>,
  options: ReachOptions,
): Promise<Attempt<State>> {
  const milestones = await acceptedMilestones(session, goal, options.index);
  const attempt = await reachByRoute(session, goal, options, milestones?.passes);
  attempt.routeFacts = { ...attempt.routeFacts, milestones: milestones?.judge(attempt) };
  if (process.env.GAMETASK_LEARN) {
    await (await import('../milestones/in-run.ts')).learnInRun(session, goal, attempt, options);
  }
  return attempt;
}

/** Stores the attempt's route, if the verdict and the snapshot mode allow. The game is closed by now. */
export async function keepRoute<State>(
  session: Session<State>,
  attempt: Attempt<State>,
  verdict: Verdict,
): Promise<void> {
  if (verdict === 'passed' && !session.host.signal?.aborted) await attempt.keepRoute?.();
}
