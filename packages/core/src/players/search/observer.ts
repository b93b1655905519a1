import type { Action, Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { splitPath } from '../../lib/paths.ts';
import type { Session } from '../../session/session.ts';
import { distance, Geometry, type Point } from './geometry.ts';
import { type Label, Labels } from './labels.ts';
import { Lists } from './lists.ts';
import { findMapFields, findPlaceFields, type PlaceField, placeValue } from './place-fields.ts';
import type { Sample, Transition } from './sample.ts';
import { type Field, type Values, type Variable, Variables, valueIn } from './variables.ts';
import { type Option, type Place, WorldModel } from './world-model.ts';

/** A thing with coordinates, as last seen. */
export interface Sighting {
  name: string;
  area: string;
  points: Point[];
}

export const OUT_OF_SIGHT = 1000;
const MOST_OFFERS = 400;
const MOST_SIGHTINGS = 60;
const LONGEST_HISTORY = 3000;
const CLOCK_SHARE = 0.7;

/** Reads each step into samples and transitions, and keeps the world model up to date with them. */
export class Observer<State> {
  readonly variables: Variables;
  readonly geometry: Geometry;
  /** By the variable that holds the distance to it. */
  readonly sightings = new Map<Variable, Sighting>();
  /** How often the player has stood on each square. */
  readonly squares = new Map<string, number>();
  model: WorldModel;
  sample!: Sample<State>;
  place!: Place;
  /** Sets further derived variables, before a sample is taken. */
  derive: ((step: Step<State>) => void) | undefined;

  private readonly session: Session<State>;
  private readonly labels: Labels;
  private readonly lists = new Lists();
  readonly history: Transition[] = [];
  private placeFields: PlaceField[] = [];
  private nextReview = 4;
  private jumps = 0;
  private listed: { at: number; among: number; lasting: Variable[] } | undefined;
  private readonly verbsMoving = new Map<Field, Map<string, number>>();
  private readonly verbUses = new Map<string, number>();
  private clocks = new Set<Field>();
  private offered: { actions: readonly Action[]; offers: Sample['offers'] } | undefined;

  constructor(session: Session<State>) {
    const { noise, hidden } = session.perception;
    const infers = session.settings.agent.perception;
    const { lists } = this;
    this.session = session;
    this.variables = new Variables({
      get version(): number {
        return noise.version + lists.version;
      },
      // A single number that moves by itself may still be one that runs out.
      skips: (path, field, value) =>
        hidden(path) ||
        this.isInLog(field) ||
        (infers && (typeof value !== 'number' || field.includes('[]')) && this.isNoise(field)),
    });
    this.labels = new Labels(this.variables.names);
    this.geometry = new Geometry(
      (field) =>
        hidden(field) || (noise.covers(field) && !field.includes('.')) || (field.endsWith('[]') && noise.covers(field)),
      (holder, axis) => {
        const { position, paths } = session.perception.body(this.sample.step);
        return (
          position !== undefined &&
          (paths.includes(holder) || paths.includes(`${holder}${holder && '.'}${axis}`)) &&
          position.length > 1
        );
      },
    );
    this.model = this.newModel();
  }

  /** Picks up at a step that did not follow from the last: the start, a reset or a load. */
  jumpTo(step: Step<State>): void {
    this.sample = this.read(step);
    this.place = this.model.arrive(this.sample);
  }

  learn(step: Step<State>): { transition: Transition<State>; option: Option } {
    const from = this.sample;
    this.lists.learn(step);
    const label = this.labelOf(step.action, from.step, from.step.actions ?? [step.action]);
    const to = this.read(step);
    const changes = new Map<Variable, number>();
    for (const variable of this.variables.changing) {
      const change = variable.now - valueIn(from.values, variable);
      if (change !== 0 && this.matters(variable)) changes.set(variable, change);
    }
    const transition = { from, to, label, changes, rewinds: this.rewinds(to, changes) };
    this.sample = to;
    if (this.history.push(transition) > LONGEST_HISTORY) this.history.splice(0, LONGEST_HISTORY / 3);
    this.countVerb(transition);
    const found = this.geometry.learn(transition);
    if (!this.geometry.holder) this.sightings.clear();
    if (this.geometry.isGrid && this.geometry.jumped(transition) && this.jumps++ < 4) this.nextReview = 0;
    let option = this.absorb(transition);
    if (found) this.measureHistory();
    if (this.review() || found) option = this.rebuild();
    this.place = this.model.placeAt(to);
    return { transition, option };
  }

  /** Whether it moves whatever is done, as a clock or the air left does. */
  isRestless(variable: Variable): boolean {
    const { field } = variable;
    field.restless ??=
      this.clocks.has(field) ||
      this.isInLog(field.name) ||
      field.name.startsWith('$distance') ||
      this.isNoise(field.name.replace(/#$/, ''));
    return field.restless;
  }

  /** A crowd's doings tell nothing, and neither does what only describes an item, such as its type. */
  matters(variable: Variable): boolean {
    const { field, kind } = variable;
    if (kind === 'flag' && !field.varies) return false;
    return (
      !this.isRestless(variable) || (kind === 'number' && !field.name.includes('[]')) || this.sightings.has(variable)
    );
  }

  /** The variables that last from place to place, such as goods, money and the stages of quests. */
  get lasting(): Variable[] {
    const { model, variables } = this;
    if (this.listed?.at !== model.now || this.listed.among !== variables.changing.length) {
      const lasting = variables.changing.filter(
        (variable) => this.matters(variable) && !model.isScenery(variable) && !this.isPlace(variable),
      );
      this.listed = { at: model.now, among: variables.changing.length, lasting };
    }
    return this.listed.lasting;
  }

  /** One variable for each thing that can be had. Where it is counted in several, the first to get it is the bag. */
  get stores(): Set<Variable> {
    const { lasting } = this;
    const listed = this.listed as { stores?: Set<Variable> };
    if (listed.stores) return listed.stores;
    const byThing = new Map<string, Variable>();
    for (const variable of lasting) {
      const { field, kind, path, thing } = variable;
      if ((!field.held && kind !== 'flag' && path.includes('[')) || this.isRestless(variable)) continue;
      // What comes and goes as the player walks about is not carried.
      if (path.includes('[') && field.changesOnMoves > 2 + field.changes / 5) continue;
      const key = kind === 'flag' && !field.held ? variable.name : thing;
      const other = byThing.get(key);
      const isAmount =
        other?.kind === 'count' && other.highest <= 1 && kind === 'number' && path.startsWith(other.path);
      if (!other || isAmount || (field.held && !other.field.held)) byThing.set(key, variable);
    }
    listed.stores = new Set(byThing.values());
    return listed.stores;
  }

  isPlace(variable: Variable): boolean {
    const { path } = variable;
    let answer = this.placeVariables.get(variable);
    if (answer === undefined)
      this.placeVariables.set(
        variable,
        (answer =
          this.placePaths.has(path) ||
          [...this.placePaths].some((own) => path.startsWith(`${own}.`) || path.startsWith(`${own}[`)) ||
          this.geometry.axes.some((axis) => path.endsWith(`.${axis}`))),
      );
    return answer;
  }

  /** Whether a step put a clock back, and all else that it changed to how it was then, as undo does. */
  private rewinds(to: Sample, changes: Map<Variable, number>): boolean {
    const changed = [...changes.keys()].filter((variable) => !this.isPlace(variable));
    if (
      changed.length < 2 ||
      !changed.some(
        (variable) =>
          this.isRestless(variable) &&
          variable.highest > variable.initial &&
          variable.lowest >= variable.initial &&
          (changes.get(variable) as number) < 0 &&
          variable.kind === 'number' &&
          !this.sightings.has(variable) &&
          this.session.perception.noise.covers(variable.field.name),
      )
    )
      return false;
    const isBack = (values: Values): boolean =>
      changed.every((variable) => valueIn(values, variable) === valueIn(to.values, variable));
    return isBack(new Float64Array()) || this.history.slice(-60).some(({ from }) => isBack(from.values));
  }

  /** Every move in a fight changes the hand and the foes, which makes them no noise. */
  private isNoise(field: string): boolean {
    return this.session.perception.noise.covers(field) && !this.lists.isBesideIndexed(field);
  }

  private isInLog(field: string): boolean {
    return this.lists.isInLog(field) && !this.session.perception.noise.isNeeded(field.split(/[[#]/)[0] as string);
  }

  private readonly placeVariables = new Map<Variable, boolean>();
  private placePaths = new Set<string>();

  private read(step: Step<State>): Sample<State> {
    this.variables.moveTo(step.state as Json);
    const sample = { step, values: new Float64Array(), offers: this.offersAt(step) };
    this.measureDistances(sample);
    this.derive?.(step);
    sample.values = this.variables.values();
    return sample;
  }

  /** Of several actions with one meaning, the nearest stands for all, or else the one aimed at the last target. */
  private offersAt(step: Step<State>): Sample['offers'] {
    const actions = this.session.offered(step);
    const offers = new Map<Label, Action>();
    const position = this.geometry.position(step.state);
    const gap = (action: Action): number => {
      const target = Object.values(action)[1];
      const thing = position && this.geometry.landmarks(step.state).find(({ id }) => id !== undefined && id === target);
      return position && thing ? distance(position, thing.point) : 0;
    };
    // Of a huge menu, a different part each time.
    const stride = Math.ceil(actions.length / MOST_OFFERS);
    for (let index = step.number % (stride || 1); index < actions.length; index += stride) {
      const action = actions[index] as Action;
      const label = this.labelOf(action, step, stride > 1 ? [action] : actions);
      const other = offers.get(label);
      const nearer = other ? gap(other) - gap(action) : 1;
      if (nearer > 0 || (nearer === 0 && sameTarget(action, step.action))) offers.set(label, action);
    }
    return offers;
  }

  labelOf(action: Action, at: Step<State>, siblings: readonly Action[]): Label {
    const resolved = this.withThingUnderfoot(this.lists.resolve(action, at.state), at.state);
    return this.labels.of(resolved, () => this.session.perception.meaning(resolved, at), siblings);
  }

  /** On a grid, an action with no object, such as `take`, is about what the player stands on. */
  private withThingUnderfoot(action: Action, state: State): Action {
    const position = this.geometry.isGrid && Object.keys(action).length === 1 && this.geometry.position(state);
    if (!position || [...this.geometry.strides.keys()].some(({ verb }) => verb === action.kind)) return action;
    const thing = this.geometry
      .landmarks(state)
      .findLast(({ name, point }) => name.length > 1 && distance(point, position) === 0);
    return thing && this.everywhere(action.kind) < 0.8 ? { ...action, $underfoot: thing.name } : action;
  }

  /** The share of places that offer a kind of action. */
  private everywhere(verb: string): number {
    const places = [...this.model.places.values()].slice(0, 20);
    return (
      places.filter(({ options }) => [...options.keys()].some((label) => label.verb === verb)).length / places.length
    );
  }

  private measureDistances(sample: Sample): void {
    const { state } = sample.step;
    const position = this.geometry.position(state);
    if (!position) return;
    const { area } = this.locate(sample);
    const square = `${area}@${this.geometry.square(position)}`;
    this.squares.set(square, (this.squares.get(square) ?? 0) + 1);
    const inSight = new Map<string, Point[]>();
    for (const { name, point } of this.geometry.landmarks(state))
      inSight.set(name, [...(inSight.get(name) ?? []), point]);
    for (const [name, points] of inSight) {
      const variable = this.variables.derived('$distance', name, OUT_OF_SIGHT);
      if (this.sightings.size < MOST_SIGHTINGS || this.sightings.has(variable))
        this.sightings.set(variable, { name, area, points });
    }
    for (const [variable, sighting] of this.sightings) {
      const nearest =
        sighting.area === area
          ? Math.min(OUT_OF_SIGHT, ...sighting.points.map((point) => distance(position, point)))
          : OUT_OF_SIGHT;
      // It is no longer where it was last seen.
      const gone = !inSight.has(sighting.name) && nearest <= this.geometry.unit * 1.5;
      if (gone) sighting.points = [];
      this.variables.set(variable, gone ? OUT_OF_SIGHT : nearest);
    }
  }

  /** Adds the distances to the samples that were taken before the coordinates were known. */
  private measureHistory(): void {
    for (const sample of new Set(this.history.flatMap(({ from, to }) => [from, to]))) {
      this.measureDistances(sample);
      const values = Float64Array.from(this.variables.changing, (variable) =>
        this.sightings.has(variable) ? variable.now : valueIn(sample.values, variable),
      );
      Object.assign(sample, { values });
    }
  }

  private locate(sample: Sample): { area: string; square: number[] | undefined } {
    const position =
      this.session.game.profile?.place || !this.geometry.isGrid ? undefined : this.geometry.position(sample.step.state);
    const parts = [this.namedPlace(sample), ...this.placeFields.map((field) => placeValue(sample, field))];
    return { area: parts.join('/'), square: position && this.geometry.square(position) };
  }

  private namedPlace({ step }: Sample): string {
    return this.session.perception.place(step as Step<State>) ?? '';
  }

  private absorb(transition: Transition): Option {
    const { model, geometry } = this;
    const { from, to } = transition;
    const walked =
      !geometry.isGrid && String(geometry.position(from.step.state)) !== String(geometry.position(to.step.state));
    const left = walked || model.placeAt(from).area !== model.placeAt(to).area;
    model.moves += Number(left);
    for (const [{ field, subject, kind, name }, change] of transition.changes) {
      if (left) field.directions |= change > 0 ? 1 : 2;
      else if (
        change > 0 &&
        (kind !== 'flag' || name.endsWith('=true')) &&
        subject.some((word) => transition.label.nouns.includes(word)) &&
        !transition.to.step.rejected
      )
        field.held = true;
      if (field.lastChange === model.now) continue;
      field.lastChange = model.now;
      field.changes++;
      field.changesOnMoves += Number(left);
    }
    return model.learn(transition, left);
  }

  private countVerb({ label: { verb }, changes, to }: Transition): void {
    if (
      to.step.rejected ||
      ![...changes.keys()].some(({ kind, field }) => kind === 'number' && !field.name.includes('[]'))
    )
      return;
    this.verbUses.set(verb, (this.verbUses.get(verb) ?? 0) + 1);
    for (const [{ field, kind }, change] of changes) {
      if (kind !== 'number' || field.name.includes('[]')) continue;
      const verbs = this.verbsMoving.get(field) ?? new Map<string, number>();
      this.verbsMoving.set(field, verbs.set(verb, (verbs.get(verb) ?? 0) + Math.sign(change)));
    }
  }

  /** Looks again at what makes a place and what is a clock, less often as play goes on. Whether either has changed. */
  private review(): boolean {
    const { now } = this.model;
    if (now < this.nextReview) return false;
    this.nextReview = now + Math.min(200, 3 + Math.ceil(now / 4));
    const before = this.describe();
    const isClock = (verbs: Map<string, number>): boolean =>
      [1, -1].some((sign) => {
        const moving = [...verbs].filter(
          ([verb, sum]) => sign * sum >= CLOCK_SHARE * (this.verbUses.get(verb) as number),
        );
        const uses = (all: Iterable<[string, number]>): number =>
          [...all].reduce((sum, [, count]) => sum + Math.abs(count), 0);
        return moving.length >= Math.max(3, 0.6 * this.verbUses.size) && uses(moving) > 0.4 * uses(this.verbUses);
      });
    this.clocks = new Set([...this.verbsMoving].flatMap(([field, verbs]) => (isClock(verbs) ? [field] : [])));
    for (const { field } of this.variables.changing) field.restless = undefined;
    const { noise, hidden } = this.session.perception;
    const given = (sample: Sample): string => {
      const position = this.geometry.position(sample.step.state);
      return `${this.namedPlace(sample)} ${this.geometry.isGrid && position && this.geometry.square(position)}`;
    };
    const excluded = (path: string): boolean =>
      hidden(path) || noise.covers(path) || this.geometry.paths.includes(path);
    const maps = findMapFields(this.history, this.geometry, excluded).filter(
      ({ path }) => !this.session.perception.body(this.sample.step).paths.includes(path),
    );
    this.placeFields = [
      ...maps,
      ...findPlaceFields(
        this.history,
        (sample) => `${given(sample)} ${maps.map((field) => placeValue(sample, field))}`,
        excluded,
      ),
    ].sort((a, b) => (a.path < b.path ? -1 : 1));
    return before !== this.describe();
  }

  describe(): string {
    return `${this.placeFields.map(({ path }) => path)} | ${[...this.clocks].map(({ name }) => name)} | ${this.geometry.paths} | ${this.session.perception.noise.version}`;
  }

  /** Learns the history again, with the places as they are now understood. Resolves with the last option taken. */
  private rebuild(): Option {
    const { now } = this.model;
    this.model = this.newModel();
    this.model.now = now - this.history.length;
    for (const { field } of this.variables.changing)
      Object.assign(field, { changes: 0, changesOnMoves: 0, directions: 0, lastChange: -1 });
    const named = this.session.perception
      .body(this.sample.step)
      .paths.slice(0, Number(this.namedPlace(this.sample) !== ''));
    this.placePaths = new Set([
      ...this.placeFields.map(({ path }) => path),
      ...this.geometry.paths,
      ...(this.session.game.profile?.place ? [] : named),
    ]);
    this.placeVariables.clear();
    let option: Option | undefined;
    let last: Sample | undefined;
    for (const transition of this.history) {
      for (const variable of transition.changes.keys())
        if (this.isRestless(variable) && !this.matters(variable)) transition.changes.delete(variable);
      if (transition.from !== last) this.model.arrive(transition.from);
      option = this.absorb(transition);
      last = transition.to;
    }
    return option as Option;
  }

  private newModel(): WorldModel {
    return new WorldModel({
      variables: this.variables.changing,
      geometry: this.geometry,
      locate: (sample) => this.locate(sample),
      matters: (variable) => this.matters(variable),
      isPlace: (variable) => this.isPlace(variable),
      isRestless: (variable) => this.isRestless(variable),
      isDistance: (variable) => this.sightings.has(variable),
    });
  }

  /** The variable at a path such as `player.hp`. */
  numberAt(path: string): Variable | undefined {
    return this.variables.numberAt(splitPath(path));
  }
}

export function sameTarget(one: Action, other: Action): boolean {
  const target = Object.values(one)[1];
  return target !== undefined && target === Object.values(other)[1];
}
