import { actionText, type Step } from '../contract/step.ts';
import type { Perception } from '../perception/perception.ts';
import { type Errand, type ErrandReader, Tally } from './errands.ts';
import { withoutDetours, withoutLoops } from './loops.ts';
import { slicesOf } from './slice.ts';

const LONGEST_END = 16;

/** Parts of a line of play that may well work, shortest first. They cost no action, and prove nothing. */
export function guesses<State>(
  perception: Perception<State>,
  reader: ErrandReader<State>,
  steps: readonly Step<State>[],
  wanted: readonly string[],
): Step<State>[][] {
  const last = steps.at(-1);
  const deeds = (line: readonly Step<State>[]): Step<State>[] =>
    line.filter((step) => step === last || !(step.rejected || reader.map.isTravel(step)));
  const lines = [
    ...slicesOf(perception, reader, steps, wanted),
    withoutDetours(perception, reader, steps),
    withoutLoops(perception, steps),
    withoutIdleSteps(perception, steps),
    steps,
  ].map(deeds);
  // Often only the end matters, once the way to it has been walked.
  for (let kept = 1; kept <= LONGEST_END; kept *= 2) lines.push(deeds(steps).slice(-kept));
  const distinct = new Map(lines.map((line) => [line.map(({ number }) => number).join(), line]));
  return [...distinct.values()].filter(({ length }) => length < steps.length).sort((a, b) => a.length - b.length);
}

/** A step that changed nothing in the state may have changed something hidden, but then the game said something new. */
export function withoutIdleSteps<State>(perception: Perception<State>, steps: readonly Step<State>[]): Step<State>[] {
  const heard = new Set(['']);
  return steps.filter((step) => {
    if (step === steps.at(-1)) return true;
    const isNews = heard.size < heard.add(step.text).size;
    return !step.rejected && (isNews || step.passive || perception.meaningful(step).length > 0);
  });
}

export type Grouping = (errand: Errand<unknown>) => string;

export const byKind: Grouping = ({ action }) => action.kind;
export const byLabel: Grouping = ({ meaning }) => actionText(meaning);

/** The groups with more than one errand, largest first. */
export function repeatedIn<State>(errands: readonly Errand<State>[], groupOf: Grouping): string[] {
  const sizes = new Tally();
  for (const errand of errands) sizes.add(groupOf(errand));
  return sizes.ranked().filter((group) => sizes.count(group) > 1);
}

/** The errands with a whole group done in one go, at its first member's turn or its last one's. It saves the walks. */
export function inOneGo<State>(
  errands: Errand<State>[],
  isMember: (errand: Errand<State>) => boolean,
): Errand<State>[][] {
  const [together, others] = [errands.filter(isMember), errands.filter((errand) => !isMember(errand))];
  const turns = [errands.findIndex(isMember), errands.findLastIndex(isMember) + 1 - together.length];
  return turns[0] === turns[1] ? [] : turns.map((turn) => others.toSpliced(turn, 0, ...together));
}

/** The errands with two visits to one place made into one, by doing the later's early or the earlier's late. */
export function* mergedVisits<State>(errands: readonly Errand<State>[]): Generator<Errand<State>[]> {
  const visits: Errand<State>[][] = [];
  for (const errand of errands) {
    if (visits.at(-1)?.[0]?.place !== errand.place || !visits.at(-1)?.push(errand)) visits.push([errand]);
  }
  for (const [later, second] of visits.entries()) {
    const earlier = visits.findLastIndex(([errand], at) => at < later && errand?.place === second[0]?.place);
    if (earlier < 0) continue;
    const both = [...(visits[earlier] ?? []), ...second];
    for (const kept of [earlier, later]) yield visits.with(earlier, []).with(later, []).with(kept, both).flat();
  }
}
