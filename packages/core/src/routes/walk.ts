import type { Limit } from '../contract/budget.ts';
import type { Stop } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import { oneLine } from '../lib/text.ts';
import { Bindings } from '../replay/bindings.ts';
import { labelOf, type RouteStep } from '../replay/route.ts';
import { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { untilText } from './achievement.ts';
import { Follower, type FollowOptions } from './follower.ts';
import { glimpseOf, playStretch, stretchAt } from './stretch.ts';
import { movesAnAmount } from './tuning.ts';

/** Where a route stopped fitting. */
export interface Break<State> {
  /** The step that could not be taken, or the route's length if it ran out short of the goal. */
  index: number;
  /** The game as it was before that step. */
  at: Step<State>;
  reason: string;
  /** The first step that left no sign of its work, which is where a silent failure began. */
  doubt?: { index: number; at: Step<State> };
  /** A loose stretch was not achieved, as when a fight is lost. That alone shows no change in the game. */
  byChance?: boolean;
  /** The dice had fallen as recorded, so other seeds have nothing to add. */
  sameDice?: boolean;
}

export interface Walked<State> {
  /** Absent if the route led to the goal, or the budget ran out first. */
  broke?: Break<State>;
  stop?: Stop;
  absorbed: string[];
  /** For each strict step that was not taken as often as written, how many more times. */
  extras: number[];
}

export interface WalkOptions<State> extends Pick<FollowOptions<State>, 'literal' | 'reasons'> {
  forwardOnly?: boolean;
  rigid?: boolean;
  /** Steps that are left over at the goal are no break. */
  mayGoOn?: boolean;
  limit?: Limit;
  /** Brings the game to where the route starts. */
  begin?: () => Promise<unknown>;
}

const ACTIONS_FOR_THE_PLANNER = 600;

/** Follows a route's steps through one game. Only `done` makes it succeed. */
export async function walk<State>(
  session: Session<State>,
  goal: Goal<State>,
  steps: readonly RouteStep[],
  options: WalkOptions<State>,
): Promise<Walked<State>> {
  const walked: Walked<State> = { absorbed: [], extras: [] };
  const work = async (): Promise<void> => {
    await options.begin?.();
    walked.broke = await firstBreak(session, goal, steps, options, walked);
  };
  if (options.limit) walked.stop = await session.budgets.within(options.limit, work);
  else await work();
  return walked;
}

async function firstBreak<State>(
  session: Session<State>,
  goal: Goal<State>,
  steps: readonly RouteStep[],
  { forwardOnly = false, rigid, mayGoOn, literal, reasons }: WalkOptions<State>,
  { absorbed, extras }: Walked<State>,
): Promise<Break<State> | undefined> {
  const bindings = new Bindings(session);
  const follower = new Follower(
    session,
    { by: 'route', until: (step) => goal.reached(step), literal, reasons },
    bindings,
  );
  const name = (index: number): string => `step ${index + 1}, "${oneLine(labelOf(steps[index] as RouteStep), 80)}"`;
  let reached = false;
  let doubt: Break<State>['doubt'];
  const broken = (index: number, at: Step<State>, what: string): Break<State> => {
    const silent = doubt ? `; ${name(doubt.index)}, did not have its usual effect` : '';
    return { index, at, reason: what + silent, doubt };
  };
  for (let index = 0; index < steps.length; index++) {
    const step = steps[index] as RouteStep;
    const at = session.current;
    if (reached && (step.optional || step.refused || (step.loose && !step.needed))) continue;
    if (reached) {
      const reason = `the goal was reached before ${name(index)}`;
      // Fewer sales are needed once a price has gone up.
      const isTuned = !rigid && at.action.kind === steps.at(-1)?.do.kind && movesAnAmount(session, at);
      if (!mayGoOn && !isTuned) return { index, at, reason };
      absorbed.push(reason);
      return undefined;
    }
    if (step.loose) {
      const stretch = stretchAt(steps, index);
      const isLast = index + stretch.length === steps.length;
      let blocked: Break<State> | undefined;
      const onBlocked = (position: number, before: Step<State>, problem: string): boolean => {
        const { seen } = stretch[position] as RouteStep;
        if (!seen || seen !== glimpseOf(before)) return false;
        blocked = { ...broken(index + position, before, `${name(index + position)}, ${problem}`), sameDice: true };
        return true;
      };
      const how = { forwardOnly, isLast, bindings, onBlocked, actions: ACTIONS_FOR_THE_PLANNER };
      const { achieved, unused } = await playStretch(session, goal, stretch, how);
      if (blocked) return blocked;
      // With no second game, bad luck could not be told from a change.
      const lacked = forwardOnly ? -1 : stretch.findIndex((one) => one.needed && unused.includes(one));
      if (lacked >= 0) return broken(index, at, `${name(index + lacked)}, could not be taken or was no longer needed`);
      const aim = untilText(stretch.at(-1)?.until);
      if (!achieved) return { ...broken(index, at, `play from ${name(index)}, ${aim}, fell short`), byChance: true };
      index += stretch.length - 1;
      reached = goal.reached(session.current);
      continue;
    }
    const problem = await follower.take(step);
    absorbed.push(...follower.notes.splice(0).map((note) => `${name(index)}: ${note}`));
    if (problem) return broken(index, at, `${name(index)}, ${problem}`);
    if (follower.extra !== 0) extras.push(follower.extra);
    if (!follower.worked && (await follower.wasIdle(step, at)))
      return broken(index, at, `${name(index)}, had no effect`);
    if (!follower.worked) doubt ??= { index, at };
    reached = follower.reached;
  }
  if (!reached) await follower.wait();
  if (reached || follower.reached) return undefined;
  return broken(steps.length, session.current, 'the route ended short of the goal');
}

/** The goal in games of other seeds, whose states `done` was not written for. */
export function offRoute<State>({ text, done, progress, start }: Goal<State>): Goal<State> {
  const forgiving: Goal<State>['done'] = (state, step) => {
    try {
      return done(state, step);
    } catch {
      return false;
    }
  };
  return new Goal({ goal: text, done: forgiving, progress }, start);
}
