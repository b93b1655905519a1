import { meetsAll } from '../world/conditions.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { StepSample } from '../world/sample.ts';
import { LOCATION, type Variable, type VariableChange } from '../world/variables.ts';
import type { SearchPlan, SearchStep } from './lookahead.ts';
import type { Roles } from './roles.ts';

const MOST_ATTEMPTS_AT_A_STEP = 14;
const LOW_HEALTH = 0.4;
/** A plan that promises this much is not dropped for something new on the way. */
const LARGE_GAIN = 2;

/** Follows a plan for as long as it comes true, and remembers which plans disappointed. */
export class Execution<State> {
  plan: SearchPlan | undefined;
  /** By a plan's key, one of its facts or the thing that drew it. */
  private readonly failures = new Map<string, number>();
  private readonly model: LearntModel<State>;
  private readonly roles: Roles<State>;
  private tries = 0;
  private gained = 0;

  constructor(model: LearntModel<State>, roles: Roles<State>) {
    this.model = model;
    this.roles = roles;
  }

  begin(plan: SearchPlan | undefined): void {
    [this.plan, this.tries, this.gained] = [plan, 0, 0];
    if (plan?.beacon !== undefined) this.blame([plan.beacon], 0.06);
  }

  /** The plan's next step, if it can be taken now. */
  due(): SearchStep | undefined {
    const { variables, current, places } = this.model;
    const step = this.plan?.steps[0];
    if (!step) return undefined;
    const { operator, outcome } = step;
    const values = variables.pad(current);
    const works = operator.canAfford(values) && meetsAll(operator.works.conditions, values);
    if (outcome && !works && !places.approaches.has(operator.verb)) this.plan = undefined;
    else if (!current.menu.has(operator)) this.end(0.25);
    return this.plan && step;
  }

  /** Each failure makes the next plan like it worth less. */
  trustIn(key: string): number {
    return 1 / (1 + (this.failures.get(key) ?? 0)) ** 2;
  }

  /** A new line of play deserves a new chance. */
  forgive(): void {
    this.plan = undefined;
    for (const [key, count] of this.failures) this.failures.set(key, count / 2);
  }

  /** Hears a step, what it gained, and whether it showed something that the plan knew nothing of. */
  follow(sample: StepSample<State>, gain: number, isEventful: boolean): void {
    const { plan } = this;
    const { operator, outcome } = plan?.steps[0] ?? {};
    this.gained += gain;
    if (!plan || !operator || operator !== sample.operator || !outcome) {
      if (plan && operator === sample.operator) this.blame(plan.facts, 0.2);
      this.plan = undefined;
      return;
    }
    const isHurt = sample.changes.some(([variable, value]) => this.isHurt(sample, variable, value));
    const awaited = outcome.changes.find(([variable]) => variable === outcome.awaits);
    if (awaited && !cameTrue(sample, awaited)) {
      const isCircling = (this.model.graph.nodeOf(sample).edges.get(operator)?.uses ?? 0) > 2;
      const isFutile = sample.step.rejected || sample.changes.length === 0 || isCircling;
      if (++this.tries > Math.min(MOST_ATTEMPTS_AT_A_STEP, outcome.cost * 2 + 1) || isFutile || isHurt) this.end(0.5);
      return;
    }
    plan.steps.shift();
    this.tries = 0;
    const isMissed = (change: VariableChange): boolean => !cameTrue(sample, change) && this.isNeeded(change[0], plan);
    if (plan.steps.length === 0 || (!awaited && (sample.step.rejected || outcome.changes.some(isMissed))))
      this.end(0.5);
    else if (isHurt || (isEventful && plan.gain < LARGE_GAIN)) this.plan = undefined;
  }

  private isHurt({ parent }: StepSample<State>, variable: Variable, value: number): boolean {
    const before = parent?.values[variable.index] ?? value;
    return this.roles.vitals.has(variable) && value < Math.min(before, variable.max * LOW_HEALTH);
  }

  /** Whether the goal or the rest of the plan depends on a variable. */
  private isNeeded({ index, isView }: Variable, { steps }: SearchPlan): boolean {
    const { goals, importance } = this.roles.of(index);
    if (index === LOCATION || goals.length > 0) return true;
    if (isView || importance <= 0.5) return false;
    return steps
      .flatMap(({ operator }) => [operator.works, operator.offered, ...operator.effects.flat()])
      .some(({ conditions }) => conditions.some((each) => each.index === index));
  }

  private end(blame: number): void {
    const { plan } = this;
    this.plan = undefined;
    if (plan && this.gained < plan.gain * 0.4) this.blame([plan.key, ...plan.facts], blame);
  }

  private blame(keys: readonly string[], amount: number): void {
    for (const key of keys) this.failures.set(key, (this.failures.get(key) ?? 0) + amount);
  }
}

/** For a number, the right direction is enough. */
function cameTrue({ parent, values }: StepSample, [{ index, isSymbol }, predicted]: VariableChange): boolean {
  const [was, now] = [parent?.values[index] as number, values[index] as number];
  return isSymbol ? now === predicted : Math.sign(now - was) === Math.sign(predicted - was);
}
