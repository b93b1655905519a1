import type { Step } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import type { Session } from '../session/session.ts';
import { isTravel } from './roads.ts';
import { slicesOf } from './slice.ts';

/** Shorter lines that may well work, boldest first. They cost no action, and prove nothing. */
export function guesses<State>(session: Session<State>, steps: Step<State>[], goalPaths: string[]): Step<State>[][] {
  const { perception } = session;
  const last = steps.at(-1);
  const direct = withoutLoops(session, steps);
  const accepted = steps.filter((step) => !step.rejected || step === last);
  const telling = withoutIdleSteps(session, accepted);
  const visited = new Set<string | undefined>();
  const firstVisits = new Set(steps.filter((step) => visited.size < visited.add(perception.place(step)).size));
  const isDeed = (step: Step<State>): boolean => step === last || !isTravel(session, step);
  const lines = [
    ...slicesOf(session, steps, goalPaths),
    direct.filter(isDeed),
    telling.filter(isDeed),
    telling.filter((step) => isDeed(step) || firstVisits.has(step)),
    direct,
    telling,
    accepted,
  ];
  const distinct = new Map(lines.map((line) => [canonical(line.map(({ number }) => number)), line]));
  return [...distinct.values()].filter((line) => line.length < steps.length);
}

/** The fewest of the steps that lead from the first state to the last step, in whatever order they were taken. */
export function withoutLoops<State>({ perception }: Session<State>, steps: readonly Step<State>[]): Step<State>[] {
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last) return [];
  // A wait changes nothing that shows, and may still be needed.
  let waits = 0;
  const keyOf = (step: Step<State>): string =>
    `${waits} ${perception.key(step)} ${step.actions?.map((action) => perception.label(action, step))}`;
  const exits = new Map<string, { step: Step<State>; to: string }[]>();
  const start = keyOf(first.before as Step<State>);
  let at = start;
  for (const step of steps.slice(0, -1)) {
    if (step.passive) waits++;
    const exit = { step, to: keyOf(step) };
    if (!exits.get(at)?.push(exit)) exits.set(at, [exit]);
    at = exit.to;
  }
  const ways = new Map<string, { step: Step<State>; from: string } | undefined>([[start, undefined]]);
  for (const from of ways.keys()) {
    for (const { step, to } of exits.get(from) ?? []) if (!ways.has(to)) ways.set(to, { step, from });
  }
  const kept = [last];
  for (let way = ways.get(at); way; way = ways.get(way.from)) kept.push(way.step);
  return kept.reverse();
}

/** A step that changed nothing in the state may have changed something hidden, but then the game said something new. */
function withoutIdleSteps<State>({ perception }: Session<State>, steps: Step<State>[]): Step<State>[] {
  const heard = new Set(['']);
  return steps.filter((step) => {
    const isNews = heard.size < heard.add(step.text).size;
    return isNews || step.passive || step === steps.at(-1) || perception.meaningful(step).length > 0;
  });
}
