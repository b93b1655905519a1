import type { Action } from '../contract/game.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { seededRandom } from '../lib/random.ts';
import { reachGoal } from '../players/reach.ts';
import { shortenRoute } from '../replay/shorten.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { checkTrace } from './check.ts';
import { type Milestone, type Milestones, meets } from './file.ts';
import { learnFromTraces } from './learn.ts';
import { shiftsIn, type Trace, traceOfSteps } from './trace.ts';

const ACTIONS_A_TRY = 300;
const MOST_TRIES = 20;
const RANDOM_OPENINGS = 4;
const OPENING_MOVES = 6;

/** Actions to keep from the player: for good, or until a later milestone is reached. */
interface Challenge {
  avoid: string[];
  until?: Milestone;
}

/**
 * Plays for the goal in as many different ways as it can, and resolves with the `count` traces that leave the fewest
 * milestones. Each try sets out to refute one: to win without it, or to reach it after the one that follows it.
 */
export async function gatherTraces<State>(
  session: Session<State>,
  goal: Goal<State>,
  won: Step<State>,
  count: number,
): Promise<Trace[]> {
  const traceTo = (last: Step<State>): Trace => traceOfSteps(session, last, goal.start, false);
  const traces = [traceTo(won)];
  const random = seededRandom(session.settings.seed);
  const tried = new Set<string>();
  const { forbid, model, seed } = session.settings;
  let challenge: Challenge | undefined;
  const released = new WeakMap<Step<State>, boolean>();
  const isReleased = (last: Step<State>, { when = {} }: Milestone): boolean => {
    for (const step of released.has(last) ? [] : stepsTo(last)) {
      if (released.has(step)) continue;
      const shifts = shiftsIn(step.changes);
      const reaches = Object.entries(when).every(([path, condition]) => meets(condition, shifts.get(path)?.after));
      released.set(step, reaches || released.get(step.before as Step<State>) === true);
    }
    return released.get(last) === true;
  };
  session.amend({
    forbid: [
      ...forbid,
      (action: Action): boolean =>
        challenge?.avoid.includes(session.perception.label(action, session.current)) === true &&
        !(challenge.until && isReleased(session.current, challenge.until)),
    ],
  });

  async function playOnce(openingMoves: number, useModel: boolean): Promise<void> {
    let last: Step<State> | undefined;
    const actions = Math.max(ACTIONS_A_TRY, won.number * 15);
    await session.budgets.within({ actions, setting: 'learn' }, async () => {
      await session.reset();
      for (let move = 0; move < openingMoves && !last; move++) {
        const offers = session.offered();
        const action = offers[Math.floor(random() * offers.length)];
        if (action && goal.reached(await session.step(action, { by: 'planner' }))) last = session.current;
      }
      if (!last && (await reachGoal(session, goal, { forwardOnly: false, useModel })).completed) last = session.current;
    });
    if (!last || stepsTo(last).some(({ violations }) => violations.some(({ status }) => status === 'confirmed')))
      return;
    // What all the traces did by the way would pass for essential.
    traces.push(
      traceTo(await shortenRoute(session, goal, last, { actions, keep: Math.min(openingMoves, last.number - 1) })),
    );
  }

  await session.budgets.within({ setting: 'learn' }, async () => {
    for (let opening = 0; opening < RANDOM_OPENINGS; opening++) {
      session.amend({ seed: seed + opening });
      await playOnce((opening % 2) * OPENING_MOVES, false);
    }
    session.amend({ seed });
    while (traces.length < count && model.name && tried.size < tried.add(`model ${traces.length}`).size)
      await playOnce(2, true);
    while (tried.size < MOST_TRIES) {
      challenge = challengesTo(learnFromTraces(traces)).find(
        (next) => tried.size < tried.add(JSON.stringify([next.avoid, next.until?.name])).size,
      );
      if (!challenge) return;
      await playOnce(0, false);
    }
  });
  session.amend({ forbid, seed });
  return mostVaried(traces, count);
}

function challengesTo({ milestones }: Milestones): Challenge[] {
  const without = milestones.flatMap(({ by }) => (by ? { avoid: by } : []));
  const later = milestones.flatMap(({ by }, index) => {
    const until = milestones.find(({ anyOrder }, position) => position > index && !anyOrder);
    return by && until ? { avoid: by, until } : [];
  });
  return [...without, ...later];
}

/** Picks, one at a time, the trace after which what is learned fits most of the others. */
function mostVaried(traces: Trace[], count: number): Trace[] {
  if (traces.length <= count) return traces;
  const misfit = (chosen: Trace[]): number => {
    const learned = learnFromTraces(chosen);
    const failing = traces.filter((trace) => learned.milestones.length > 0 && !checkTrace(learned, trace, '').passed);
    // The first is the task's own route, which would fail its next run.
    const weight = failing[0] === traces[0] ? traces.length : 1;
    return weight * failing.length + learned.milestones.filter(({ anyOrder }) => !anyOrder).length / 1000;
  };
  const best = (options: Trace[][]): Trace[] =>
    options.map((chosen) => ({ chosen, misfit: misfit(chosen) })).sort((one, other) => one.misfit - other.misfit)[0]
      ?.chosen ?? [];
  let chosen = best(traces.flatMap((one, index) => traces.slice(index + 1).map((other) => [one, other])));
  while (chosen.length < count)
    chosen = best(traces.filter((trace) => !chosen.includes(trace)).map((trace) => [...chosen, trace]));
  return chosen;
}
