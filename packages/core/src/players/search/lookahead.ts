import type { Operator } from '../world/operator.ts';
import type { KnownState } from '../world/state-graph.ts';
import { LOCATION, type Values, type VariableChange } from '../world/variables.ts';
import type { Curiosity } from './curiosity.ts';
import { Heap } from './heap.ts';
import { type RatingInput, Ratings } from './ratings.ts';
import { type Departure, type Prediction, Simulator } from './simulator.ts';

export interface SearchStep {
  operator: Operator;
  /** Undefined for a try whose result is not known. */
  outcome: Prediction | undefined;
}

export interface SearchPlan {
  steps: SearchStep[];
  gain: number;
  /** The gain for each action. */
  rate: number;
  /** These name it, for when it fails: its last cell and action, the facts that it is to gain, and what drew it. */
  key: string;
  facts: string[];
  beacon: string | undefined;
}

export interface LookaheadInput<State> extends RatingInput<State> {
  curiosity: Curiosity<State>;
  operators: readonly Operator[];
  /** The nearness at which the goal is met. */
  fullNearness: number;
  /** Added to the cost of a plan's first action. */
  reluctance(operator: Operator): number;
}

/** An imagined state. Its gain and worth are counted from the current one. */
interface Node {
  parent?: Node;
  step?: SearchStep;
  /** Worked out only when it is expanded. */
  values?: Values;
  departures: Departure | undefined;
  cell: number;
  hash: number;
  cost: number;
  gain: number;
  worth: number;
  nearness: number;
}

const GOAL_GAIN = 50;
const NEARER_GAIN = 4;
const NEW_STATE_GAIN = 0.04;
const COSTLIEST_STEP = 90;
const NOT_NOVEL = 1000;

/**
 * Searches the learnt model for the plan with the most gain for its cost. It is a best-first width search: a state
 * comes first if one of its facts has not been met in a state that promised as much.
 */
export class Lookahead<State> {
  expansions = 0;
  private readonly input: LookaheadInput<State>;
  private readonly simulator: Simulator<State>;
  private readonly ratings: Ratings<State>;
  private readonly root: Node;
  private readonly lineNearness: number;
  /** The things that an action must be done beside. */
  private readonly placedTargets: Set<string | undefined>;
  private readonly bits: Int32Array;
  /** By hash, the cheapest way found. */
  private readonly costs = new Map<number, number>();
  /** They take turns: one gives the cheapest state, and one the most promising. */
  private readonly queues = [new Heap<Node>(), new Heap<Node>()] as const;
  private best: { node: Node; last: Operator | undefined; rate: number; gain: number; key: string } | undefined;

  constructor(input: LookaheadInput<State>) {
    const { model, appraiser, curiosity, line } = input;
    const values = model.variables.pad(model.current);
    this.input = input;
    this.simulator = new Simulator(model);
    this.ratings = new Ratings(input, this.simulator, values);
    this.lineNearness = line.nearness();
    this.placedTargets = new Set(model.places.isContinuous ? this.ratings.landmarks.values() : []);
    curiosity.prepare();
    this.bits = new Int32Array(curiosity.telling.length);
    const nearness = appraiser.total(values, (variable, value) => appraiser.nearness(variable, value));
    const [cell, hash] = [values[LOCATION] as number, model.graph.keyOf(model.current)];
    this.root = { values, departures: this.simulator.departures, cell, hash, cost: 0, gain: 0, worth: 0, nearness };
  }

  /** It stops early once it has a plan that a longer search is unlikely to beat. */
  search(mostExpansions: number): SearchPlan | undefined {
    this.costs.set(this.root.hash, 0);
    this.expand(this.root);
    for (let turn = 0; this.expansions < mostExpansions; turn++) {
      const node = this.queues[turn % 2]?.pop() ?? this.queues[1 - (turn % 2)]?.pop();
      if (!node) break;
      if (node.values || node.cost > (this.costs.get(node.hash) as number)) continue;
      this.expand(node);
      const { gain = 0, rate = 0 } = this.best ?? {};
      if (this.expansions * rate * rate > (gain > GOAL_GAIN / 4 ? 400 : 1.5)) break;
    }
    if (!this.best) return undefined;
    const { node, last, ...figures } = this.best;
    const steps: SearchStep[] = last ? [{ operator: last, outcome: undefined }] : [];
    for (let at: Node | undefined = node; at?.step; at = at.parent) steps.unshift(at.step);
    const values = this.valuesOf(node);
    const facts = this.input.model.variables.active
      .map((variable) => this.ratings.of(variable, values[variable.index] as number))
      .flatMap(({ gain, bucket }) => (gain > 0 ? [bucket.key] : []));
    return { ...figures, steps, facts, beacon: this.ratings.beacon?.name };
  }

  private valuesOf(node: Node): Values {
    if (node.values) return node.values;
    const { places } = this.input.model;
    const before = node.parent?.values as Values;
    const values = before.slice();
    for (const [{ index }, value] of node.step?.outcome?.changes ?? []) values[index] = value;
    if (places.isTravel({ before, after: values }))
      node.departures = { zone: places.zoneOf(before), values: before, earlier: node.departures };
    node.values = values;
    return values;
  }

  private expand(node: Node): void {
    const { model, curiosity, line, operators } = this.input;
    const values = this.valuesOf(node);
    const known = model.graph.nodes.get(node.hash);
    this.expansions++;
    curiosity.bitsOf(values, this.bits);
    const isPlace = model.places.axes.length === 0 || this.ratings.landmarks.has(node.cell);
    if (isPlace && node.parent && node.parent.cell !== node.cell)
      this.consider(node, undefined, node.cost, line.mood.inquisitiveness * curiosity.worthOfVisit(values, this.bits));
    for (const operator of operators) {
      const cost = node.cost + this.waitFor(operator, node, values, known);
      if (cost === Infinity) continue;
      const remembered = this.simulator.remembered(operator, node.cell, known?.edges.get(operator));
      let isFatal = false;
      for (const outcome of remembered ? [remembered] : this.simulator.outcomes(operator, values, node.departures))
        isFatal = (!this.add(node, values, { operator, outcome }, cost + outcome.cost) && !outcome.awaits) || isFatal;
      const toLearn = remembered ? 0 : this.worthOfTry(operator, node, values, known);
      if (toLearn > 0) this.consider(node, operator, cost + 1, toLearn * (isFatal ? 0.1 : 1));
    }
  }

  /** What it costs to have an action on offer. */
  private waitFor(operator: Operator, node: Node, values: Values, known: KnownState<State> | undefined): number {
    const { model, reluctance } = this.input;
    if (node === this.root) return model.current.menu.has(operator) ? reluctance(operator) : Infinity;
    if (known) return known.sample.menu.has(operator) ? 0 : Infinity;
    return this.simulator.waitFor(operator, values);
  }

  private worthOfTry(operator: Operator, { cell }: Node, values: Values, known: KnownState<State> | undefined): number {
    const { model, curiosity, line } = this.input;
    const { target, verb, doubt, works } = operator;
    const isPlaced = this.placedTargets.has(target) && !model.places.approaches.has(verb);
    const isAtTarget = isPlaced ? this.ratings.landmarks.get(cell) === target : undefined;
    // Where predictions are poor, as in a puzzle, this makes it a search of exact states.
    const unexplored = known && !known.edges.has(operator) ? NEW_STATE_GAIN * doubt * (works.chance > 0 ? 1 : 0.1) : 0;
    return (
      line.mood.inquisitiveness * Math.max(unexplored, curiosity.worthOfTry(operator, values, this.bits, isAtTarget))
    );
  }

  /** False if the outcome ends play short of the goal. */
  private add(parent: Node, values: Values, step: SearchStep & { outcome: Prediction }, cost: number): boolean {
    const { model, line, fullNearness } = this.input;
    let { hash, gain, worth, nearness, cell } = parent;
    let isFatal = false;
    for (const [variable, value] of step.outcome.changes) {
      const was = this.ratings.of(variable, values[variable.index] as number);
      const now = this.ratings.of(variable, value);
      hash = (hash + now.hash - was.hash) | 0;
      gain += now.gain - was.gain;
      worth += now.worth - was.worth;
      nearness += now.nearness - was.nearness;
      isFatal ||= now.isFatal;
      if (variable.index === LOCATION) cell = value;
    }
    const isGoal = nearness > fullNearness - 1e-6;
    if (isFatal && !isGoal) return false;
    if (cost >= (this.costs.get(hash) ?? Infinity) || cost - parent.cost > COSTLIEST_STEP) return true;
    this.costs.set(hash, cost);
    const node = {
      parent,
      step,
      values: undefined,
      departures: parent.departures,
      cell,
      hash,
      cost,
      gain,
      worth,
      nearness,
    };
    const newness = model.graph.nodes.has(hash) ? 0 : NEW_STATE_GAIN * line.mood.inquisitiveness;
    this.consider(node, undefined, cost, isGoal ? GOAL_GAIN : newness);
    const isNovel = this.isNovel(step.outcome.changes, worth + gain);
    this.queues[0].push(node, cost + (isNovel ? 0 : 4));
    this.queues[1].push(node, cost * 0.02 - (worth + gain) + (isNovel ? 0 : NOT_NOVEL));
    return true;
  }

  private isNovel(changes: readonly VariableChange[], promise: number): boolean {
    let isNovel = false;
    for (const [variable, value] of changes) {
      const { bucket } = this.ratings.of(variable, value);
      if (promise <= bucket.promise + 0.01) continue;
      bucket.promise = promise;
      isNovel = true;
    }
    return isNovel;
  }

  /** Keeps the plan that leads to `node`, and then tries `last`, if it is the best so far. */
  private consider(node: Node, last: Operator | undefined, cost: number, extra: number): void {
    const { line, trustIn } = this.input;
    const toBeat = this.best?.rate ?? 1e-9;
    const gain = node.gain + extra + NEARER_GAIN * Math.max(0, node.nearness - this.lineNearness);
    const most = (gain * Math.exp(Math.min(1, node.worth))) / (cost + line.mood.overhead);
    if (most <= toBeat) return;
    const key = `${node.cell} ${(last ?? node.step?.operator)?.label}`;
    const rate = most * trustIn(key);
    if (rate > toBeat) this.best = { node, last, rate, gain, key };
  }
}
