import type { Step } from '../contract/step.ts';
import { parentOf } from '../lib/paths.ts';
import type { Value } from '../milestones/file.ts';
import { type Shift, shiftsIn } from '../milestones/trace.ts';
import { isOffered, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { isTravel } from './roads.ts';

interface Write<State> extends Shift {
  step: Step<State>;
}

/**
 * Guesses which steps of a long line the goal depended on, from what each one changed. It costs no action.
 * The state does not show what an action only read, such as a key in hand, so each guess keeps more than the last.
 */
export function slicesOf<State>(session: Session<State>, steps: Step<State>[], goalPaths: string[]): Step<State>[][] {
  const { perception } = session;
  const last = steps.at(-1);
  if (!last) return [];
  const vitals = new Set(perception.vitals(last).map(({ path }) => path));
  const shifts = new Map(steps.map((step) => [step, step.rejected ? [] : [...shiftsIn(perception.meaningful(step))]]));
  const writes = new Map<string, Write<State>[]>();
  for (const [step, changed] of shifts) {
    for (const [path, shift] of changed) {
      if (!shift.inPassing && !writes.get(path)?.push({ ...shift, step })) writes.set(path, [{ ...shift, step }]);
    }
  }
  const walks = new Set(steps.filter((step) => isTravel(session, step)));
  const isPlace = (list: Write<State>[]): boolean => list.length > 2 && list.every(({ step }) => walks.has(step));
  const stories = [...writes].filter(([path, list]) => !vitals.has(path) && !isPlace(list));

  // Taking up a tool changes nothing else, and every later step may depend on it.
  const isSwitch = ({ step, after }: Write<State>): boolean =>
    typeof after === 'string' && shifts.get(step)?.length === 1;
  const modes = stories.map(([, list]) => list).filter((list) => list.length > 1 && list.every(isSwitch));

  /** Adds what the steps used up, what put them on offer, and the earlier blows of their fights. */
  function withCauses(seeds: Step<State>[]): Step<State>[] {
    const kept = new Set(seeds);
    const spent = new Map<string, number>();
    for (const step of kept) {
      for (const cause of causesOf(session, step, steps, walks)) kept.add(cause);
      for (const mode of modes.some((list) => list.some((write) => write.step === step)) ? [] : modes) {
        const latest = mode.findLast((write) => write.step.number < step.number);
        if (latest) kept.add(latest.step);
      }
      for (const [path, { before, after }] of walks.has(step) ? [] : (shifts.get(step) ?? [])) {
        const used = amountOf(before) - amountOf(after);
        const history = writes.get(path) ?? [];
        if (used <= 0 || vitals.has(path)) continue;
        spent.set(path, (spent.get(path) ?? 0) + used);
        let stock = amountOf(history[0]?.before);
        for (const write of history) {
          const gain = amountOf(write.after) - amountOf(write.before);
          if (write.step === step || stock >= (spent.get(path) ?? 0)) break;
          if (gain <= 0 || walks.has(write.step)) continue;
          kept.add(write.step);
          stock += gain;
        }
      }
    }
    return steps.filter((step) => kept.has(step));
  }

  const parents = new Set(goalPaths.map(parentOf).filter(Boolean));
  const counts = (list: Write<State>[]): boolean =>
    list.every(({ before, after }) => amountOf(after) - amountOf(before) <= 1);
  const direct = stories
    .filter(([path, list]) => goalPaths.includes(path) || (parents.has(parentOf(path)) && counts(list)))
    .flatMap(([, list]) => list.slice(list.findLastIndex(({ before }) => before === list[0]?.before)));
  const isFlag = ({ before, after }: Shift): boolean => typeof before !== 'number' && after !== undefined;
  const firsts = stories.flatMap(([, [write]]) => (write && isFlag(write) ? write : []));
  const lasting = stories.flatMap(([, [write, another]]) => (write && !another && isFlag(write) ? write : []));
  const heals = [...vitals]
    .flatMap((path) => writes.get(path) ?? [])
    .filter(({ before, after }) => amountOf(after) > amountOf(before) + 1);
  const deeds = (list: Write<State>[]): Write<State>[] => list.filter(({ step }) => !walks.has(step));
  return [[], deeds(lasting), deeds(firsts), [...firsts, ...heals]].map((more) =>
    withCauses([last, ...[...direct, ...more].map(({ step }) => step)]),
  );
}

const LONGEST_FIGHT = 30;

function causesOf<State>(
  session: Session<State>,
  step: Step<State>,
  [first]: Step<State>[],
  walks: Set<Step<State>>,
): Step<State>[] {
  const causes: Step<State>[] = [];
  const { action } = step;
  const finishes = step.changes.some(({ before, after }) =>
    after === undefined ? typeof before === 'object' : after === 0,
  );
  const hasTarget = session.perception.meaning(action, step.before ?? step) !== action;
  const floor = Math.max(first?.number ?? 1, step.number - LONGEST_FIGHT);
  for (let earlier = step.before; earlier?.before && earlier.number >= floor; earlier = earlier.before) {
    if (walks.has(earlier)) break;
    if ((finishes || hasTarget) && !earlier.rejected && sameAction(earlier.action, action)) causes.push(earlier);
    if (isOffered(session, action, earlier.before)) continue;
    // Closing a dialogue brings everything back on offer, and is no cause of any of it.
    const others = earlier.before.actions?.filter(({ kind }) => kind !== earlier?.action.kind).length;
    if (others !== 0 || action.kind === earlier.action.kind) causes.push(earlier);
    if (others !== 0) break;
  }
  return causes;
}

function amountOf(value: Value | undefined): number {
  return typeof value === 'number' ? value : Number(value !== undefined && value !== false);
}
