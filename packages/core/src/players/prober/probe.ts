import type { Attempt } from '../../session/attempt.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import type { Doubt } from '../model/review.ts';
import type { ProbeTally } from './tally.ts';

const DEFAULT_ACTIONS = 1000;
/** Only the default is bounded in time, for games with slow steps or resets. */
const PROBE_SECONDS = 20;
/** Of the test's time that is left; the rest is for proofs. */
const TIME_SHARE = 0.6;

/** Looks for bugs around the attempt. */
export async function probe<State>(
  session: Session<State>,
  goal: Goal<State>,
  attempt: Attempt<State>,
  tally: ProbeTally,
): Promise<void> {
  const { explore } = session.settings;
  if (explore === 0 || !session.canReset) return;
  const surprises = session.model.surprises.splice(0) as Doubt<State>[];
  if (surprises.length > 0) await (await import('../model/review.ts')).reviewSteps(session, surprises);
  const { probeAround } = await import('./campaign.ts');
  const { withPartyProbes } = await import('./party/party-probes.ts');
  const left = (session.budgets.msLeft / 1000) * TIME_SHARE;
  const seconds = explore === undefined ? Math.min(PROBE_SECONDS, left) : left;
  const spent = session.usage.actions;
  const stop = await session.budgets.within({ actions: explore ?? DEFAULT_ACTIONS, seconds, setting: 'explore' }, () =>
    withPartyProbes(session, attempt.last, tally, () => probeAround(session, goal, attempt, tally)),
  );
  if (stop?.reason !== 'seconds') return;
  const remedy = explore === undefined ? 'Set "explore" to a number of actions' : "Raise the test's timeout";
  session.notes.add(
    `Probes ran out of time after ${session.usage.actions - spent} actions. ${remedy} to make them all.`,
  );
}
