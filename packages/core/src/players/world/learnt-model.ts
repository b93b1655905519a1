import type { Action, Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { pathMatcher } from '../../lib/paths.ts';
import type { Session } from '../../session/session.ts';
import { meetsAll } from './conditions.ts';
import { type LabelledAction, Labeller } from './labels.ts';
import { type FlatState, Flattener } from './leaves.ts';
import { bitsTried, Operator } from './operator.ts';
import { distanceBetween, Places } from './places.ts';
import type { StepSample } from './sample.ts';
import { StateGraph } from './state-graph.ts';
import {
  bitOf,
  ENDED,
  LOCATION,
  PROGRESS,
  stemsIn,
  type Values,
  type Variable,
  type VariableChange,
  Variables,
} from './variables.ts';

/** What a step showed for the first time. */
export interface News {
  facts: VariableChange[];
  /** Actions that had never been on offer, each counting for less the more its verb has. */
  offers: number;
  /** The action had never done anything before. */
  isFirstEffect: boolean;
}

const MOST_OFFERS = 400;
const MOST_OPERATORS = 3000;
const LONGEST_EXCUSE = 120;

/** Learns from steps which action changes what, and under which conditions. */
export class LearntModel<State> {
  readonly variables = new Variables();
  readonly places = new Places();
  readonly graph = new StateGraph<State>(this.variables);
  readonly flattener: Flattener;
  readonly operators = new Map<string, Operator>();
  /** The operators that have been tried. */
  readonly tried: Operator[] = [];
  readonly samples: StepSample<State>[] = [];
  /** By zone, the values with which it was first seen. */
  readonly firstViews = new Map<number, Values>();
  /** By cell, the visit with the fewest steps before it. */
  readonly firstVisits = new Map<number, StepSample<State>>();
  /** By cell, the values with which it has been visited. */
  readonly visits = new Map<number, { triedWith: number[] }>();
  /** Variables that are kept, whatever they look like. */
  readonly needed = new Set<Variable>();
  current: StepSample<State>;
  flat: FlatState;

  private readonly session: Session<State>;
  private readonly labeller = new Labeller();
  private readonly byStep = new WeakMap<Step<State>, StepSample<State>>();
  private readonly targets = new Set<string>();
  private readonly progress: (step: Step<State>) => number;
  private readonly labelsByVerb = new Map<string, number>();
  private newOffers = 0;
  private reviewAt = 3;

  constructor(session: Session<State>, start: Step<State>, progress: (step: Step<State>) => number) {
    this.session = session;
    this.progress = progress;
    this.flattener = new Flattener(session.perception.hidden);
    this.flat = this.flattener.flatten(start.state as Json);
    this.current = this.sampleOf(start, undefined, new Float64Array(0), []);
    for (const operator of this.current.menu.keys()) operator.noteMenu(this.current, true);
    this.variables.see(this.variables.all[LOCATION] as Variable, this.current.values[LOCATION] as number, 0);
  }

  /** Goes to a step without learning how it came about. `like` is the sample that it is meant to repeat. */
  jumpTo(step: Step<State>, like = this.byStep.get(step)): void {
    const flat = this.flattener.flatten(step.state as Json);
    const changes = this.variables.changesBetween(this.flat, flat);
    this.flat = flat;
    this.current = this.sampleOf(step, undefined, this.current.values, changes);
    const { parent, changes: earlier = [], operator, target } = like ?? this.graph.nodeOf(this.current).sample;
    Object.assign(this.current, { parent, changes: parent ? earlier : [], operator, target });
  }

  sampleAt(step: Step<State>): StepSample<State> | undefined {
    return this.byStep.get(step);
  }

  /** What an action amounts to in the current state. */
  operatorOf(action: Action): Operator {
    for (const [operator, offered] of this.current.menu) if (offered === action) return operator;
    const offer = this.labeller.offer(action, this.flat);
    return this.operators.get(offer.label) ?? this.operatorFor(offer);
  }

  learn(step: Step<State>, operator: Operator): News {
    const { variables, current: parent } = this;
    const { target } = this.labeller.offer(step.action, this.flat);
    const flat = this.flattener.flatten(step.state as Json);
    const changes = variables.changesBetween(this.flat, flat);
    this.newOffers = 0;
    this.flat = flat;
    parent.values = variables.padded(parent.values);
    const sample = this.sampleOf(step, parent, parent.values, changes);
    for (const index of [LOCATION, ENDED, PROGRESS])
      if (sample.values[index] !== parent.values[index])
        changes.push([variables.all[index] as Variable, sample.values[index] as number]);
    Object.assign(sample, { operator, target });
    this.samples.push(sample);
    this.current = sample;

    const own = changes.filter(([{ isIgnored }]) => !isIgnored);
    const isFirstEffect = operator.works.chance === 0 && !step.rejected && own.length > 0;
    if (operator.uses === 0) this.tried.push(operator);
    if (step.rejected || own.length === 0) operator.excuse = new Set(stemsIn(step.text.slice(0, LONGEST_EXCUSE)));
    const cell = parent.values[LOCATION] as number;
    const obstacle = operator.obstacles.get(cell) ?? { excuse: '', triedWith: [] };
    if (step.rejected || own.length === 0)
      operator.obstacles.set(cell, Object.assign(obstacle, { excuse: [...operator.excuse].join(' ') }));
    else {
      operator.obstacles.delete(cell);
      operator.workedIn.add(cell);
    }
    for (const variable of variables.active) {
      const bit = bitOf(variable, parent.values[variable.index] as number);
      for (const record of [operator, obstacle]) record.triedWith[variable.index] = bitsTried(record, variable) | bit;
    }
    const isSurprise = this.isSurprise(operator, parent.values, sample.values, own);
    if (!this.graph.nodeOf(parent).edges.has(operator)) operator.doubt += (Number(isSurprise) - operator.doubt) / 6;
    operator.noteTry(parent, sample, step.rejected, isSurprise);
    if (!step.rejected) variables.learn(operator.verb, parent.values, changes);
    if (sample.menu.size > 0) for (const each of this.tried) if (!sample.menu.has(each)) each.noteMenu(sample, false);
    for (const each of sample.menu.keys()) each.noteMenu(sample, true);
    if (operator.uses === 1) this.recallMenus(operator);
    const facts = changes.filter(([variable, value]) => variables.see(variable, value, step.number));
    this.graph.add(sample);
    if (this.samples.length >= this.reviewAt) this.review();
    return { facts, offers: this.newOffers, isFirstEffect };
  }

  /** Brings the operators up to date, before planning. */
  refit(): void {
    for (const operator of this.tried) operator.refit(this.variables, this.places);
    this.current.values = this.variables.padded(this.current.values);
  }

  private isSurprise(operator: Operator, before: Values, after: Values, changes: VariableChange[]): boolean {
    const isTravel = this.places.isTravel({ before, after });
    const counts = ({ index, isView }: Variable): boolean => index !== LOCATION && !(isView && isTravel);
    let unexplained = changes.filter(([variable]) => counts(variable)).length;
    if (operator.works.chance <= 0.5 || !meetsAll(operator.works.conditions, before)) return unexplained > 0;
    let isWrong = false;
    operator.predict(before, (variable, value) => {
      if (!counts(variable)) return;
      unexplained--;
      const [was, now] = [before[variable.index] as number, after[variable.index] as number];
      const { field, isSymbol } = variable;
      field.predictions++;
      field.exact += Number(now === value);
      field.rightWay += Number(isSymbol ? now === value : Math.sign(now - was) === Math.sign(value - was));
      isWrong ||= now !== value;
    });
    return isWrong || unexplained !== 0;
  }

  /** Menus that lacked an action are noted only once it has been tried, so it starts with some earlier ones. */
  private recallMenus(operator: Operator): void {
    const stride = Math.ceil(this.samples.length / 20);
    for (let index = this.samples.length - 1; index >= 0; index -= stride) {
      const sample = this.samples[index] as StepSample<State>;
      this.variables.pad(sample);
      if (sample.menu.size > 0 && !sample.menu.has(operator)) operator.noteMenu(sample, false);
    }
  }

  private review(): void {
    const { variables, places, samples, session } = this;
    this.reviewAt = samples.length + Math.max(3, samples.length / 4);
    const { perception } = session;
    const isDeclared = pathMatcher(session.game.profile?.noise ?? []);
    const ignored = variables.all.length - variables.active.length;
    variables.review(this.targets, (variable) => {
      if (this.needed.has(variable) || !session.settings.agent.perception) return false;
      const { ubiquity, rightWay, predictions } = variable.field;
      // It changes whatever is done, and nothing tells which way.
      if (ubiquity > 0.8 && predictions > 10 && rightWay < predictions * 0.65 && variable.leaf?.type === 'number')
        return true;
      const field = (variable.leaf?.field ?? '').replace(/\[\d+\]/g, '[]');
      return (
        isDeclared(field) ||
        (ubiquity > 0.7 && (variable.leaf?.isListed || variable.falls === 0) && perception.noise.covers(field)) ||
        undefined
      );
    });
    const hasMoved = places.review(samples, variables.active, perception.body(this.current.step));
    if (hasMoved) {
      const cell = variables.all[LOCATION] as Variable;
      cell.seen.clear();
      cell.field.facts = 0;
      this.firstViews.clear();
      this.firstVisits.clear();
      this.visits.clear();
      for (const sample of samples.flatMap((each) => [each.parent as StepSample<State>, each])) {
        sample.values[LOCATION] = places.cellOf(sample);
        variables.see(cell, sample.values[LOCATION] as number, sample.step.number);
        this.noteVisit(sample);
      }
    }
    if (ignored !== variables.all.length - variables.active.length) {
      this.graph.nodes.clear();
      for (const sample of samples) this.graph.add(sample);
    }
    if (hasMoved || ignored !== variables.all.length - variables.active.length)
      for (const operator of this.operators.values()) operator.invalidate();
  }

  private sampleOf(
    step: Step<State>,
    parent: StepSample<State> | undefined,
    before: Values,
    changes: VariableChange[],
  ): StepSample<State> {
    const values = this.variables.padded(before).slice();
    for (const [{ index }, value] of changes) values[index] = value;
    const menu = this.menuOf(step, values);
    const things = this.flat.things.filter(({ name }) => this.targets.has(name));
    const sample = { step, parent, operator: undefined, target: undefined, values, changes, menu, things };
    values[LOCATION] = this.places.cellOf(sample);
    values[ENDED] = Number(menu.size === 0);
    values[PROGRESS] = this.progress(step);
    this.noteVisit(sample);
    this.byStep.set(step, sample);
    return sample;
  }

  private noteVisit(sample: StepSample<State>): void {
    const { values, step, menu } = sample;
    const visit = this.visits.get(values[LOCATION] as number) ?? { triedWith: [] };
    this.visits.set(values[LOCATION] as number, visit);
    const isFirst = visit.triedWith.length === 0;
    for (const variable of this.variables.active)
      visit.triedWith[variable.index] =
        (isFirst ? 0 : bitsTried(visit, variable)) | bitOf(variable, values[variable.index] ?? variable.initial);
    const first = this.firstVisits.get(values[LOCATION] as number);
    if (menu.size > 0 && step.number < (first?.step.number ?? Infinity))
      this.firstVisits.set(values[LOCATION] as number, sample);
    const zone = this.places.zoneOf(values);
    if (!this.firstViews.has(zone)) this.firstViews.set(zone, values);
  }

  private menuOf(step: Step<State>, values: Values): Map<Operator, Action> {
    const { places } = this;
    const offered = this.session.offered(step);
    const stride = Math.ceil(offered.length / MOST_OFFERS);
    const sampled = stride > 1 ? offered.filter((_, index) => (index + step.number) % stride === 0) : offered;
    const position = places.positionOf(values);
    const menu = new Map<Operator, Action>();
    const gaps = new Map<Operator, number>();
    for (const offer of this.labeller.offers(sampled, this.flat)) {
      if (this.operators.size >= MOST_OPERATORS && menu.size > 0 && !this.operators.has(offer.label)) continue;
      const operator = this.operators.get(offer.label) ?? this.operatorFor(offer);
      const at = offer.target && places.coordinatesOf(offer.target.record);
      const gap = at ? distanceBetween(position, at) : Number.MAX_VALUE;
      if (gap >= (gaps.get(operator) ?? Infinity)) continue;
      gaps.set(operator, gap);
      menu.set(operator, offer.action);
    }
    return menu;
  }

  private operatorFor({ label, verb, target }: LabelledAction): Operator {
    const operator = new Operator(label, verb);
    operator.target = target?.name;
    this.labelsByVerb.set(verb, (this.labelsByVerb.get(verb) ?? 0) + 1);
    this.newOffers += 1 / (this.labelsByVerb.get(verb) as number);
    if (target) this.targets.add(target.name);
    this.operators.set(label, operator);
    return operator;
  }
}
