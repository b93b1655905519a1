import { scramble } from '../../lib/hash.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { Operator } from '../world/operator.ts';
import { distanceBetween, type PlacedThing } from '../world/places.ts';
import { keyPart } from '../world/state-graph.ts';
import { bucketOf, ENDED, LOCATION, type Values, type Variable, type VariableChange } from '../world/variables.ts';
import type { Appraiser } from './appraiser.ts';
import type { Curiosity } from './curiosity.ts';
import { Heap } from './heap.ts';
import type { CurrentLine } from './line.ts';
import { type Departure, type Prediction, Simulator } from './simulator.ts';

export interface SearchStep {
  operator: Operator;
  /** Undefined for a try whose result is not known. */
  outcome: Prediction | undefined;
}

export interface SearchPlan {
  steps: SearchStep[];
  /** What it is expected to gain for each action. */
  rate: number;
  gain: number;
  /** The cell and the action in which it ends, by which its failures are counted. */
  key: string;
  /** The hashes of the facts that it is meant to gain. */
  facts: number[];
  /** The thing that it was drawn to. */
  beacon: string | undefined;
}

export interface LookaheadInput<State> {
  model: LearntModel<State>;
  appraiser: Appraiser<State>;
  curiosity: Curiosity<State>;
  line: CurrentLine<State>;
  /** The nearness at which the goal is met. */
  fullNearness: number;
  /** Added to the cost of a plan's first action. */
  reluctance(operator: Operator): number;
  failures: ReadonlyMap<string | number, number>;
}

/** One value of one variable, as a search sees it. */
interface RatedValue {
  hash: number;
  gain: number;
  worth: number;
  nearness: number;
  isFatal: boolean;
  /** The best promise of a state that had a value like it. */
  record: { promise: number };
}

interface Node {
  parent: Node | undefined;
  operator: Operator | undefined;
  outcome: Prediction | undefined;
  values: Values | undefined;
  departures: Departure | undefined;
  hash: number;
  cost: number;
  gain: number;
  worth: number;
  nearness: number;
}

const GOAL_GAIN = 50;
const NEW_STATE_GAIN = 0.04;
const PULL = 0.12;
const NEARER_GAIN = 4;
const LONGEST_PLAN = 90;
const NOT_NOVEL = 1000;

/**
 * Searches the world model for the plan with the most gain for its cost. It is a best-first width search: a state comes
 * first if one of its facts has not been met in a state that promised as much.
 */
export class Lookahead<State> {
  expansions = 0;
  private readonly outlook: LookaheadInput<State>;
  private readonly simulator: Simulator<State>;
  private readonly start: Values;
  private readonly operators: readonly Operator[];
  private readonly bits: Int32Array;
  private readonly facts: Map<number, RatedValue>[] = [];
  private readonly records: Map<number, RatedValue['record']>[] = [];
  private readonly costs = new Map<number, number>();
  private readonly queues = [new Heap<Node>(), new Heap<Node>()] as const;
  private readonly lineNearness: number;
  private readonly root: Node;
  private readonly landmarkCells = new Map<number, string>();
  private readonly landmarkNames: Set<string | undefined>;
  private readonly beacon: PlacedThing | undefined;
  private best: { node: Node; last: Operator | undefined; rate: number; gain: number; key: string } | undefined;

  constructor(outlook: LookaheadInput<State>, operators: readonly Operator[]) {
    const { model, appraiser, curiosity } = outlook;
    this.outlook = outlook;
    this.simulator = new Simulator(model);
    this.start = model.variables.pad(model.current);
    this.operators = operators;
    this.lineNearness = outlook.line.nearness();
    curiosity.prepare();
    this.bits = new Int32Array(curiosity.telling.length);
    const zone = model.places.zoneOf(this.start);
    for (const landmark of this.simulator.landmarksAt(this.start))
      this.landmarkCells.set(model.places.cellAt(zone, landmark.at, [landmark]), landmark.name);
    this.beacon = this.findBeacon();
    this.landmarkNames = new Set(model.places.isContinuous ? this.landmarkCells.values() : []);
    const nearness = appraiser.total(this.start, (variable, value) => appraiser.nearness(variable, value));
    const blank = {
      parent: undefined,
      operator: undefined,
      outcome: undefined,
      hash: model.graph.keyOf(model.current),
      cost: 0,
      gain: 0,
      worth: 0,
    };
    this.root = { ...blank, values: this.start, departures: this.simulator.departures, nearness };
  }

  /** It stops early once it has a plan that a longer search is unlikely to beat. */
  search(mostExpansions: number): SearchPlan | undefined {
    this.costs.set(this.root.hash, 0);
    this.expand(this.root, this.start);
    for (let turn = 0; this.expansions < mostExpansions; turn++) {
      const node = this.queues[turn % 2]?.pop() ?? this.queues[1 - (turn % 2)]?.pop();
      if (!node) break;
      if (node.values || node.cost > (this.costs.get(node.hash) as number)) continue;
      this.expand(node, this.valuesOf(node));
      const { gain = 0, rate = 0 } = this.best ?? {};
      if (this.expansions * rate * rate > (gain > GOAL_GAIN / 4 ? 400 : 1.5)) break;
    }
    if (!this.best) return undefined;
    const { node, last, ...rest } = this.best;
    const steps: SearchStep[] = last ? [{ operator: last, outcome: undefined }] : [];
    for (let at = node; at.parent; at = at.parent)
      steps.unshift({ operator: at.operator as Operator, outcome: at.outcome });
    const values = node.values ?? this.valuesOf(node);
    const gained = this.outlook.model.variables.active.filter(
      (variable) => this.factOf(variable, values[variable.index] as number).gain > 0,
    );
    const facts = gained.map((variable) =>
      factKey(variable.index, bucketOf(variable, values[variable.index] as number)),
    );
    return { steps, facts, beacon: this.beacon?.name, ...rest };
  }

  /** The nearest thing that this line has not been to, to which every stride is a small gain. */
  private findBeacon(): PlacedThing | undefined {
    const { model, failures } = this.outlook;
    const { places } = model;
    if (places.approaches.size > 0) return undefined;
    const [zone, position] = [places.zoneOf(this.start), places.positionOf(this.start)];
    const rated = this.simulator.landmarksAt(this.start).flatMap((landmark) => {
      const cell = places.cellAt(zone, landmark.at, [landmark]);
      const isDue = !this.simulator.hasVisited(cell) || model.tried.some(({ target }) => target === landmark.name);
      const effort =
        (distanceBetween(position, landmark.at) + places.stride) * (1 + (failures.get(landmark.name) ?? 0));
      return isDue && cell !== this.start[LOCATION] ? [{ landmark, effort }] : [];
    });
    return rated.sort((a, b) => a.effort - b.effort)[0]?.landmark;
  }

  private pullOf(variable: Variable, value: number): number {
    const { model, failures } = this.outlook;
    const aim = this.beacon?.at[model.places.axes.indexOf(variable)];
    if (aim === undefined) return 0;
    const nearer = Math.abs((this.start[variable.index] as number) - aim) - Math.abs(value - aim);
    return (PULL * nearer) / model.places.stride / (1 + (failures.get(this.beacon?.name ?? '') ?? 0)) ** 2;
  }

  private valuesOf(node: Node): Values {
    const { places } = this.outlook.model;
    const before = node.parent?.values as Values;
    const values = before.slice();
    for (const [{ index }, value] of node.outcome?.changes ?? []) values[index] = value;
    if (places.isTravel({ before, after: values }))
      node.departures = { zone: places.zoneOf(before), values: before, earlier: node.departures };
    node.values = values;
    return values;
  }

  private expand(node: Node, values: Values): void {
    const { model, curiosity, reluctance, line } = this.outlook;
    const { inquisitiveness } = line.mood;
    this.expansions++;
    curiosity.bitsOf(values, this.bits);
    const cell = values[LOCATION] as number;
    const landmark = this.landmarkCells.get(cell);
    const known = model.graph.nodes.get(node.hash);
    const menu = this.simulator.menuAt(cell);
    const isPlace = model.places.axes.length === 0 ? model.places.zone !== undefined : landmark !== undefined;
    if (isPlace && node.parent && node.parent.values?.[LOCATION] !== cell)
      this.consider(node, undefined, cell, node.cost, inquisitiveness * curiosity.worthOfVisit(values, this.bits));
    for (const operator of this.operators) {
      let cost = node.cost;
      if (node === this.root) cost += model.current.menu.has(operator) ? reluctance(operator) : Infinity;
      else if (known) cost += known.sample.menu.has(operator) ? 0 : Infinity;
      else cost += this.simulator.waitFor(operator, values, menu?.has(operator) ?? false);
      if (cost === Infinity) continue;
      const isAtTarget =
        this.landmarkNames.has(operator.target) && !model.places.approaches.has(operator.verb)
          ? landmark === operator.target
          : undefined;
      const edge = known?.edges.get(operator);
      if (edge?.result && (edge.uses > 1 || !edge.result.step.rejected || edge.to === node.hash)) {
        const changes = edge.result.changes.filter(([{ isIgnored, index }]) => !isIgnored && index !== LOCATION);
        const to = edge.result.values[LOCATION] as number;
        if (to !== cell) changes.push([model.variables.all[LOCATION] as Variable, to]);
        if (changes.length > 0 || edge.uses > 2 || edge.result.step.rejected || operator.doubt < 0.3) {
          this.add(node, values, operator, { changes, cost: 1, awaits: undefined }, cost + 1);
          continue;
        }
      }
      const unknown =
        known && !edge
          ? NEW_STATE_GAIN *
            this.outlook.line.mood.inquisitiveness *
            operator.doubt *
            (operator.works.chance > 0 ? 1 : 0.1)
          : 0;
      const toLearn = Math.max(
        unknown,
        inquisitiveness * curiosity.worthOfTry(operator, values, this.bits, isAtTarget),
      );
      let isFatal = false;
      for (const outcome of this.simulator.outcomes(operator, values, node.departures))
        isFatal = (!this.add(node, values, operator, outcome, cost + outcome.cost) && !outcome.awaits) || isFatal;
      if (toLearn > 0) this.consider(node, operator, cell, cost + 1, toLearn * (isFatal ? 0.1 : 1));
    }
  }

  /** False if the outcome ends play short of the goal. */
  private add(parent: Node, values: Values, operator: Operator, outcome: Prediction, cost: number): boolean {
    let { hash, gain, worth, nearness } = parent;
    let isFatal = false;
    let cell = values[LOCATION] as number;
    for (const [variable, value] of outcome.changes) {
      const [was, now] = [this.factOf(variable, values[variable.index] as number), this.factOf(variable, value)];
      hash = (hash + now.hash - was.hash) | 0;
      gain += now.gain - was.gain;
      worth += now.worth - was.worth;
      nearness += now.nearness - was.nearness;
      isFatal ||= now.isFatal;
      if (variable.index === LOCATION) cell = value;
    }
    const isGoal = nearness > this.outlook.fullNearness - 1e-6;
    if (isFatal && !isGoal) return false;
    if (cost >= (this.costs.get(hash) ?? Infinity) || cost - parent.cost > LONGEST_PLAN) return true;
    this.costs.set(hash, cost);
    const { departures } = parent;
    const node: Node = { parent, operator, outcome, values: undefined, departures, hash, cost, gain, worth, nearness };
    this.consider(
      node,
      undefined,
      cell,
      cost,
      isGoal
        ? GOAL_GAIN
        : this.outlook.model.graph.nodes.has(hash)
          ? 0
          : NEW_STATE_GAIN * this.outlook.line.mood.inquisitiveness,
    );
    const promise = worth + gain;
    const penalty = this.isNovel(outcome.changes, promise) ? 0 : NOT_NOVEL;
    this.queues[0].push(node, cost + (penalty && 4));
    this.queues[1].push(node, cost * 0.02 - promise + penalty);
    return true;
  }

  private isNovel(changes: readonly VariableChange[], promise: number): boolean {
    let isNovel = false;
    for (const [variable, value] of changes) {
      const { record } = this.factOf(variable, value);
      if (promise <= record.promise + 0.01) continue;
      record.promise = promise;
      isNovel = true;
    }
    return isNovel;
  }

  private consider(node: Node, last: Operator | undefined, cell: number, cost: number, extra: number): void {
    const { line, failures } = this.outlook;
    const gain = node.gain + extra + NEARER_GAIN * Math.max(0, node.nearness - this.lineNearness);
    const most = (gain * Math.exp(Math.min(1, node.worth))) / (cost + line.mood.overhead);
    if (most <= (this.best?.rate ?? 1e-9)) return;
    const key = `${cell} ${(last ?? node.operator)?.label}`;
    const rate = most / (1 + (failures.get(key) ?? 0)) ** 2;
    if (rate > (this.best?.rate ?? 1e-9)) this.best = { node, last, rate, gain, key };
  }

  private factOf(variable: Variable, value: number): RatedValue {
    const { index } = variable;
    this.facts[index] ??= new Map();
    const known = this.facts[index].get(value);
    if (known) return known;
    const { appraiser, line, failures } = this.outlook;
    const { inquisitiveness } = line.mood;
    const from = this.start[index] as number;
    const landmark =
      index === LOCATION && this.landmarkCells.has(value) ? 3 / appraiser.roles.of(LOCATION).importance : 1;
    const novelty = variable.seen.has(bucketOf(variable, value))
      ? 0
      : inquisitiveness * landmark * appraiser.noveltyOf(variable, value);
    const bucket = bucketOf(variable, value);
    this.records[index] ??= new Map();
    const record = this.records[index].get(bucket) ?? { promise: value === from ? 0 : -Infinity };
    this.records[index].set(bucket, record);
    const fact = {
      hash: variable.isIgnored ? 0 : keyPart(variable, value),
      gain:
        value === from
          ? 0
          : this.pullOf(variable, value) +
            Math.max(novelty, appraiser.regainOf(variable, value, from, line.bitsOf(variable))) /
              (1 + (failures.get(factKey(index, bucket)) ?? 0)) ** 2,
      worth: appraiser.worthOf(variable, value),
      nearness: appraiser.nearness(variable, value),
      isFatal: index === ENDED ? value === 1 : value <= 0 && appraiser.roles.vitals.has(variable),
      record,
    };
    this.facts[index].set(value, fact);
    return fact;
  }
}

function factKey(index: number, value: number): number {
  return scramble(Math.imul(index + 1, 0x9e3779b1) + (Math.round(value * 64) % 2 ** 31));
}
