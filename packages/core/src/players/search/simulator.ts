import { meetsAll } from '../world/conditions.ts';
import { type Effect, resultOf } from '../world/effects.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { Operator } from '../world/operator.ts';
import { distanceBetween, type PlacedThing } from '../world/places.ts';
import type { StepSample } from '../world/sample.ts';
import type { KnownMove } from '../world/state-graph.ts';
import { LOCATION, type Values, type Variable, type VariableChange } from '../world/variables.ts';

/** The values with which zones were left, the latest first. */
export interface Departure {
  zone: number;
  values: Values;
  earlier: Departure | undefined;
}

export interface Prediction {
  changes: VariableChange[];
  /** The actions that it is expected to take. */
  cost: number;
  /** For an outcome that takes several tries: the variable whose change shows that it has come. */
  awaits: Variable | undefined;
}

const LEAST_CHANCE = 0.04;
const MOST_RARE = 3;

/** Plays actions on the world model. A chance is taken to come true, at the cost of the tries that it takes. */
export class Simulator<State> {
  readonly departures: Departure | undefined;
  private readonly model: LearntModel<State>;
  private readonly views: Variable[];
  /** By zone, the things there as they were last seen. */
  private readonly landmarks = new Map<number, PlacedThing[]>();
  /** By cell, this line's last visit. */
  private readonly visits = new Map<number, StepSample<State>>();
  private readonly cell: Variable;

  constructor(model: LearntModel<State>) {
    const { places, variables, current } = model;
    this.model = model;
    this.cell = variables.all[LOCATION] as Variable;
    this.views = variables.active.filter(({ isView }) => isView);
    const left = new Map<number, StepSample<State>>();
    for (let sample: StepSample<State> | undefined = current; sample; sample = sample.parent) {
      if (!left.has(places.zoneOf(sample.values))) left.set(places.zoneOf(sample.values), sample);
      if (!this.visits.has(sample.values[LOCATION] as number))
        this.visits.set(sample.values[LOCATION] as number, sample);
    }
    for (const [zone, sample] of left) {
      this.departures = { zone, values: variables.pad(sample), earlier: this.departures };
      this.landmarks.set(
        zone,
        places.landmarks(sample === current && !places.isContinuous ? model.flat.things : sample.things),
      );
    }
  }

  hasVisited(cell: number): boolean {
    return this.visits.has(cell);
  }

  /** The actions that it may take until an action is on offer. Where no rule explains that, the place is remembered. */
  waitFor(operator: Operator, values: Values): number {
    const { offered, uses } = operator;
    const isRuled = uses > 0 && meetsAll(offered.conditions, values);
    if (uses > 0 && offered.chance > 0.85) return isRuled ? 0 : Infinity;
    const cell = values[LOCATION] as number;
    if ((this.visits.get(cell) ?? this.model.firstVisits.get(cell))?.menu.has(operator)) return 0.5;
    return isRuled && offered.conditions.every(({ index }) => index !== LOCATION) ? 2 / offered.chance : Infinity;
  }

  /** What an action did in this very state, unless it did nothing and may only need more tries. */
  remembered({ doubt }: Operator, cell: number, move: KnownMove | undefined): Prediction | undefined {
    if (!move?.result) return undefined;
    const { changes: all, values, step } = move.result;
    const changes = all.filter(([{ isIgnored, index }]) => !isIgnored && index !== LOCATION);
    if (values[LOCATION] !== cell) changes.push([this.cell, values[LOCATION] as number]);
    const isSettled = changes.length > 0 || move.uses > 2 || step.rejected || doubt < 0.3;
    return isSettled ? { changes, cost: 1, awaits: undefined } : undefined;
  }

  landmarksAt(values: Values): PlacedThing[] {
    return this.landmarks.get(this.model.places.zoneOf(values)) ?? [];
  }

  outcomes(operator: Operator, values: Values, departures: Departure | undefined): Prediction[] {
    const { works, verb } = operator;
    if (this.model.places.approaches.has(verb)) {
      const walk = this.approach(operator, values);
      if (walk) return walk.changes.length > 0 ? [walk] : [];
    }
    const cell = values[LOCATION] as number;
    if (this.model.places.axes.length > 0 && operator.obstacles.has(cell) && !operator.workedIn.has(cell)) return [];
    if (works.chance < LEAST_CHANCE || !operator.canAfford(values) || !meetsAll(works.conditions, values)) return [];
    const changes: VariableChange[] = [];
    const rare: Effect[] = [];
    operator.predict(values, (variable, value) => changes.push([variable, value]), rare);
    const cost = 1 / works.chance;
    const outcomes: Prediction[] = [{ changes, cost, awaits: undefined }];
    const examples = new Set<unknown>();
    for (const effect of rare) {
      if (effect.chance < LEAST_CHANCE || examples.has(effect.example) || examples.size >= MOST_RARE) continue;
      examples.add(effect.example);
      const together = rare.filter(({ example }) => example === effect.example);
      const own = together.map(
        (each): VariableChange => [each.variable, resultOf(each, values[each.variable.index] as number, values)],
      );
      const others = changes.filter(([variable]) => !together.some((each) => each.variable === variable));
      outcomes.push({ changes: [...others, ...own], cost: cost / effect.chance, awaits: effect.variable });
    }
    for (const outcome of outcomes) this.locate(outcome.changes, values, departures);
    return outcomes;
  }

  private approach({ target }: Operator, values: Values): Prediction | undefined {
    const { places } = this.model;
    const position = places.positionOf(values);
    const landmarks = this.landmarksAt(values);
    const gap = ({ at }: PlacedThing): number => distanceBetween(position, at);
    const [goal] = landmarks.filter(({ name }) => name === target).sort((a, b) => gap(a) - gap(b));
    if (!goal) return undefined;
    const cell = places.cellAt(places.zoneOf(values), goal.at, [goal]);
    const changes = places.axes.map((axis, at): VariableChange => [axis, goal.at[at] as number]);
    const cost = Math.max(1, gap(goal) / places.stride);
    return { changes: cell === values[LOCATION] ? [] : [...changes, [this.cell, cell]], cost, awaits: this.cell };
  }

  /** Adds what follows from a move: the cell, and the view of another zone. */
  private locate(changes: VariableChange[], values: Values, departures: Departure | undefined): void {
    const { places, firstViews } = this.model;
    const after = (variable: Variable): number =>
      changes.find(([changed]) => changed === variable)?.[1] ?? (values[variable.index] as number);
    if (!changes.some(([variable]) => variable === places.zone || places.axes.includes(variable))) return;
    const zone = places.zone ? after(places.zone) : 0;
    const named = places.isContinuous ? (this.landmarks.get(zone) ?? []) : [];
    const cell = places.cellAt(zone, places.axes.map(after), named);
    if (cell !== values[LOCATION]) changes.push([this.cell, cell]);
    if (zone === places.zoneOf(values)) return;
    let departure = departures;
    while (departure && departure.zone !== zone) departure = departure.earlier;
    const view = departure?.values ?? firstViews.get(zone);
    if (!view) return;
    for (let at = changes.length - 1; at >= 0; at--) if (changes[at]?.[0].isView) changes.splice(at, 1);
    for (const variable of this.views) {
      const value = view[variable.index] ?? variable.initial;
      if (value !== values[variable.index]) changes.push([variable, value]);
    }
  }
}
