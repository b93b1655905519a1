import { reachGoal } from '../players/reach.ts';
import type { Attempt, ReachOptions } from '../session/attempt.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { readRoute, routeFileFor } from './file.ts';
import { followRoute } from './follow.ts';
import { type Journey, updateMode } from './journey.ts';

/** Reaches the goal from the current step, by the stored route if there is one. */
export async function reachByRoute<State>(
  session: Session<State>,
  goal: Goal<State>,
  options: ReachOptions,
  passes: Journey<State>['passes'],
): Promise<Attempt<State>> {
  const file = routeFileFor(session, options.index);
  const old = file && readRoute(file);
  const report = file && { file: file.shownAs, status: 'missing' as const, saved: false, absorbed: [] };
  const journey: Journey<State> = {
    session,
    goal,
    forwardOnly: options.forwardOnly,
    file,
    old,
    passes,
    facts: { storedRoute: report },
  };
  if (old?.edited) session.notes.add(`${file?.shownAs} was edited by hand, so it is followed but never overwritten.`);
  const attempt = old ? await follow(journey) : await playLive(journey);
  return { ...attempt, routeFacts: journey.facts, keepRoute: journey.keep };
}

async function playLive<State>(journey: Journey<State>): Promise<Attempt<State>> {
  const { session, goal, forwardOnly } = journey;
  const attempt = await reachGoal(session, goal, { forwardOnly });
  return attempt.completed ? (await import('./adopt.ts')).adoptNew(journey, attempt) : attempt;
}

/** A route that fits loads none of the code for repairs. */
async function follow<State>(journey: Journey<State>): Promise<Attempt<State>> {
  const { session, goal, forwardOnly, old, facts } = journey;
  if (!old || !facts.storedRoute) throw new Error('there is no route to follow');
  const binding = !old.hint && (session.game.reset ?? 'exact') === 'exact';
  const { broke, stop, absorbed, erratic } = await followRoute(session, goal, old, { forwardOnly, binding });
  const last = session.current;
  Object.assign(facts.storedRoute, { status: 'followed', absorbed });
  if (stop) return { completed: false, last, stop };
  if (last.fault)
    return { completed: false, last, stop: { reason: 'fault', message: `the route ended in a ${last.fault.kind}` } };
  if (broke) return (await import('./adopt.ts')).adoptRepair(journey, broke, binding && !erratic && !broke.byChance);
  const attempt = { completed: true, last };
  const outdated = binding && (absorbed.length > 0 || old.rigid) && updateMode(session) === 'all';
  return outdated ? (await import('./adopt.ts')).adoptAbsorbed(journey, attempt) : attempt;
}
