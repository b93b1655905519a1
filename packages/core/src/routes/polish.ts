import { type Step, stepsTo } from '../contract/step.ts';
import { labelOf, type Route } from '../replay/route.ts';
import { type RouteBounds, shortenRoute } from '../replay/shorten.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { Follower } from './follower.ts';
import { agreed, record, recordAll } from './record.ts';

/** A route, with the end of a game that it has won. */
export interface Polished<State> {
  route: Route;
  last: Step<State>;
  /** A step took more or fewer repeats the second time, so the game has some chance in it. */
  varies?: boolean;
  /** The test's time ran out during the check, which therefore showed nothing. */
  unchecked?: boolean;
}

/** Whether a second game can show anything about the first. */
export function canReplay<State>(session: Session<State>, goal: Goal<State>): boolean {
  // A `done` that remembers would hold for any route at all from now on.
  return (session.game.reset ?? 'exact') === 'exact' && !goal.reached(goal.start);
}

/** Turns live play from a reset into a short route, checked from a fresh game. */
export async function polish<State>(
  session: Session<State>,
  goal: Goal<State>,
  live: Step<State>,
  options: RouteBounds<State>,
): Promise<Polished<State>> {
  const short = await shortenRoute(session, goal, live, options);
  const polished = await check(session, goal, short, live);
  return polished.route.hint && short !== live ? check(session, goal, live) : polished;
}

/** Records the way to `last` and follows it from the goal's start in a fresh game. It is only a hint if that fails. */
export async function check<State>(
  session: Session<State>,
  goal: Goal<State>,
  last: Step<State>,
  live: Step<State> = last,
): Promise<Polished<State>> {
  const checked = await checkAs(record, session, goal, last, live);
  const played = stepsTo(last, goal.start.number);
  // What was left out as the answer to a pop-up may have been a move.
  const whole = checked.route.hint && recordAll(session, played).length > checked.route.steps.length;
  return whole ? checkAs(recordAll, session, goal, last, live) : checked;
}

async function checkAs<State>(
  record: typeof recordAll,
  session: Session<State>,
  goal: Goal<State>,
  last: Step<State>,
  live: Step<State>,
): Promise<Polished<State>> {
  const since = goal.start.number;
  const steps = record(session, stepsTo(last, since));
  const why = new Map(
    stepsTo(live).map((step) => [session.perception.label(step.action, step.before ?? step), step.reason]),
  );
  const reasons = new Map(steps.map((step) => [step, why.get(labelOf(step))]));
  for (const literal of [false, true]) {
    const follower = new Follower(session, goal, { by: 'route', literal, reasons });
    let fits = false;
    const stop = await session.budgets.within({ setting: 'routes' }, async () => {
      await session.reset('route');
      const lead = new Follower(session, { reached: () => false }, { by: 'route', literal: true });
      for (const step of record(session, stepsTo(goal.start))) await lead.take(step);
      fits = !(await follower.follow(steps));
    });
    if (stop) return { route: { steps }, last, unchecked: true };
    const again = record(session, stepsTo(session.current, since));
    if (fits)
      return { route: { steps: agreed(steps, again) }, last: session.current, varies: follower.adjustedRepeats };
    if (!follower.addedRepeats) break;
  }
  return { route: { steps, hint: true }, last };
}
