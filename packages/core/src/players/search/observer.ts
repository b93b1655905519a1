import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { type Key, splitPath } from '../../lib/paths.ts';
import type { Session } from '../../session/session.ts';
import { Clocks, isLoneNumber } from './clocks.ts';
import { Geometry } from './geometry.ts';
import { Lists, outermostList } from './lists.ts';
import { OfferReader } from './offers.ts';
import { findMapFields, findPlaceFields, type PlaceField, placeValue } from './place-fields.ts';
import type { Sample, Transition } from './sample.ts';
import { DISTANCE_FIELD, type Sighting, Sightings } from './sightings.ts';
import { INITIAL_VALUES, type Values, type Variable, Variables, valueIn } from './variables.ts';
import { type Option, type Place, WorldModel } from './world-model.ts';

const LONGEST_HISTORY = 3000;
const LONGEST_REWIND = 60;
/** Places are looked at again at once after each of the first few jumps on a grid, which may be stairs. */
const REVIEWED_JUMPS = 4;

/** Reads each step into samples and transitions, and keeps the world model up to date with them. */
export class Observer<State> {
  readonly variables: Variables;
  readonly geometry: Geometry;
  readonly offers: OfferReader<State>;
  /** By the variable that holds the distance to it. */
  readonly sightings: Map<Variable, Sighting>;
  readonly squares: ReadonlySet<string>;
  readonly history: Transition[] = [];
  model: WorldModel;
  sample!: Sample<State>;
  place!: Place;
  /** Sets further derived variables, before a sample is taken. */
  derive: ((step: Step<State>) => void) | undefined;

  private readonly session: Session<State>;
  private readonly lists = new Lists();
  private readonly clocks = new Clocks();
  private readonly distances: Sightings;
  private readonly placeVariables = new Map<Variable, boolean>();
  private placeFields: PlaceField[] = [];
  private placePaths: string[] = [];
  private nextReview = 4;
  private jumps = 0;
  private listed: { at: number; among: number; lasting: Variable[]; stores?: Set<Variable> } | undefined;

  constructor(session: Session<State>) {
    const { noise, hidden } = session.perception;
    const infers = session.settings.agent.perception;
    const { lists } = this;
    this.session = session;
    this.variables = new Variables({
      get version(): number {
        return noise.version + lists.version;
      },
      skips: (path, field, value): boolean => {
        // A single number that moves by itself may still be one that runs out.
        const mayRunOut = typeof value === 'number' && !field.includes('[]');
        return hidden(path) || this.isInLog(field) || (infers && !mayRunOut && this.isNoise(field));
      },
    });
    this.geometry = new Geometry(
      (field) => hidden(field) || ((field.endsWith('[]') || !field.includes('.')) && noise.covers(field)),
      (holder, axis) => this.isNamedCoordinate(holder, axis),
    );
    const { geometry, variables } = this;
    this.offers = new OfferReader({
      session,
      geometry,
      lists,
      names: variables.names,
      places: () => this.model.places.values(),
    });
    this.distances = new Sightings(variables, geometry);
    this.sightings = this.distances.byDistance;
    this.squares = this.distances.squares;
    this.model = this.newModel();
  }

  /** Picks up at a step that did not follow from the last: the start, a reset or a load. */
  jumpTo(step: Step<State>): void {
    this.sample = this.read(step);
    this.place = this.model.arrive(this.sample);
  }

  learn(step: Step<State>): { transition: Transition<State>; option: Option } {
    const { geometry, sample: from } = this;
    this.lists.learn(step);
    const label = this.offers.labelOf(step.action, from.step);
    const to = this.read(step);
    const changes = new Map<Variable, number>();
    for (const variable of this.variables.changing) {
      const change = variable.now - valueIn(from.values, variable);
      if (change !== 0 && this.matters(variable)) changes.set(variable, change);
    }
    const transition = { from, to, label, changes, rewinds: this.rewinds(changes) };
    this.sample = to;
    if (this.history.push(transition) > LONGEST_HISTORY) this.history.splice(0, LONGEST_HISTORY / 3);
    this.clocks.learn(transition);
    const hasNewGeometry = geometry.learn(transition);
    if (!geometry.holder) this.sightings.clear();
    if (geometry.isGrid && geometry.jumped(transition) && this.jumps++ < REVIEWED_JUMPS) this.nextReview = 0;
    let option = this.absorb(transition);
    if (hasNewGeometry) this.measureHistory();
    if (this.review() || hasNewGeometry) option = this.rebuild();
    this.place = this.model.placeAt(to);
    return { transition, option };
  }

  /** Whether it moves whatever is done, as a clock or the air left does. */
  isRestless({ field }: Variable): boolean {
    const { name } = field;
    field.restless ??=
      this.clocks.fields.has(field) ||
      this.isInLog(name) ||
      name.startsWith(DISTANCE_FIELD) ||
      this.isNoise(name.replace(/#$/, ''));
    return field.restless;
  }

  /** Whether it only says where the player, or some other thing, is. */
  isPlace(variable: Variable): boolean {
    let answer = this.placeVariables.get(variable);
    if (answer === undefined) {
      const { path } = variable;
      const isUnder = (own: string): boolean =>
        path === own || path.startsWith(`${own}.`) || path.startsWith(`${own}[`);
      answer = this.placePaths.some(isUnder) || this.geometry.isCoordinate(path);
      this.placeVariables.set(variable, answer);
    }
    return answer;
  }

  /** A crowd's doings tell nothing, and neither does what only describes an item, such as its type. */
  matters(variable: Variable): boolean {
    if (variable.kind === 'flag' && !variable.field.varies) return false;
    return !this.isRestless(variable) || isLoneNumber(variable) || this.sightings.has(variable);
  }

  /** The variables that last from place to place, such as goods, money and the stages of quests. */
  get lasting(): Variable[] {
    return this.listing().lasting;
  }

  /** One variable for each thing that can be had. */
  get stores(): Set<Variable> {
    const listed = this.listing();
    listed.stores ??= onePerThing(listed.lasting.filter((variable) => !this.isRestless(variable)));
    return listed.stores;
  }

  /** The variable at a path such as `player.hp`. */
  numberAt(path: string): Variable | undefined {
    return this.variables.numberAt(splitPath(path));
  }

  /** What the world model was built on. It is built again whenever this changes. */
  describe(): string {
    const clocks = [...this.clocks.fields].map(({ name }) => name);
    return [
      this.placeFields.map(({ path }) => path),
      clocks,
      this.geometry.paths,
      this.session.perception.noise.version,
    ].join(' | ');
  }

  private listing(): NonNullable<typeof this.listed> {
    const { model, variables } = this;
    const among = variables.changing.length;
    if (this.listed?.at !== model.now || this.listed.among !== among) {
      const lasting = variables.changing.filter(
        (variable) => this.matters(variable) && !model.isScenery(variable) && !this.isPlace(variable),
      );
      this.listed = { at: model.now, among, lasting };
    }
    return this.listed;
  }

  private isNamedCoordinate(holder: string, axis: Key): boolean {
    const { position = [], paths } = this.session.perception.body(this.sample.step);
    return (
      position.length > 1 && (paths.includes(holder) || paths.includes(holder ? `${holder}.${axis}` : String(axis)))
    );
  }

  /** Every move in a fight changes the hand and the foes, which makes them no noise. */
  private isNoise(field: string): boolean {
    return this.session.perception.noise.covers(field) && !this.lists.isBesideIndexed(field);
  }

  private isInLog(field: string): boolean {
    const list = outermostList(field);
    return this.lists.logs.has(list) && !this.session.perception.noise.isNeeded(list);
  }

  /** Whether a step put a count of moves back, and all else that it changed to how it once was, as undo does. */
  private rewinds(changes: Map<Variable, number>): boolean {
    const changed = [...changes.keys()].filter((variable) => !this.isPlace(variable));
    const countsMoves = (variable: Variable): boolean => {
      const { kind, highest, lowest, initial, field } = variable;
      return (
        kind === 'number' &&
        highest > initial &&
        lowest >= initial &&
        this.isRestless(variable) &&
        this.isNoise(field.name)
      );
    };
    if (
      changed.length < 2 ||
      !changed.some((variable) => (changes.get(variable) as number) < 0 && countsMoves(variable))
    )
      return false;
    const isBack = (values: Values): boolean => changed.every((variable) => valueIn(values, variable) === variable.now);
    return isBack(INITIAL_VALUES) || this.history.slice(-LONGEST_REWIND).some(({ from }) => isBack(from.values));
  }

  private read(step: Step<State>): Sample<State> {
    this.variables.moveTo(step.state as Json);
    const sample = { step, values: INITIAL_VALUES, offers: this.offers.at(step) };
    this.measureDistances(sample);
    this.derive?.(step);
    sample.values = this.variables.values();
    return sample;
  }

  private measureDistances(sample: Sample): void {
    const position = this.geometry.position(sample.step.state);
    if (position) this.distances.measure(sample.step.state, position, this.locate(sample).area);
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
    const parts = [this.namedPlace(sample), ...this.placeFields.map((field) => placeValue(sample, field))];
    return { area: parts.join('/'), square: this.session.game.profile?.place ? undefined : this.squareOf(sample) };
  }

  private squareOf({ step }: Sample): number[] | undefined {
    const position = this.geometry.isGrid ? this.geometry.position(step.state) : undefined;
    return position && this.geometry.square(position);
  }

  private namedPlace({ step }: Sample): string {
    return this.session.perception.place(step as Step<State>) ?? '';
  }

  private absorb(transition: Transition): Option {
    const { model, geometry } = this;
    const { from, to, label } = transition;
    const left =
      (!geometry.isGrid && geometry.walked(transition)) || model.placeAt(from).area !== model.placeAt(to).area;
    model.moves += Number(left);
    for (const [{ field, subject, kind, name }, change] of transition.changes) {
      const isGained = change > 0 && !to.step.rejected && (kind !== 'flag' || name.endsWith('=true'));
      if (left) field.directions |= change > 0 ? 1 : 2;
      else if (isGained && subject.some((word) => label.nouns.includes(word))) field.held = true;
      if (field.lastChange === model.now) continue;
      field.lastChange = model.now;
      field.changes++;
      field.changesOnMoves += Number(left);
    }
    return model.learn(transition, left);
  }

  /** Looks again at what makes a place and what is a clock, less often as play goes on. Whether either has changed. */
  private review(): boolean {
    const { now } = this.model;
    if (now < this.nextReview) return false;
    this.nextReview = now + Math.min(200, 3 + Math.ceil(now / 4));
    const before = this.describe();
    this.clocks.review();
    for (const { field } of this.variables.changing) field.restless = undefined;
    const { perception } = this.session;
    const excluded = (path: string): boolean =>
      perception.hidden(path) || perception.noise.covers(path) || this.geometry.paths.includes(path);
    const named = perception.body(this.sample.step).paths;
    const maps = findMapFields(this.history, this.geometry, excluded).filter(({ path }) => !named.includes(path));
    const given = (sample: Sample): string =>
      [this.namedPlace(sample), this.squareOf(sample), maps.map((field) => placeValue(sample, field))].join(' ');
    this.placeFields = [...maps, ...findPlaceFields(this.history, given, excluded)].sort((a, b) =>
      a.path < b.path ? -1 : 1,
    );
    return before !== this.describe();
  }

  /** Learns the history again, with the places as they are now understood. Returns the last option taken. */
  private rebuild(): Option {
    const { now } = this.model;
    const { game, perception } = this.session;
    this.model = this.newModel();
    this.model.now = now - this.history.length;
    for (const { field } of this.variables.changing) {
      Object.assign(field, { changes: 0, changesOnMoves: 0, directions: 0, lastChange: -1 });
    }
    const isNamed = !game.profile?.place && this.namedPlace(this.sample) !== '';
    const named = isNamed ? perception.body(this.sample.step).paths.slice(0, 1) : [];
    this.placePaths = [...this.placeFields.map(({ path }) => path), ...this.geometry.paths, ...named];
    this.placeVariables.clear();
    let option: Option | undefined;
    let last: Sample | undefined;
    for (const transition of this.history) {
      for (const variable of transition.changes.keys()) {
        if (this.isRestless(variable) && !this.matters(variable)) transition.changes.delete(variable);
      }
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
}

/** Where a thing is counted in several variables, the one in the player's bag stands for it. */
function onePerThing(variables: readonly Variable[]): Set<Variable> {
  const byThing = new Map<string, Variable>();
  for (const variable of variables) {
    const { field, kind, path, thing, name } = variable;
    // What comes and goes as the player walks about is not carried.
    const isLyingAbout = (!field.held && kind !== 'flag') || field.changesOnMoves > 1 + field.changes / 8;
    if (path.includes('[') && isLyingAbout) continue;
    const key = kind === 'flag' && !field.held ? name : thing;
    const other = byThing.get(key);
    const isAmount = other?.kind === 'count' && other.highest <= 1 && kind === 'number' && path.startsWith(other.path);
    if (!other || isAmount || (field.held && !other.field.held)) byThing.set(key, variable);
  }
  return new Set(byThing.values());
}
