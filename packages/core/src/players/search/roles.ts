import type { Vital } from '../../contract/state-reader.ts';
import { type Constraint, directionOfCondition, isMetBy } from '../world/conditions.ts';
import { lastChangeOf } from '../world/effects.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { Operator } from '../world/operator.ts';
import type { StepSample } from '../world/sample.ts';
import { type Field, LOCATION, type Variable } from '../world/variables.ts';
import type { GoalConditions } from './goal-conditions.ts';
import type { Interest } from './interest.ts';
import { chainBack, demandOf, type Want } from './wants.ts';

/** How one variable bears on the goal. */
export interface VariableRole {
  /** The parts of the goal that are about it. */
  goals: Constraint[];
  wants: Want[];
  /** Which way is better: 1, -1, or 0 for neither. */
  direction: number;
  /** How many actions use it up. */
  spenders: number;
  /** What a new value of it is worth. */
  importance: number;
}

const blankRole = (): VariableRole => ({ goals: [], wants: [], direction: 0, spenders: 0, importance: 1 });
const NO_ROLE = blankRole();
const LEAST_WANT = 0.04;
/** Many weak guesses must not outweigh the goal. */
const ALL_WANTS = 2;

/** Tells what each variable is to the player, from what is known of the goal and the actions. */
export class Roles<State> {
  /** Play ends when one of these runs out. */
  readonly vitals = new Set<Variable>();
  /** What actions wear down in the thing that they name, as blows do a foe's health. */
  readonly worn = new Set<Field>();
  /** The large number that most actions use up. */
  currency: Variable | undefined;
  /** For actions that have never worked: the amount that their refusal names. */
  readonly demands = new Map<Operator, Constraint>();
  hasWants = false;

  private roles: VariableRole[] = [];
  private readonly model: LearntModel<State>;
  private readonly goal: GoalConditions<State>;
  private readonly interest: Interest;

  constructor(model: LearntModel<State>, goal: GoalConditions<State>, interest: Interest) {
    this.model = model;
    this.goal = goal;
    this.interest = interest;
  }

  of(index: number): VariableRole {
    return this.roles[index] ?? NO_ROLE;
  }

  /** A number that ran out for the first time just as play ended is one that must not. */
  learnEnding({ changes, step }: StepSample<State>): void {
    for (const [variable, value] of changes) {
      const { isSymbol, leaf, initial, seen } = variable;
      const ranOut = value < 0 || (value === 0 && seen.get(0) === step.number);
      if (ranOut && initial > 0 && !isSymbol && leaf && !leaf.isListed) this.vitals.add(variable);
    }
  }

  /** `named` are the vitals that the profile or their names give away. */
  refresh(named: readonly Vital[]): void {
    const { variables, tried } = this.model;
    for (const variable of variables.active)
      if (variable.min >= 0 && variable.initial > 0 && named.some(({ path }) => path === variable.path))
        this.vitals.add(variable);
    this.roles = variables.all.map(blankRole);
    for (const operator of tried) this.noteSpending(operator);
    const large = variables.active.filter(({ index, max }) => this.of(index).spenders > 0 && max > 15);
    [this.currency] = large.sort((a, b) => this.of(b.index).spenders - this.of(a.index).spenders);
    this.findWants();
    const namesakes = new Set<string>();
    for (const variable of variables.all) {
      const { leaf, isView, index } = variable;
      const isHeld = leaf?.type === 'count' && !isView;
      const role = this.of(index);
      role.direction = this.directionOf(variable, role) || Number(isHeld);
      // A thing that is only put somewhere else is no news.
      const isMoved = isHeld && namesakes.has(leaf.key) && !this.goal.read.has(variable);
      if (isHeld) namesakes.add(leaf.key);
      role.importance =
        (this.bearingOf(variable, role) * this.plainnessOf(variable, role) * (isMoved ? 0.25 : 1)) /
        variable.field.variables.length ** 0.25;
    }
  }

  private noteSpending({ works, offered, effects, target, payments }: Operator): void {
    for (const [effect] of effects) {
      if (!effect || effect.chance < 0.7 || effect.variable.isSymbol || lastChangeOf(effect) >= 0) continue;
      const { index, leaf, isView, field } = effect.variable;
      if (!leaf || leaf.key === 'length' || this.model.places.isCoordinate(leaf)) continue;
      const isPaid = payments.includes(effect);
      if (leaf.isListed && leaf.type !== 'count' && !isPaid) {
        const takesItem = effects.some(([other]) => other && other.variable.leaf === leaf.parent && other.chance > 0.8);
        if (leaf.parent?.key === target && effect.keeps && !takesItem) this.worn.add(field);
        continue;
      }
      const isNeeded = [...works.conditions, ...offered.conditions].some(
        (each) => each.index === index && each.min > 0,
      );
      if (!isView && (isPaid || isNeeded)) this.of(index).spenders++;
    }
  }

  private findWants(): void {
    const goals = this.goal.aims();
    for (const condition of goals) this.of(condition.index).goals.push(condition);
    const wanted = goals.map((condition) => ({ condition, weight: 0.7 }));
    this.demands.clear();
    for (const operator of this.model.tried) {
      const condition = operator.works.chance === 0 ? demandOf(operator, this.model, this.currency) : undefined;
      if (!condition) continue;
      this.demands.set(operator, condition);
      const want = { condition, weight: 0.12 * (this.interest.inAction(operator) - 1) };
      if (this.adopt(want)) wanted.push(want);
    }
    chainBack(this.model.tried, wanted, (want) => this.adopt(want));
    const wants = this.roles.flatMap((role) => role.wants);
    const sum = wants.reduce((total, { weight }) => total + weight, 0);
    for (const want of wants) want.weight *= Math.min(1, ALL_WANTS / sum);
    this.hasWants = wants.length > 0;
  }

  private adopt({ condition, weight }: Want): boolean {
    const { variables, places } = this.model;
    const variable = variables.all[condition.index] as Variable;
    const { wants, goals } = this.of(condition.index);
    const isAlike = ({ condition: other }: Want): boolean =>
      directionOfCondition(other) === directionOfCondition(condition) &&
      (other.allowed
        ? [...other.allowed].join() === [...(condition.allowed ?? [])].join()
        : other.min >= condition.min);
    if (weight < LEAST_WANT || goals.length > 0 || wants.length > 2 || wants.some(isAlike)) return false;
    if (!this.isWorthWanting(variable, condition)) return false;
    wants.push({ condition, weight: places.isWhereabouts(variable) ? weight / 4 : weight });
    return true;
  }

  /** Many conditions merely held by chance. Those on what the player can neither steer nor lose are left out. */
  private isWorthWanting(variable: Variable, condition: Constraint): boolean {
    const { leaf, field, isView, isIgnored, initial, index } = variable;
    const isRandom = field.rightWay < field.predictions * 0.7;
    if (isIgnored || isView || isRandom || leaf?.key === 'length' || this.model.places.axes.includes(variable))
      return false;
    if (this.worn.has(field)) return condition.min <= 0 && !isMetBy(condition, initial);
    const isDetail = leaf?.isListed && leaf.type !== 'count' && field.variables.length > 1;
    return this.of(index).spenders > 0 || !(isDetail || isMetBy(condition, initial));
  }

  private directionOf(variable: Variable, { goals, wants }: VariableRole): number {
    const { field, initial, rises, falls } = variable;
    const [first] = [...goals, ...wants.map(({ condition }) => condition)];
    if (goals.length === 2 && first?.max === initial) return -1;
    if (this.worn.has(field) && goals.length === 0) return -1;
    const isStock = field.variables.some(({ index }) => this.of(index).spenders > 0);
    if (this.vitals.has(variable)) return 1;
    return (first && directionOfCondition(first)) || Number(isStock || (this.isBesideGoal(variable) && rises >= falls));
  }

  /** A quest's counter lies beside its status. */
  private isBesideGoal({ leaf }: Variable): boolean {
    return leaf?.parent?.parent !== undefined && this.goal.holders.has(leaf.parent);
  }

  private bearingOf(variable: Variable, { wants }: VariableRole): number {
    const named = 1 + 1.5 * this.interest.inVariable(variable);
    if (this.goal.read.has(variable)) return 3 * named;
    if (this.isBesideGoal(variable) && variable.leaf?.type !== 'count') return 2.5 * named;
    return (wants.length > 0 || this.worn.has(variable.field) ? 1.6 : 1) * named;
  }

  /** Less than 1 for what changes often, by chance, or only because something else did. */
  private plainnessOf(variable: Variable, { direction }: VariableRole): number {
    const { leaf, field, isView, isSymbol, index, rises, falls } = variable;
    const { places } = this.model;
    if (index === LOCATION) return places.axes.length === 0 ? 1e-6 : places.approaches.size > 0 ? 0.08 : 0.6;
    if (!leaf || variable === this.currency) return 1;
    const reliability = ((field.rightWay + 3) / (field.predictions + 3)) ** 2;
    const steadiness = (1 - 0.7 * field.ubiquity) * reliability * (leaf.key === 'length' ? 0.2 : 1);
    const isRead = this.goal.read.has(variable);
    if (places.isCoordinate(leaf) && !isRead) return 0.02 * steadiness;
    if (isView || (places.changesInPassing(field) && !isRead && !this.worn.has(field))) return 0.1 * steadiness;
    const isDetail = leaf.isListed && leaf.type !== 'count' && !isSymbol && direction === 0 && falls < rises * 2;
    return (isDetail ? 0.3 : 1) * steadiness;
  }
}
