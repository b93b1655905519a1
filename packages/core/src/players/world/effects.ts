import { groupBy } from '../../lib/groups.ts';
import type { Guard } from './conditions.ts';
import type { Values, Variable } from './variables.ts';

export interface Example {
  before: Values;
  after: Values;
}

/** The new value is `keeps` times the old one, plus `amount`, plus `factor` times the variable `source`. */
export interface Formula {
  keeps: 0 | 1;
  amount: number;
  source: number;
  factor: number;
}

/** One thing that an action does to one variable, and when. */
export interface Effect extends Formula, Guard {
  variable: Variable;
  /** The latest time that it happened. */
  example: Example;
  min: number;
  max: number;
  /** For a thing that is moved: the counts that it has come from, one of which must hold it. */
  origins?: number[];
  /** How many examples it rests on. */
  support: number;
}

const MOST_CLUSTERS = 5;
const MOST_SYMBOLS = 40;

export function resultOf({ keeps, amount, source, factor, min, max }: Effect, old: number, values: Values): number {
  const result = keeps * old + amount + (factor === 0 ? 0 : factor * (values[source] as number));
  return result < min ? Math.min(min, old) : result > max ? Math.max(max, old) : result;
}

/** By how much it changed its variable the last time. */
export function lastChangeOf({ example: { before, after }, variable: { index } }: Effect): number {
  return (after[index] as number) - (before[index] as number);
}

export function canPay({ variable, amount, factor, source }: Effect, values: Values): boolean {
  return (values[variable.index] as number) + amount + factor * (values[source] as number) >= 0;
}

/** Finds the simplest account of what an action's examples did to a variable. */
export function learnEffects(
  variable: Variable,
  examples: readonly Example[],
  sources: readonly Variable[],
  guardFor: (positives: Example[], negatives: Example[]) => Guard,
  named: ReadonlySet<string>,
  changed = examples.filter(({ before, after }) => before[variable.index] !== after[variable.index]),
): Effect[] {
  const { index, isSymbol } = variable;
  if (changed.length === 0) return [];
  // A number that has stopped at its highest more than once has a cap.
  const isCapped =
    !isSymbol && variable.max > 1 && examples.filter(({ after }) => after[index] === variable.max).length > 2;
  const isFloored =
    variable.min < 0 &&
    examples.some(({ before, after }) => before[index] === variable.min && after[index] === variable.min);
  const limits = isSymbol
    ? { min: -Infinity, max: Infinity }
    : { min: isFloored ? variable.min : variable.min < 0 ? -Infinity : 0, max: isCapped ? variable.max : Infinity };
  const effectOf = (formula: Formula, positives: Example[]): Effect => {
    const effect = {
      ...formula,
      ...limits,
      variable,
      example: positives.at(-1) as Example,
      conditions: [],
      chance: 1,
      support: positives.length,
    };
    const negatives = examples.filter((example) => !positives.includes(example) && !explains(effect, example));
    return { ...effect, ...guardFor(positives, negatives), origins: originsOf(variable, positives, sources) };
  };
  const explains = (effect: Effect, { before, after }: Example): boolean =>
    Math.abs(resultOf(effect, before[index] as number, before) - (after[index] as number)) < 1e-5;
  const fits = (formula: Formula): boolean => {
    const effect = { ...formula, ...limits } as Effect;
    return changed.every((example) => explains(effect, example));
  };
  const delta = ({ before, after }: Example): number =>
    Math.round(((after[index] as number) - (before[index] as number)) * 1e6) / 1e6;
  const results = groupBy(changed, ({ after }) => after[index] as number);
  const settings = (): Effect[] => [...results].map(([value, group]) => effectOf(constant(0, value), group));
  if (isSymbol) return results.size > MOST_SYMBOLS ? [] : settings();

  const deltas = groupBy(changed, delta);
  const largest = [...deltas.keys()].reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
  const [setting, adding] = [constant(0, changed[0]?.after[index] as number), constant(1, largest)];
  const isNamed = named.has(String(setting.amount)) && [...variable.words].some((word) => named.has(word));
  const simple = deltas.size === 1 && !isNamed ? adding : [setting, adding].find(fits);
  const formula = simple ?? (changed.length > 2 ? linearFormulas(index, changed, sources).find(fits) : undefined);
  if (formula) return [effectOf(formula, changed)];
  // What vanishes with its holder, as a hand does when a fight ends, is an effect of its own.
  const emptied = results.get(0) ?? [];
  if (
    emptied.length > 0 &&
    emptied.length < changed.length &&
    emptied.some((example) => deltas.get(delta(example))?.every((each) => emptied.includes(each)))
  ) {
    const others = changed.filter((example) => !emptied.includes(example));
    const usual = learnEffects(
      variable,
      examples.filter((each) => !emptied.includes(each)),
      sources,
      guardFor,
      named,
      others,
    );
    const odd = emptied.filter((example) => !usual.some((effect) => explains(effect, example)));
    return odd.length > 0 ? [effectOf(constant(0, 0), emptied), ...usual] : usual;
  }
  if (Math.min(deltas.size, results.size) <= MOST_CLUSTERS) {
    const additions = (): Effect[] => [...deltas].map(([amount, group]) => effectOf(constant(1, amount), group));
    const effects = results.size < deltas.size ? settings() : additions();
    if (effects.filter(({ chance }) => chance > 0.7).length * 2 >= effects.length) return effects;
  }
  // The size is a matter of chance, so only the direction is explained.
  return [...groupBy(changed, (example) => Math.sign(delta(example))).values()].map((group) => {
    const sizes = group.map(delta).sort((a, b) => a - b);
    return effectOf(constant(1, sizes[sizes.length >> 1] as number), group);
  });
}

function originsOf({ leaf, index }: Variable, positives: Example[], others: readonly Variable[]): number[] | undefined {
  if (
    leaf?.type !== 'count' ||
    !positives.every(({ before, after }) => (after[index] as number) > (before[index] as number))
  )
    return undefined;
  const falls = (at: number, { before, after }: Example): boolean => (after[at] as number) < (before[at] as number);
  const namesakes = others.flatMap((other) =>
    other.leaf?.key === leaf.key && other.index !== index ? [other.index] : [],
  );
  const origins = namesakes.filter((at) => positives.some((example) => falls(at, example)));
  return positives.every((example) => origins.some((at) => falls(at, example))) ? origins : undefined;
}

const constant = (keeps: 0 | 1, amount: number): Formula => ({ keeps, amount, source: 0, factor: 0 });

/** The ways in which another variable could give the first two examples, as a price gives a payment. */
function linearFormulas(index: number, changed: readonly Example[], sources: readonly Variable[]): Formula[] {
  const { before, after } = changed[0] as Example;
  const [was, now] = [before[index] as number, after[index] as number];
  return sources.flatMap(({ index: source, isSymbol }): Formula[] => {
    const value = before[source] as number;
    if (isSymbol || source === index || value === 0) return [];
    const factor = (now - was) / value;
    const formulas: Formula[] = Number.isInteger(factor) ? [{ keeps: 1, amount: 0, source, factor }] : [];
    if (now === value) formulas.push({ keeps: 0, amount: 0, source, factor: 1 });
    // A second term can fit anything, so it needs more examples.
    for (const sign of changed.length > 6 ? [1, -1] : [])
      formulas.push({ keeps: 1, amount: now - was - sign * value, source, factor: sign });
    return formulas;
  });
}
