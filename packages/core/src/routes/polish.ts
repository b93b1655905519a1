import { type Step, stepsTo } from '../contract/step.ts';
import { labelOf, type Route } from '../replay/route.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { Follower } from './follower.ts';
import { agreed, record, recordRuns, runsIn } from './record.ts';
import { walk } from './walk.ts';

/** A route, with the end of a game that it has won. */
export interface Polished<State> {
  route: Route;
  last: Step<State>;
  /** What each step of the route was recorded from. */
  runs?: Step<State>[][];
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

/** Takes some steps again as they were, whatever comes of them. */
export async function retake<State>(session: Session<State>, steps: readonly Step<State>[]): Promise<void> {
  const follower = new Follower(session, { by: 'route', literal: true });
  for (const step of record(session, steps)) await follower.take(step);
}

/** Records the way to `last` and follows it from the goal's start in a fresh game. It is only a hint if that fails. */
export async function check<State>(
  session: Session<State>,
  goal: Goal<State>,
  last: Step<State>,
  live: Step<State> = last,
): Promise<Polished<State>> {
  const since = goal.start.number;
  const why = new Map(
    stepsTo(live).map((step) => [session.perception.label(step.action, step.before ?? step), step.reason]),
  );
  const checkAs = async (runs: Step<State>[][], literal: boolean): Promise<Polished<State>> => {
    const steps = recordRuns(session, runs);
    const reasons = new Map(steps.map((step) => [step, why.get(labelOf(step))]));
    const { broke, stop, extras } = await walk(session, goal, steps, {
      literal,
      reasons,
      limit: { setting: 'routes' },
      begin: () => session.reset('route').then(() => retake(session, stepsTo(goal.start))),
    });
    if (stop) return { route: { steps }, last, unchecked: true };
    if (broke && extras.some((extra) => extra > 0)) return checkAs(runs, true);
    if (broke) return { route: { steps, hint: true }, last, runs };
    const again = record(session, stepsTo(session.current, since));
    return { route: { steps: agreed(steps, again) }, last: session.current, runs, varies: extras.length > 0 };
  };
  const [runs, whole] = [runsIn(session, stepsTo(last, since)), runsIn(session, stepsTo(last, since), true)];
  const checked = await checkAs(runs, false);
  // What was left out as the answer to a pop-up may have been a move.
  return checked.route.hint && whole.length > runs.length ? checkAs(whole, false) : checked;
}
