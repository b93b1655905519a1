import { type Step, stepsTo } from '../contract/step.ts';
import { redactJson } from '../lib/secrets.ts';
import { reachGoal } from '../players/reach.ts';
import type { Bindings } from '../replay/bindings.ts';
import { isMeant } from '../replay/identity.ts';
import { labelOf, type RouteStep } from '../replay/route.ts';
import { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { digest } from '../session/test-files.ts';
import { isAchieved, untilText } from './achievement.ts';
import { Follower } from './follower.ts';

export interface StretchOptions<State> {
  forwardOnly: boolean;
  /** It ends the route, and so is played until the goal holds. */
  isLast: boolean;
  bindings: Bindings<State>;
  /** For the planner. */
  actions: number;
  /** Hears of each step that cannot be taken or does nothing. True ends the stretch there. */
  onBlocked: (position: number, at: Step<State>, problem: string) => boolean;
  /** In place of the test of `until`, while it is not known which of its conditions matter. */
  isDone?: (state: State, step: Step<State>) => boolean;
}

export interface StretchOutcome {
  achieved: boolean;
  /** The first of its steps that did not go as written. */
  variedAt?: number;
  /** The steps whose action did nothing in this game, or was never taken. */
  unused: RouteStep[];
}

const FEWEST_EXTRA_ACTIONS = 12;
const TEXTS_IN_A_GLIMPSE = 50;

/** The loose steps from `index` to the first that says what they achieve. */
export function stretchAt(steps: readonly RouteStep[], index: number): RouteStep[] {
  const end = steps.findIndex((step, at) => at >= index && (step.until || !steps[at + 1]?.loose));
  return steps.slice(index, end + 1);
}

/** Equal for two games that have shown the same: the state, and the latest text. */
export function glimpseOf<State>(at: Step<State>): string {
  const texts = stepsTo(at, Math.max(0, at.number - TEXTS_IN_A_GLIMPSE)).map(({ text }) => text);
  return digest(redactJson([at.state, texts]));
}

/** Plays until a stretch is achieved: by its steps as written, then by its actions in turn, and then by the planner. */
export async function playStretch<State>(
  session: Session<State>,
  goal: Goal<State>,
  steps: readonly RouteStep[],
  { forwardOnly, isLast, bindings, actions, isDone, onBlocked }: StretchOptions<State>,
): Promise<StretchOutcome> {
  const until = isLast ? undefined : steps.at(-1)?.until;
  const done = (state: State, step: Step<State>): boolean =>
    (isDone?.(state, step) ?? isAchieved(until ?? [], state)) || goal.done(state, step);
  const aim = until ? new Goal({ goal: untilText(until), done }, goal.start) : goal;
  const isOver = (): boolean => aim.reached(session.current);
  const follower = new Follower(session, { by: 'route', until: (step) => aim.reached(step) }, bindings);
  const unused = new Set(steps);
  const stopListening = session.onStep(({ action, before, rejected, changes }) => {
    for (const step of before && !rejected ? unused : [])
      if ((changes.length > 0 || !step.changes) && isMeant(step, action, before as Step<State>)) unused.delete(step);
  });
  let variedAt: number | undefined;
  try {
    for (const [position, step] of steps.entries()) {
      const at = session.current;
      const isSpare = isOver();
      let problem = isSpare ? undefined : await follower.take(step);
      if (isSpare ? !step.optional : problem || follower.extra !== 0) variedAt ??= position;
      if (!isSpare && !problem && !follower.worked && (await follower.wasIdle(step, at))) problem = 'had no effect';
      if (problem && onBlocked(position, at, problem)) return { achieved: false, unused: [] };
    }
    if (!until && !isLast) return { achieved: true, variedAt, unused: [...unused] };
    if (!isOver()) await follower.wait();
    if (!isOver()) {
      variedAt ??= steps.length - 1;
      await takeInTurn(session, follower, steps);
    }
    if (!isOver() && !session.current.fault && !session.current.over)
      await session.budgets.within({ actions, setting: 'budget' }, () =>
        reachGoal(session, aim, { forwardOnly, useModel: false }),
      );
    return { achieved: isOver(), variedAt, unused: [...unused] };
  } finally {
    stopListening();
  }
}

/** More of the same wins most fights, and costs far less than a search. */
async function takeInTurn<State>(
  session: Session<State>,
  follower: Follower<State>,
  steps: readonly RouteStep[],
): Promise<void> {
  const distinct = new Map(steps.map(({ times: _, changes: __, ...step }) => [labelOf(step), step]));
  const most = session.usage.actions + steps.reduce((sum, { times = 1 }) => sum + 2 * times, FEWEST_EXTRA_ACTIONS);
  for (let moved = true; moved && !follower.reached && session.usage.actions < most; ) {
    const { current } = session;
    for (const step of distinct.values()) await follower.take(step);
    // A miss changes nothing, and is still worth another try.
    moved = session.current !== current && !session.current.passive && !session.current.rejected;
  }
}
