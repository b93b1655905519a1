import { type Bound, Precondition } from './conditions.ts';
import type { Geometry } from './geometry.ts';
import type { Label } from './labels.ts';
import type { Sample, Transition } from './sample.ts';
import { namingWords, type Variable, valueIn } from './variables.ts';

/** A room, screen, dialogue or square. */
export interface Place {
  readonly name: string;
  /** The name without the square. */
  readonly area: string;
  readonly square: number[] | undefined;
  readonly words: string[];
  readonly options: Map<Label, Option>;
  /** The latest sample here. */
  visit: Sample;
  visitedAt: number;
  visits: number;
  /** When something done here last brought a new action on offer. */
  revealedAt: number;
  /** The things that have been carried here. */
  readonly carried: Set<Variable>;
}

/** What is known of a label, wherever it was taken. */
export interface ActionStats {
  readonly label: Label;
  readonly options: Option[];
  tries: number;
  /** Tries that did something, and of those the ones that led to another place. */
  successes: number;
  moves: number;
  triedAt: number;
  faults: number;
  rewinds: number;
  /** When it is on offer, and when it then does something, at the places where it ever did. */
  readonly offered: Precondition;
  readonly precondition: Precondition;
  /** By variable, how it raises it and how it lowers it. */
  readonly raises: Map<Variable, Yield>;
  readonly lowers: Map<Variable, Yield>;
  /** Its latest uses, as examples for a yield that is first seen later. */
  readonly uses: { option: Option; from: Sample }[];
  /** Where it has led, if always to one place. */
  destination: Place | null | undefined;
}

/** A label at a place. */
export interface Option {
  readonly stats: ActionStats;
  readonly place: Place;
  tries: number;
  successes: number;
  /** Tries in a row that did nothing. */
  failures: number;
  triedAt: number;
  lastTry: Sample | undefined;
  endings: number;
  /** It leads onto a mark of the map that has always stopped the player. */
  isWall?: boolean;
  /** It came on offer through something done here, as what a chest holds does. */
  revealed: boolean;
  /** What brought it on offer and changed nothing else, as reading a password does. */
  prompt?: Option;
  /** What the game said when it last did nothing. */
  refusal: string;
  said: string[];
  /** Whether that differed from what it said the time before. */
  hasNewRefusal: boolean;
  /** How often it led to each other place, with later times counting for more. */
  readonly exits: Map<Place, number>;
  /** An exit has conditions of its own: a locked door says nothing about north elsewhere. */
  readonly offered: Precondition;
  readonly precondition: Precondition;
}

/** One thing that a label does: it moves one variable one way. */
export interface Yield {
  readonly stats: ActionStats;
  readonly variable: Variable;
  readonly sign: 1 | -1;
  hits: number;
  /** Uses in a row that did not bring it. */
  misses: number;
  /** The smallest and largest change, without their sign. */
  least: number;
  most: number;
  /** By option, how often it came, and its latest size. */
  readonly at: Map<Option, { hits: number; amount: number }>;
  /** When it comes, of the times that the label does something. */
  readonly precondition: Precondition;
  /** What else changed the last time that it came. */
  with: Map<Variable, number>;
  /** The different amounts by which it has brought the variable to its highest. */
  topUps?: { to: number; amounts: Set<number> };
}

export interface Surroundings {
  variables: readonly Variable[];
  geometry: Geometry;
  /** The area and square of a sample. */
  locate(sample: Sample): { area: string; square: number[] | undefined };
  /** Whether a variable only says where the player is, or moves whatever is done. */
  isPlace(variable: Variable): boolean;
  matters(variable: Variable): boolean;
  isRestless(variable: Variable): boolean;
  isDistance(variable: Variable): boolean;
}

const WALL_BUMPS = 4;
const REMEMBERED_USES = 12;

/** What play has shown of a game: its places, what each action does, and under which conditions. */
export class WorldModel {
  readonly places = new Map<string, Place>();
  readonly actions = new Map<Label, ActionStats>();
  /** What things have been seen to cost, kept until an action is first seen to work. */
  readonly prices = new Map<number, number>();
  /** Counts the transitions learnt. All times here are in it. */
  now = 0;
  /** Those that led to another area, or over open ground. */
  moves = 0;

  private readonly yields = { 1: new Map<Variable, Yield[]>(), [-1]: new Map<Variable, Yield[]>() };
  /** By mark on the map, at how many squares it has stopped the player, if it always has. */
  private readonly bumps = new Map<string, number>();
  private readonly verbs = new Map<string, Precondition>();
  private readonly surroundings: Surroundings;
  private readonly placeOf = new WeakMap<Sample, Place>();

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
  }

  /** The ways to move a variable up or down. */
  sources(variable: Variable, sign: 1 | -1): readonly Yield[] {
    return this.yields[sign].get(variable) ?? [];
  }

  placeAt(sample: Sample): Place {
    let place = this.placeOf.get(sample);
    if (place) return place;
    const { area, square } = this.surroundings.locate(sample);
    const name = placeName(area, square);
    place = this.places.get(name) ?? {
      name,
      area,
      square,
      words: namingWords(area).slice(0, 12),
      options: new Map(),
      visit: sample,
      visitedAt: this.now,
      visits: 0,
      revealedAt: -1,
      carried: new Set(),
    };
    this.places.set(name, place);
    this.placeOf.set(sample, place);
    return place;
  }

  /** Notes what is on offer. `last` is the transition that led here, unless play has jumped. */
  arrive(sample: Sample, last?: Transition): Place {
    const place = this.placeAt(sample);
    if (sample.step.over || sample.step.fault) return place;
    const stayed = last !== undefined && this.placeAt(last.from) === place;
    const { offers, values } = sample;
    for (const label of offers.keys()) {
      if (place.options.has(label)) continue;
      const option = this.optionFor(label, place);
      option.revealed = stayed;
      const cause = stayed ? place.options.get(last.label) : undefined;
      if (cause && cause.failures > 0) option.prompt = cause;
      if (stayed) place.revealedAt = this.now;
      if (place.visits > 0) for (const each of [option, option.stats]) each.offered.observe(place.visit.values, false);
    }
    if (!stayed || last.changes.size > 0) {
      for (const [label, option] of place.options) {
        const offered = offers.has(label);
        option.offered.observe(values, offered);
        option.stats.offered.observe(values, offered);
        if (offered && stayed && !last.from.offers.has(label))
          this.conditionsOf(option).offered.noteTriggers(last.changes.keys());
      }
    }
    if (place.square) this.presumeWalls(place, sample);
    if (!place.square)
      for (const variable of stayed ? last.changes.keys() : this.surroundings.variables)
        if (variable.field.held && valueIn(values, variable) > 0) place.carried.add(variable);
    Object.assign(place, { visit: sample, visitedAt: this.now, visits: place.visits + Number(!stayed) });
    return place;
  }

  learn(transition: Transition, moved: boolean): Option {
    const { from, to, label, changes } = transition;
    const [here, there] = [this.placeAt(from), this.placeAt(to)];
    const option = here.options.get(label) ?? this.optionFor(label, here);
    const { stats } = option;
    const worked = this.worked(transition);
    this.now++;
    for (const record of [option, stats]) {
      record.tries++;
      record.triedAt = this.now;
      record.successes += Number(worked);
    }
    const mark = option.tries === 1 ? this.markAhead(option, from) : undefined;
    if (mark !== undefined) this.bumps.set(mark, worked ? Number.NEGATIVE_INFINITY : (this.bumps.get(mark) ?? 0) + 1);
    if ((worked && option.successes === 1) || this.now % 16 === 0) this.prices.clear();
    option.lastTry = from;
    option.failures = worked ? 0 : option.failures + 1;
    option.endings += Number(to.step.over);
    stats.faults += Number(to.step.fault !== undefined);
    option.hasNewRefusal = !worked && String(option.said) !== String(namingWords(to.step.text));
    if (!worked) Object.assign(option, { refusal: to.step.text, said: namingWords(to.step.text) });
    else if (!to.step.over) this.learnExit(option, there);
    this.observe(option, from, worked);
    this.verbPrecondition(label.verb).observe(from.values, worked);
    // That the game is over is nothing to work towards.
    const kept = to.step.over ? new Map([...changes].filter(([{ kind }]) => kind === 'number')) : changes;
    stats.rewinds += Number(transition.rewinds);
    if (worked && stats.rewinds === 0) this.learnYields(option, from, kept, moved);
    this.arrive(to, transition);
    return option;
  }

  worked({ from, to, changes, label }: Transition): boolean {
    if (to.step.rejected || to.step.fault) return false;
    if (this.placeAt(from) !== this.placeAt(to)) return true;
    for (const [variable, change] of changes) {
      if (!this.surroundings.isRestless(variable)) return true;
      // Whatever winds a clock back or tops it up has done something.
      if (
        this.surroundings.isDistance(variable)
          ? change < 0 && label.nouns.some((noun) => variable.subject.includes(noun))
          : change > 0 && variable.now < variable.highest + change && this.sources(variable, -1).length > 1
      )
        return true;
    }
    for (const offer of to.offers.keys()) if (!from.offers.has(offer)) return to.step.actions !== undefined;
    return false;
  }

  /** Where an option leads, and how often. One that is untried may be guessed from its stride or from other places. */
  exitsOf(option: Option): Iterable<[Place, number]> {
    const { stats, place, exits, successes, tries } = option;
    if (successes > 0 || tries > 0) return exits;
    const stride = this.surroundings.geometry.strides.get(stats.label);
    const guess =
      stride && place.square
        ? this.places.get(placeName(place.area, this.stepFrom(place.square, stride)))
        : stats.destination;
    return guess &&
      guess !== place &&
      (stride ||
        stats.label.nouns.some((noun) => guess.words.includes(noun)) ||
        stats.options.filter(({ exits }) => exits.size > 0).length > 1)
      ? [[guess, 1]]
      : [];
  }

  stepFrom(square: number[], stride: readonly number[]): number[] {
    return square.map((part, axis) => part + Math.sign(stride[axis] ?? 0));
  }

  /** What must hold for an option to be on offer and to do something. */
  needsOf(option: Option): Bound[] {
    const { stats } = option;
    const { variables } = this.surroundings;
    const { offered, precondition } = this.conditionsOf(option);
    const prior = (variable: Variable, sign: 1 | -1): number => this.prior(stats, variable, sign);
    const least = (variable: Variable): number | undefined => this.usedUp(stats, variable);
    const toOffer = offered.bounds(variables, prior, least);
    const toWork = precondition.bounds(
      variables,
      (variable, sign) =>
        prior(variable, sign) *
        ((variable.field.held ? variable.subject : variable.words).some((word) => option.said.includes(word)) ? 6 : 1),
      least,
    );
    return toWork.length === 0 ? toOffer : [...toOffer, ...toWork];
  }

  /** What all actions of a verb seem to need, whatever they are done to: a free hand, say. */
  needsOfVerb(verb: string): Bound[] {
    const kin = [...this.actions.values()].filter(({ label, successes }) => label.verb === verb && successes > 0);
    const prior = (variable: Variable, sign: 1 | -1): number =>
      Number(
        kin.length > 1 &&
          !this.surroundings.isRestless(variable) &&
          kin.every((stats) => effectsOf(stats, -sign).has(variable)),
      );
    if (this.verbPrecondition(verb).doubt > 0.35) return [];
    return this.verbPrecondition(verb).bounds(this.surroundings.variables, prior, () => undefined);
  }

  private verbPrecondition(verb: string): Precondition {
    if (!this.verbs.has(verb)) this.verbs.set(verb, new Precondition());
    return this.verbs.get(verb) as Precondition;
  }

  /** What must hold besides, for it to have this one effect. */
  needsOfYield({ stats, precondition, hits, with: others, variable: own }: Yield): Bound[] {
    if (hits >= stats.successes * 0.8) return [];
    return precondition.bounds(
      this.surroundings.variables,
      (variable, sign) => {
        const change = others.get(variable) ?? 0;
        // A weak reason would send play after a coincidence, where trying again is enough.
        if (this.surroundings.isRestless(variable) || (this.isScenery(variable) && variable.path.includes('[')))
          return 0;
        if (sign === -1 && change > 0 && variable !== own) return 0;
        if (sign * change < 0) return 4 * this.prior(stats, variable, sign);
        if (this.isScenery(variable) || (variable.kind === 'number' && sign === -1)) return 0;
        return this.prior(stats, variable, sign) * (hits > 2 ? 0.3 : hits > 1 ? 0.1 : 0.03);
      },
      () => undefined,
    );
  }

  /** How much of a store each use takes, if every use takes some. */
  usedUp({ lowers, successes }: ActionStats, variable: Variable): number | undefined {
    const drain = lowers.get(variable);
    return drain && drain.hits >= successes && variable.lowest >= 0 ? drain.least : undefined;
  }

  private conditionsOf(option: Option): Option | ActionStats {
    return isTravel(option.stats) ? option : option.stats;
  }

  /** Whether a bound lies above a level that the variable is only ever refilled to. */
  isBeyondCap({ variable, sign, value }: Bound): boolean {
    if (sign === -1 || value <= variable.highest) return false;
    return this.sources(variable, 1).some(({ topUps }) => topUps?.to === variable.highest && topUps.amounts.size > 2);
  }

  isScenery({ field, kind }: Variable): boolean {
    const { changesOnMoves, changes, directions, name } = field;
    if (directions !== 3) return false;
    // A purse may pay for every journey.
    if (kind === 'number' && !/[[*]/.test(name) && changesOnMoves < 0.6 * changes) return false;
    return (
      changesOnMoves > Math.min(0.85 * changes, 2 + 0.4 * this.moves) ||
      ((name.includes('[]') || name.includes('*')) && changesOnMoves > Math.max(1, 0.08 * this.moves))
    );
  }

  private prior(stats: ActionStats, variable: Variable, sign: 1 | -1): number {
    if (this.surroundings.isPlace(variable) || !this.surroundings.matters(variable)) return 0;
    const named = stats.label.nouns.some((noun) => variable.words.includes(noun));
    if (this.surroundings.isDistance(variable)) return sign === 1 ? 0 : this.priorOfNearness(stats, named);
    const spent = effectsOf(stats, -sign).get(variable);
    const regular = spent !== undefined && spent.hits >= stats.successes * 0.8;
    const usual = variable.kind === 'number' ? (sign === 1 ? 0.6 : 0.25) : sign === 1 ? 1 : 0.5;
    const background = this.surroundings.isRestless(variable) || (this.isScenery(variable) && !named) ? 0.05 : 1;
    return usual * background * (named ? 4 : 1) * (regular ? (sign === 1 ? 8 : 3) : 1);
  }

  private priorOfNearness({ label, lowers, raises, options }: ActionStats, isNamed: boolean): number {
    if (!isNamed) return this.surroundings.geometry.isGrid ? 0.4 : 0;
    // To drink a potion from the bag, one need not be near another on the floor.
    const usesOne = [...lowers.keys()].some(
      ({ kind, subject }) => kind === 'count' && subject.some((word) => label.nouns.includes(word)),
    );
    return usesOne && raises.size <= 2 && options.length > 5 ? 0 : 8;
  }

  private observe(option: Option, { values }: Sample, happened: boolean): void {
    option.precondition.observe(values, happened);
    // A refusal says little about the action where it has never worked, since the place may be the reason.
    if (
      happened ||
      option.successes > 0 ||
      option.stats.options.length === 1 ||
      option.stats.options.every(({ successes }) => successes === 0)
    )
      option.stats.precondition.observe(values, happened);
  }

  /** On a map drawn in marks, the mark that a stride leads onto. */
  private markAhead({ stats, place }: Option, { step }: Sample): string | undefined {
    const { geometry } = this.surroundings;
    const stride = geometry.strides.get(stats.label);
    return stride && place.square && geometry.markAt(step.state, this.stepFrom(place.square, stride));
  }

  private presumeWalls(place: Place, sample: Sample): void {
    for (const option of place.options.values()) {
      const mark = option.successes === 0 && !option.isWall ? this.markAhead(option, sample) : undefined;
      if (mark !== undefined && (this.bumps.get(mark) ?? 0) >= WALL_BUMPS)
        Object.assign(option, { tries: 1, failures: 4, isWall: true });
    }
  }

  private learnExit({ exits, place, stats }: Option, there: Place): void {
    const share = exits.size === 0 && there !== place ? 1 : there.visits === 0 ? 0.8 : 0.4;
    for (const [exit, weight] of exits) {
      if (weight * (1 - share) < 0.02) exits.delete(exit);
      else exits.set(exit, weight * (1 - share));
    }
    if (there === place) return;
    exits.set(there, (exits.get(there) ?? 0) + share);
    stats.moves++;
    stats.destination = stats.destination === undefined || stats.destination === there ? there : null;
  }

  private learnYields(option: Option, from: Sample, changes: Map<Variable, number>, moved: boolean): void {
    const { stats } = option;
    for (const [variable, change] of changes) {
      if (this.surroundings.isPlace(variable) && variable.kind === 'number') continue;
      if (
        this.surroundings.isDistance(variable) &&
        (change > 0 || !stats.label.nouns.some((noun) => variable.subject.includes(noun)))
      )
        continue;
      if (
        moved &&
        this.isScenery(variable) &&
        !this.surroundings.isPlace(variable) &&
        !this.surroundings.isDistance(variable) &&
        (variable.kind !== 'flag' || variable.path.includes('[') || change < 0)
      )
        continue;
      const effect = this.yieldOf(stats, variable, change > 0 ? 1 : -1);
      const amount = Math.abs(change);
      Object.assign(effect, {
        hits: effect.hits + 1,
        least: Math.min(effect.least, amount),
        most: Math.max(effect.most, amount),
        with: changes,
      });
      if (change > 0 && valueIn(from.values, variable) + change === variable.highest) {
        if (effect.topUps?.to !== variable.highest) effect.topUps = { to: variable.highest, amounts: new Set() };
        effect.topUps.amounts.add(amount);
      }
      effect.at.set(option, { hits: (effect.at.get(option)?.hits ?? 0) + 1, amount });
    }
    for (const effects of [stats.raises, stats.lowers]) {
      for (const effect of effects.values()) {
        if (!effect.at.has(option) && moved) continue;
        const came = effect.sign * (changes.get(effect.variable) ?? 0) > 0;
        effect.misses = came ? 0 : effect.misses + 1;
        effect.precondition.observe(from.values, came);
      }
    }
    if (stats.uses.push({ option, from }) > REMEMBERED_USES) stats.uses.shift();
  }

  private yieldOf(stats: ActionStats, variable: Variable, sign: 1 | -1): Yield {
    const effects = effectsOf(stats, sign);
    let effect = effects.get(variable);
    if (!effect) {
      effect = {
        stats,
        variable,
        sign,
        hits: 0,
        misses: 0,
        least: Number.POSITIVE_INFINITY,
        most: 0,
        at: new Map(),
        precondition: new Precondition(),
        with: new Map(),
      };
      if (!isTravel(stats)) for (const { from } of stats.uses) effect.precondition.observe(from.values, false);
      effects.set(variable, effect);
      this.yields[sign].set(variable, [...this.sources(variable, sign), effect]);
    }
    return effect;
  }

  private optionFor(label: Label, place: Place): Option {
    const stats: ActionStats = this.actions.get(label) ?? {
      label,
      options: [],
      tries: 0,
      successes: 0,
      moves: 0,
      triedAt: -1,
      faults: 0,
      rewinds: 0,
      offered: new Precondition(),
      precondition: new Precondition(),
      raises: new Map(),
      lowers: new Map(),
      uses: [],
      destination: undefined,
    };
    this.actions.set(label, stats);
    const option: Option = {
      stats,
      place,
      tries: 0,
      successes: 0,
      failures: 0,
      triedAt: -1,
      lastTry: undefined,
      endings: 0,
      revealed: false,
      refusal: '',
      said: [],
      hasNewRefusal: false,
      exits: new Map(),
      offered: new Precondition(),
      precondition: new Precondition(),
    };
    stats.options.push(option);
    place.options.set(label, option);
    return option;
  }
}

/** The yields of a label that move a variable up, or down if `sign` is below zero. */
export function effectsOf({ raises, lowers }: ActionStats, sign: number): Map<Variable, Yield> {
  return sign > 0 ? raises : lowers;
}

/** Whether a label mostly leads to another place. */
export function isTravel({ moves, successes }: ActionStats): boolean {
  return moves > successes / 2;
}

function placeName(area: string, square: number[] | undefined): string {
  return square ? `${area}@${square}` : area;
}
