import { scramble } from '../../lib/hash.ts';
import { type Constraint, isMetBy } from '../world/conditions.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { StepSample } from '../world/sample.ts';
import { bitOf, bucketOf, ENDED, type Values, type Variable } from '../world/variables.ts';
import type { Interest } from './interest.ts';
import type { Roles } from './roles.ts';

/** Values states, one variable at a time: by the goal, by what leads to it, by health and wealth, and by what is new. */
export class Appraiser<State> {
  /** Each line of play weighs things a little differently, so that no two fail in the same way. */
  temperament = 0;
  /** Scales what it is worth to regain things that the goal does not ask for. */
  breadth = 1;
  readonly roles: Roles<State>;
  private readonly model: LearntModel<State>;
  private readonly interest: Interest;

  constructor(model: LearntModel<State>, roles: Roles<State>, interest: Interest) {
    this.model = model;
    this.roles = roles;
    this.interest = interest;
  }

  total(values: Values, measure: (variable: Variable, value: number) => number): number {
    let sum = 0;
    for (const variable of this.model.variables.active)
      sum += measure(variable, values[variable.index] ?? variable.initial);
    return sum;
  }

  /** How near one value comes to its parts of the goal. Each part that is met counts 1. */
  nearness(variable: Variable, value: number): number {
    let sum = 0;
    for (const condition of this.roles.of(variable.index).goals) sum += satisfaction(condition, variable, value);
    return sum;
  }

  worthOf(variable: Variable, value: number): number {
    const { roles } = this;
    const { wants, spenders } = roles.of(variable.index);
    let worth = 0;
    for (const { condition, weight } of wants) worth += weight * satisfaction(condition, variable, value);
    const share = Math.max(0, value) / Math.max(1, variable.max);
    if (roles.vitals.has(variable)) worth += Math.sqrt(Math.min(1, share));
    else if (roles.worn.has(variable.field)) worth -= 0.6 * share;
    else if (spenders > 0) worth += (variable === roles.currency ? 0.8 : 0.1) * Math.sqrt(share);
    return 2 * this.nearness(variable, value) + (worth && worth * this.whim(variable.index));
  }

  /** What it would be worth to see a value that has never been seen. */
  noveltyOf(variable: Variable, value: number): number {
    const { importance, direction, goals, wants } = this.roles.of(variable.index);
    const { seen, isSymbol, min, max } = variable;
    if (variable.index === ENDED) return 0;
    if (isSymbol) return (importance * 0.9) / Math.sqrt(seen.size);
    const side = value > max ? 1 : value < min ? -1 : 0;
    if (side === 0 || side !== direction)
      return (importance * (side === 0 ? 0.3 : direction ? 0.1 : 0.8)) / seen.size ** 0.8;
    // Records in most things soon grow dull, but not in what is still short, and never in money.
    const isShort = goals.length > 0 || wants.some(({ condition }) => !isMetBy(condition, direction > 0 ? max : min));
    const dullness = variable === this.roles.currency ? 0 : isShort ? 0.2 : 0.7;
    const excess = Math.max(value - max, min - value) / Math.max(1, max - min);
    return (importance * (0.25 + 0.5 * Math.min(1, excess))) / seen.size ** dullness;
  }

  /** What it is worth to have again what another line of play had. `bits` are the values that this line has had. */
  regainOf(variable: Variable, value: number, from: number, bits: number): number {
    if (variable.isView || variable.index <= ENDED || bits & bitOf(variable, value)) return 0;
    const { worn, currency } = this.roles;
    const { importance, direction, wants } = this.roles.of(variable.index);
    const isAimed = wants.length > 0 || worn.has(variable.field) || variable === currency || importance > 2;
    const weight = importance * this.whim(variable.index + 1000) * (isAimed ? Math.sqrt(this.breadth) : this.breadth);
    if (variable.isSymbol) {
      const isWanted = wants.some(({ condition }) => isMetBy(condition, value));
      const named = 1 + 6 * this.interest.inText(this.model.flattener.textOf(value) ?? '');
      return ((isWanted ? 0.3 : 0.1) * named * weight) / Math.sqrt(variable.seen.size);
    }
    if (Math.sign(value - from) !== direction && direction !== 0) return 0;
    const share = Math.min(1, Math.abs(value - from) / Math.max(1, variable.max - variable.min));
    return (direction === 0 ? 0.03 : 0.2) * weight * Math.sqrt(share);
  }

  /** How far into the game a state is: by the values in it that took many steps to reach. */
  advance({ values }: StepSample<State>): number {
    return this.total(values, (variable, value) => {
      const { index, isView, isSymbol, initial, seen } = variable;
      if (isView || index <= ENDED || value === initial || this.roles.vitals.has(variable)) return 0;
      const { direction, importance, goals } = this.roles.of(index);
      if (!isSymbol && direction !== 0 && Math.sign(value - initial) !== direction) return 0;
      if (goals.length === 0 && this.whim(-2) > 0.7 && this.comesWithTime(variable)) return 0;
      const steps = seen.get(bucketOf(variable, value)) ?? 0;
      return (0.06 * importance * Math.log2(1 + steps / 4) * this.whim(index + 2000)) / seen.size ** 0.3;
    });
  }

  /** What only the verb changes that also ends play, such as sleep under a deadline, may be no achievement. */
  private comesWithTime({ field: { changesBy } }: Variable): boolean {
    const ending = (this.model.variables.all[ENDED] as Variable).field.changesBy;
    return changesBy.size === 1 && ending.has(changesBy.keys().next().value as string);
  }

  /** A factor around 1 that is fixed for a line of play, and exactly 1 in the first. */
  private whim(salt: number): number {
    return this.temperament === 0 ? 1 : Math.exp(1.1 * ((2 * scramble(this.temperament + salt * 7919)) / 2 ** 32 - 1));
  }
}

/** 1 if the value meets the condition, and less the further it is from that. */
function satisfaction(condition: Constraint, { initial, min, max }: Variable, value: number): number {
  if (isMetBy(condition, value)) return 1;
  if (condition.allowed) return 0;
  const bound = value < condition.min ? condition.min : condition.max;
  const span = Math.max(1, Math.abs(bound - initial), value < bound ? bound - min : max - bound);
  return 0.8 * (1 - Math.abs(bound - value) / span);
}
