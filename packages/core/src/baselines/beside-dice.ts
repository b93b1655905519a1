// A step that throws dice does other things too, and a change in those must not pass for another throw.
import type { Baseline } from './baseline.ts';
import { verbOf } from './chance.ts';
import type { Mismatch } from './compare.ts';
import { differingKeys, isAnswer, isPath, sortOfKey } from './facts.ts';
import type { MoveOutcome } from './perform.ts';

const FEWEST_PLAYS = 3;
/** An amount that was the same at so many different steps is no throw of the dice. */
const FEWEST_ALIKE = 12;
const FEWEST_SHIFTS = 8;

/** Of plays' first mismatches, those in an amount that every recorded step of the verb had alike, under every seed. */
export function changedConstants<State>({ plays, dice }: Baseline, firsts: Mismatch<State>[]): Mismatch<State>[] {
  const steps = [...new Set(plays.flatMap((play) => play.steps))];
  const groups = new Map<string, Mismatch<State>[]>();
  for (const mismatch of firsts) {
    const { recorded, outcome, keys } = mismatch;
    const moved = keys.filter((key) => isPath(key) && recorded.facts.has(key) && outcome.facts.has(key));
    for (const [sort, key] of new Map(moved.map((key) => [sortOfKey(key), key]))) {
      const name = `${verbOf(recorded)}\n${sort}`;
      groups.set(name, [...(groups.get(name) ?? []), { ...mismatch, keys: [key] }]);
    }
  }
  return [...groups.values()].flatMap((group) => {
    const [{ recorded, keys }] = group as [Mismatch<State>];
    const [verb, sort] = [verbOf(recorded), sortOfKey(keys[0] as string)];
    if (group.length < FEWEST_PLAYS || isThrown(dice, verb, sort)) return [];
    const alike = steps.filter((step) => verbOf(step) === verb);
    const facts = alike.flatMap(({ facts, varies }) =>
      [...facts].flatMap(([key, value]) => (sortOfKey(key) === sort ? { value, varies: varies?.has(key) } : [])),
    );
    const isConstant = facts.every(({ value, varies }) => !varies && value === facts[0]?.value);
    return facts.length >= FEWEST_ALIKE && isConstant ? group : [];
  });
}

/** Those in one amount that is then off in one direction at every step, while other throws go on falling as recorded. */
export function steadyShifts<State>(
  { dice }: Baseline,
  parted: { first: Mismatch<State>; outcomes: MoveOutcome<State>[] }[],
): Mismatch<State>[] {
  const groups = new Map<string, { firsts: Mismatch<State>[]; signs: Set<number>; isShown: boolean }>();
  for (const { first, outcomes } of parted) {
    const [key, another] = first.keys.filter(isPath);
    if (key === undefined || another !== undefined) continue;
    const group = groups.get(key) ?? { firsts: [], signs: new Set(), isShown: false };
    groups.set(key, group);
    group.firsts.push(first);
    let [shifts, throws] = [0, 0];
    for (const [index, step] of first.play.steps.entries()) {
      const { facts } = outcomes[index] as MoveOutcome<State>;
      if (differingKeys(step.facts, facts).some((other) => other !== key && (isPath(other) || isAnswer(other)))) break;
      if (index < first.index) continue;
      const paths = [...facts.keys()].filter((other) => other !== key && isPath(other));
      throws += Number(paths.some((other) => isThrown(dice, verbOf(step), sortOfKey(other))));
      if (!facts.has(key) && !step.facts.has(key)) continue;
      // NaN for what is no amount, or was or is not there.
      group.signs.add(Math.sign(Number(facts.get(key)) - Number(step.facts.get(key))));
      shifts++;
    }
    group.isShown ||= Math.min(shifts, throws) >= FEWEST_SHIFTS;
  }
  return [...groups.values()].flatMap(({ firsts, signs, isShown }) =>
    isShown && signs.size === 1 && (signs.has(1) || signs.has(-1)) ? firsts : [],
  );
}

/** The key that most plays part by, always gained or always lost. Dice that merely moved would do both. */
export function oneSidedKey<State>(firsts: Mismatch<State>[]): string | undefined {
  const sides = new Map<string, number[]>();
  for (const { recorded, outcome, keys } of firsts) {
    for (const key of keys.filter(isPath))
      sides.set(key, [...(sides.get(key) ?? []), Number(outcome.facts.has(key)) - Number(recorded.facts.has(key))]);
  }
  const [best] = [...sides]
    .filter(([, all]) => all.length * 2 > firsts.length && all.every((side) => side !== 0 && side === all[0]))
    .sort((a, b) => b[1].length - a[1].length);
  return best?.[0];
}

export function isThrown(dice: Baseline['dice'], verb: string, sort: string): boolean {
  return Object.hasOwn(dice, verb) && (dice[verb] as string[]).includes(sort);
}
