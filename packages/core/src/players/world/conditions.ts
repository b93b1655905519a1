import type { Values, Variable } from './variables.ts';

/** A number lies between `min` and `max`, or a symbol is one of `allowed`. */
export interface Constraint {
  index: number;
  min: number;
  max: number;
  allowed: Set<number> | undefined;
  /** Set where most symbols are allowed, so that one never seen is taken to be as well. */
  denied: Set<number> | undefined;
}

/** When something happens, as far as examples show. */
export interface Guard {
  conditions: Constraint[];
  /** The share of the examples that meet the conditions in which it did happen. */
  chance: number;
}

export interface Candidate {
  variable: Variable;
  /** The bits of evidence that a condition on it needs. */
  doubt: number;
  /** How much of it the action uses up. */
  spent: number;
}

const LONGEST_GUARD = 4;

export function atLeast(index: number, min: number): Constraint {
  return { index, min, max: Infinity, allowed: undefined, denied: undefined };
}

/** 1 if it asks for more, -1 if for less, and else 0. */
export function directionOfCondition({ allowed, min, max }: Constraint): number {
  return allowed ? 0 : Number(min > -Infinity) - Number(max < Infinity);
}

export function isMetBy({ min, max, allowed, denied }: Constraint, value: number): boolean {
  if (!allowed) return value >= min && value <= max;
  return denied ? !denied.has(value) : allowed.has(value);
}

export function meetsAll(conditions: readonly Constraint[], values: Values): boolean {
  for (const condition of conditions) if (!isMetBy(condition, values[condition.index] as number)) return false;
  return true;
}

/**
 * The few conditions that all positive examples meet and most negative ones fail. They are added greedily, while
 * one explains more bits than it costs, so what depends on dice stays a chance.
 */
export function learnGuard(
  positives: Values[],
  negatives: Values[],
  candidates: readonly Candidate[],
  trusted = 0,
): Guard {
  const conditions: Constraint[] = [];
  let left = negatives;
  let bounds = left.length > 0 && positives.length > 0 ? candidates.flatMap((each) => boundsOf(each, positives)) : [];
  const likely = bounds.filter(({ candidate }) => candidate.doubt < trusted);
  while (left.length > 0 && conditions.length < LONGEST_GUARD) {
    let best: { bound: Bound; failing: number[] } | undefined;
    let bestGain = 0;
    bounds = bounds.filter((bound) => {
      const { condition, candidate } = bound;
      const failing: number[] = [];
      for (const values of left) {
        const value = values[condition.index] as number;
        if (!isMetBy(condition, value)) failing.push(value);
      }
      if (failing.length === 0) return false;
      const all = positives.length + left.length;
      const explained = entropy(positives.length, all) - entropy(positives.length, all - failing.length);
      const listed = condition.allowed ? Math.min(condition.allowed.size, new Set(failing).size) : 1;
      const gain = explained - candidate.doubt * (0.6 + 0.4 * listed);
      if (gain > bestGain) [best, bestGain] = [{ bound, failing }, gain];
      return true;
    });
    if (!best) break;
    const condition = relaxed(best.bound, best.failing);
    conditions.push(condition);
    left = left.filter((values) => isMetBy(condition, values[condition.index] as number));
  }
  // A search seeks out every gap in a guard, so a likely condition is kept even if another explains as much.
  for (const bound of likely) {
    const { condition } = bound;
    const failing = negatives
      .map((values) => values[condition.index] as number)
      .filter((value) => !isMetBy(condition, value));
    const isCovered = conditions.some(
      ({ index, min }) => index === condition.index && min > -Infinity === condition.min > -Infinity,
    );
    const { spent, variable } = bound.candidate;
    const isIdle = trusted < Infinity && condition.min > -Infinity && spent === 0 && variable.leaf?.type !== 'count';
    if (
      failing.length === 0 ||
      isCovered ||
      isIdle ||
      (condition.allowed?.size ?? 0) > 2 ||
      (condition.max < Infinity && trusted < Infinity && bound.candidate.variable.seen.size > 4)
    )
      continue;
    conditions.push(relaxed(bound, failing));
    left = left.filter((values) => isMetBy(condition, values[condition.index] as number));
  }
  return { conditions, chance: positives.length / Math.max(1, positives.length + left.length) };
}

interface Bound {
  condition: Constraint;
  candidate: Candidate;
}

/** The bits that it takes to say which of `all` examples are the positive ones. */
function entropy(positives: number, all: number): number {
  const negatives = all - positives;
  return negatives === 0 ? 0 : positives * Math.log2(all / positives) + negatives * Math.log2(all / negatives);
}

function boundsOf(candidate: Candidate, positives: Values[]): Bound[] {
  const { index, isSymbol, min: lowest, max: highest } = candidate.variable;
  const open = atLeast(index, -Infinity);
  if (isSymbol) {
    const allowed = new Set<number>();
    for (const values of positives) allowed.add(values[index] as number);
    return [{ candidate, condition: { ...open, allowed } }];
  }
  let [min, max] = [Infinity, -Infinity];
  for (const values of positives) {
    const value = values[index] as number;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const bounds: Bound[] = [];
  if (min > lowest) bounds.push({ candidate, condition: { ...open, min } });
  // Having too much of what is spent is seldom the trouble.
  const doubted = { ...candidate, doubt: candidate.doubt * (candidate.spent > 0 ? 1.5 : 1.1) };
  if (max < highest) bounds.push({ candidate: doubted, condition: { ...open, max } });
  return bounds;
}

/** Moves a bound to the likeliest place between the examples on either side of it. */
function relaxed({ condition, candidate: { spent } }: Bound, failing: number[]): Constraint {
  const { allowed, min, max } = condition;
  if (allowed) {
    const denied = new Set(failing);
    return allowed.size > Math.max(2, denied.size) ? { ...condition, denied } : condition;
  }
  if (max < Infinity) return { ...condition, max: max + Math.trunc((Math.min(...failing) - max) / 2) };
  const short = Math.max(...failing);
  return { ...condition, min: short < spent && spent <= min ? spent : min - Math.trunc((min - short) / 2) };
}
