import type { Step } from '../contract/step.ts';
import { append } from '../lib/groups.ts';
import { canonical } from '../lib/hash.ts';
import { shortestPath } from '../lib/shortest-paths.ts';
import type { Perception } from '../perception/perception.ts';
import type { ErrandReader } from './errands.ts';

/** The fewest of the steps that lead from the first state to the last step, in whatever order they were taken. */
export function withoutLoops<State>(perception: Perception<State>, steps: readonly Step<State>[]): Step<State>[] {
  return shortestLine(
    steps,
    (step) => `${perception.key(step)} ${step.actions?.map((action) => perception.label(action, step))}`,
  );
}

/** The same where two states count as one if they differ only in scenery and in what changes by itself. */
export function withoutDetours<State>(
  perception: Perception<State>,
  reader: ErrandReader<State>,
  steps: readonly Step<State>[],
): Step<State>[] {
  const atStart = new Map<string, string>();
  const changed = new Map<string, string>();
  return shortestLine(steps, (step) => {
    const { changes, walked } = perception.effects(step);
    for (const { path, before, after } of walked || step === steps[0]?.before ? [] : changes) {
      if (reader.isRestless(path)) continue;
      if (!atStart.has(path)) atStart.set(path, canonical(before));
      if (atStart.get(path) === canonical(after)) changed.delete(path);
      else changed.set(path, canonical(after));
    }
    return `${reader.map.placeOf(step)} ${[...changed].sort()}`;
  });
}

/** `keyOf` is called once for each state, in order. */
function shortestLine<State>(steps: readonly Step<State>[], keyOf: (step: Step<State>) => string): Step<State>[] {
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first?.before || !last) return [];
  const exits = new Map<string, { step: Step<State>; to: string }[]>();
  // A wait changes nothing that shows, and may still be needed.
  let waits = 0;
  const start = `${waits} ${keyOf(first.before)}`;
  let at = start;
  for (const step of steps.slice(0, -1)) {
    if (step.passive) waits++;
    const exit = { step, to: `${waits} ${keyOf(step)}` };
    append(exits, at, exit);
    at = exit.to;
  }
  const way = shortestPath(start, at, (key) => exits.get(key) ?? []) ?? [];
  return [...way.map(({ step }) => step), last];
}
