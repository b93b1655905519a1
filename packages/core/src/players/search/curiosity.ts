import { isMetBy } from '../world/conditions.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import { bitsTried, type Obstacle, type Operator } from '../world/operator.ts';
import { bitOf, ENDED, LOCATION, type Values, type Variable } from '../world/variables.ts';
import type { Interest } from './interest.ts';
import type { Roles } from './roles.ts';

/** Why an action may do something that it has not done yet. */
type TryReason = 'untried' | 'untried here' | 'refused so far' | 'untried with this';

interface Payoff {
  tries: number;
  sum: number;
}

/** What another try promises, by which of the telling variables have values that it has not been tried with. */
interface Retry {
  worth: number;
  tried: Int32Array;
  weights: Float32Array;
}

const PRIORS: Record<TryReason, number> = {
  untried: 1,
  'untried here': 0.15,
  'refused so far': 0.3,
  'untried with this': 0.15,
};
const TELLING = 40;

function worthOf({ worth, tried, weights }: Retry, bits: Int32Array): number {
  let fresh = 0;
  for (let at = 0; at < tried.length; at++)
    if (!((tried[at] as number) & (bits[at] as number))) fresh += weights[at] as number;
  return (worth * fresh) / (1 + fresh / 1.5);
}

/** What there is to learn from trying an action, by how such tries have paid so far. */
export class Curiosity<State> {
  /** The variables whose values most likely decide what actions do. */
  telling: Variable[] = [];
  private weights = new Map<Variable, number>();
  private readonly retries = new Map<object, Retry>();
  private readonly firstTries = new Map<Operator, number>();
  private readonly payoffs = new Map<string, Payoff>();
  private readonly model: LearntModel<State>;
  private readonly roles: Roles<State>;
  private readonly interest: Interest;

  constructor(model: LearntModel<State>, roles: Roles<State>, interest: Interest) {
    this.model = model;
    this.roles = roles;
    this.interest = interest;
  }

  /** Makes ready for one search. */
  prepare(): void {
    const { model, roles } = this;
    const weightOf = (variable: Variable): number =>
      (roles.of(variable.index).importance * (variable.isView ? 3 : 1) * (variable.field.ubiquity > 0.3 ? 0.3 : 1)) /
      Math.max(2, variable.seen.size) ** 0.7;
    const varied = model.variables.active.filter(({ index, seen }) => index > ENDED && seen.size > 1);
    const weighed = varied
      .filter((variable) => variable !== model.places.zone)
      .map((variable) => [variable, weightOf(variable)] as const);
    this.weights = new Map(weighed.sort((a, b) => b[1] - a[1]).slice(0, TELLING));
    this.telling = [...this.weights.keys()];
    this.retries.clear();
    this.firstTries.clear();
  }

  bitsOf(values: Values, bits: Int32Array): void {
    for (let at = 0; at < this.telling.length; at++) {
      const variable = this.telling[at] as Variable;
      bits[at] = bitOf(variable, values[variable.index] as number);
    }
  }

  /** `isAtTarget` says whether the player stands by the thing that the action names, if that has a place. */
  worthOfTry(operator: Operator, values: Values, bits: Int32Array, isAtTarget: boolean | undefined): number {
    const cell = values[LOCATION] as number;
    if (operator.uses === 0) return this.firstTry(operator) / (isAtTarget === false ? 8 : 1);
    if (isAtTarget === false || this.model.places.approaches.has(operator.verb)) return 0;
    const isNewHere = !operator.triedIn.has(cell);
    if (isNewHere && isAtTarget) return this.interest.inAction(operator) * PRIORS.untried;
    const retry = this.retry(operator, operator.works.chance > 0 ? operator.obstacles.get(cell) : undefined);
    const demands = this.roles.demands.get(operator);
    const odds = !demands ? 1 : isMetBy(demands, values[demands.index] as number) ? 6 : 0.15;
    return Math.max(isNewHere ? this.firstTry(operator) : 0, odds * worthOf(retry, bits));
  }

  /** What it may show to come back to a cell with things that one did not have there. */
  worthOfVisit(values: Values, bits: Int32Array): number {
    const cell = values[LOCATION] as number;
    const visit = this.model.visits.get(cell);
    if (!visit) return 0;
    if (!this.retries.has(visit)) {
      const { variables, firstVisits } = this.model;
      // A place that a flag of the view singles out, such as a dark one, is likelier to be hiding something.
      const isFlag = ({ isView, isSymbol, leaf, seen }: Variable): boolean =>
        isView && isSymbol && !leaf?.isListed && seen.size === 2;
      const oddness = variables.active.some((each) => isFlag(each) && values[each.index] !== each.initial) ? 5 : 1;
      const expected = this.expected(['visit', `visit ${cell}`], PRIORS['untried with this']);
      const worth = (oddness * expected) / Math.sqrt(Math.max(1, firstVisits.size / 10));
      const tried = Int32Array.from(this.telling, (variable) => (variable.isView ? -1 : bitsTried(visit, variable)));
      this.retries.set(visit, {
        worth,
        tried,
        weights: Float32Array.from(this.weights.values(), (weight) => weight * 0.5),
      });
    }
    return worthOf(this.retries.get(visit) as Retry, bits);
  }

  /** The keys under which a try's payoff is counted, the wider first. */
  keysFor(operator: Operator, values: Values): string[] {
    const cell = values[LOCATION] as number;
    if (operator.uses === 0 || !operator.triedIn.has(cell))
      return this.keys(operator.uses === 0 ? 'untried' : 'untried here', operator);
    const obstacle = operator.works.chance > 0 ? operator.obstacles.get(cell) : undefined;
    return this.keys(
      obstacle || operator.works.chance === 0 ? 'refused so far' : 'untried with this',
      operator,
      obstacle,
    );
  }

  learn(keys: readonly string[], found: number): void {
    for (const key of keys) {
      const { tries, sum } = this.payoffs.get(key) ?? { tries: 0, sum: 0 };
      // Old tries fade, since what paid early in a game stops paying.
      this.payoffs.set(key, { tries: tries * 0.98 + 1, sum: sum * 0.85 + Math.min(1, found) });
    }
  }

  learnVisit(values: Values, found: number): void {
    this.learn(['visit', `visit ${values[LOCATION]}`], found);
  }

  /** The worth of the first try of all, or else of the first in a cell. */
  private firstTry(operator: Operator): number {
    if (!this.firstTries.has(operator)) {
      const { zone, axes } = this.model.places;
      // A way that leads somewhere from one place most likely leads somewhere from another.
      const isWay = operator.effects.some(
        ([first]) => first && (axes.length > 0 ? axes.includes(first.variable) : first.variable === zone),
      );
      const reason = operator.uses === 0 ? 'untried' : 'untried here';
      const prior = isWay
        ? PRIORS.untried / (this.model.places.approaches.size > 0 && operator.uses > 0 ? 60 : 1 + axes.length)
        : PRIORS[reason] / (operator.uses === 0 ? 1 : 1 + axes.length * 2);
      const interest =
        this.interest.inAction(operator) ** (operator.uses === 0 ? 1 : isWay && axes.length > 0 ? 0 : 0.5);
      const least = isWay && !this.model.places.isContinuous ? prior / 4 : 0;
      // On open ground, where a stride does what is expected, the next one holds no surprise.
      const doubt = isWay && axes.length > 0 ? Math.min(1, operator.doubt * 3) : 1;
      this.firstTries.set(
        operator,
        doubt * interest * Math.max(least, this.expected(this.keys(reason, operator), prior)),
      );
    }
    return this.firstTries.get(operator) as number;
  }

  private retry(operator: Operator, obstacle: Obstacle | undefined): Retry {
    const known = this.retries.get(obstacle ?? operator);
    if (known) return known;
    const isRefused = obstacle !== undefined || operator.works.chance === 0;
    const reason = isRefused ? 'refused so far' : 'untried with this';
    const tried = Int32Array.from(this.telling, (variable) => {
      const bits = bitsTried(obstacle ?? operator, variable);
      // What was refused with more of something will be refused with less.
      const isHoard = isRefused && !variable.isSymbol && this.roles.of(variable.index).direction > 0;
      return isHoard ? -1 >>> Math.clz32(bits) : bits;
    });
    const excuse = obstacle?.excuse.split(' ');
    const isNamed = (variable: Variable): boolean =>
      excuse ? excuse.some((word) => variable.words.has(word)) : operator.names(variable);
    const weights = Float32Array.from(
      this.weights,
      ([variable, weight]) =>
        weight *
        (isNamed(variable) ? 2 : this.roles.of(variable.index).goals.length > 0 || operator.names(variable) ? 1 : 0.3),
    );
    const worth =
      this.interest.inAction(operator) * this.expected(this.keys(reason, operator, obstacle), PRIORS[reason]);
    this.retries.set(obstacle ?? operator, { worth, tried, weights });
    return { worth, tried, weights };
  }

  /** Walls are alike wherever they stand, so an obstacle goes by what the game says of it. */
  private keys(reason: TryReason, { verb, label, excuse }: Operator, obstacle?: Obstacle): string[] {
    if (reason !== 'refused so far') return [`${reason} ${verb}`, `${reason} ${verb}: ${label}`];
    return obstacle
      ? [`${reason} ${verb} ${obstacle.excuse}`]
      : [`${reason} ${verb}`, `${reason} ${label}: ${[...excuse]}`];
  }

  /** The narrowest record, drawn towards the wider ones and the prior. */
  private expected(keys: readonly string[], prior: number): number {
    return keys.reduce((wider, key) => {
      const { tries = 0, sum = 0 } = this.payoffs.get(key) ?? {};
      return (sum + wider * 2.5) / (tries + 2.5);
    }, prior);
  }
}
