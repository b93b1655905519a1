import { type Values, type Variable, valueIn } from './variables.ts';

/** A variable is at least, or at most, a bound. */
export interface Bound {
  variable: Variable;
  /** 1 for at least, -1 for at most. */
  sign: 1 | -1;
  value: number;
}

/** How likely a variable is to be the cause, before looking at the examples. Zero rules it out. */
export type Prior = (variable: Variable, sign: 1 | -1) => number;

const MOST_EXAMPLES = 24;
const MOST_BOUNDS = 5;

export function shortfall({ variable, sign, value }: Bound, now: number = variable.now): number {
  return Math.max(0, sign * (value - now));
}

export function holdIn(bounds: readonly Bound[], values: Values): boolean {
  return bounds.every((bound) => shortfall(bound, valueIn(values, bound.variable)) === 0);
}

/**
 * Learns when something happens, as a few bounds that hold in every state where it did and fail in those where it did
 * not (greedy set cover). It keeps mainly the examples that it got wrong, and fits again only after one of those.
 */
export class Precondition {
  /** The share of recent examples that the bounds allowed, and in which it did not happen after all. */
  doubt = 0;

  private readonly positives: Values[] = [];
  private readonly negatives: Values[] = [];
  /** How often each variable changed just as it became possible. */
  private readonly triggers = new Map<Variable, number>();
  private fitted: Bound[] | undefined = [];
  private last: Bound[] = [];

  get hasHappened(): boolean {
    return this.positives.length > 0;
  }

  observe(values: Values, happened: boolean): void {
    const examples = happened ? this.positives : this.negatives;
    const allowed = holdIn(this.last, values);
    const surprise = allowed !== happened || (happened && !this.hasHappened);
    if (allowed) this.doubt += (Number(!happened) - this.doubt) / 5;
    if (surprise) this.fitted = undefined;
    if (!surprise && examples.length >= MOST_EXAMPLES / 2) return;
    if (examples.push(values) > MOST_EXAMPLES) examples.splice(MOST_EXAMPLES / 4, 1);
  }

  noteTriggers(changed: Iterable<Variable>): void {
    for (const variable of changed) this.triggers.set(variable, (this.triggers.get(variable) ?? 0) + 1);
  }

  /** `least` is a lower bound that is believed for another reason, such as the amount that an action uses up. */
  bounds(variables: readonly Variable[], prior: Prior, least: (variable: Variable) => number | undefined): Bound[] {
    this.fitted ??= this.fit(variables, prior, least);
    this.last = this.fitted;
    return this.fitted;
  }

  private fit(
    variables: readonly Variable[],
    prior: Prior,
    least: (variable: Variable) => number | undefined,
  ): Bound[] {
    const { positives, negatives } = this;
    if (positives.length === 0 || negatives.length === 0) return [];
    const candidates: { bound: Bound; covers: number; weight: number }[] = [];
    for (const variable of variables) {
      if (
        variable.kind !== 'number' &&
        (variable.field.restless || (variable.kind === 'flag' && !variable.field.varies))
      )
        continue;
      let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
      for (const values of positives) {
        const value = valueIn(values, variable);
        if (value < low) low = value;
        if (value > high) high = value;
      }
      let [below, above, nearest] = [0, 0, Number.NEGATIVE_INFINITY];
      for (let index = 0; index < negatives.length; index++) {
        const value = valueIn(negatives[index] as Values, variable);
        if (value < low) [below, nearest] = [below | (1 << index), Math.max(nearest, value)];
        else if (value > high) above |= 1 << index;
      }
      if (!below && !above) continue;
      const triggered = 1 + 2 * Math.min(2, this.triggers.get(variable) ?? 0);
      if (above) {
        const weight = triggered * prior(variable, -1);
        candidates.push({
          bound: { variable, sign: -1, value: Number.isInteger(high) ? high : high + Math.abs(high) / 10 },
          covers: above,
          weight,
        });
      }
      if (!below) continue;
      const believed = least(variable);
      const value = believed !== undefined && believed < low ? believed : low;
      if (value < low) {
        below = negatives.reduce(
          (bits, values, index) => (valueIn(values, variable) < value ? bits | (1 << index) : bits),
          0,
        );
        // The believed amount explains nothing, so more may be needed than is used up.
        if (nearest >= value && (variable.kind === 'number' || variable.field.held)) {
          const all = negatives.reduce(
            (bits, values, index) => (valueIn(values, variable) < low ? bits | (1 << index) : bits),
            0,
          );
          candidates.push({
            bound: { variable, sign: 1, value: low },
            covers: all,
            weight: (triggered * prior(variable, 1)) / 8,
          });
        }
      }
      candidates.push({ bound: { variable, sign: 1, value }, covers: below, weight: triggered * prior(variable, 1) });
    }
    const bounds: Bound[] = [];
    for (let open = 2 ** negatives.length - 1; open !== 0 && bounds.length < MOST_BOUNDS; ) {
      let best: (typeof candidates)[number] | undefined;
      let bestScore = 0;
      for (const candidate of candidates) {
        const score = candidate.weight * bitsIn(candidate.covers & open);
        if (score > bestScore) [best, bestScore] = [candidate, score];
      }
      // A weak reason for a few examples is more likely chance.
      if (!best || bestScore < 0.1 * Math.sqrt(negatives.length)) break;
      bounds.push(best.bound);
      open &= ~best.covers;
    }
    return bounds;
  }
}

function bitsIn(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}
