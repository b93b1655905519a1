import { hashText, scramble } from '../../lib/hash.ts';
import { parentOf } from '../../lib/paths.ts';
import { isAcquiring, isHealing, isWasteful } from '../../perception/english/verbs.ts';
import { type Bound, holdIn, shortfall } from '../search/conditions.ts';
import type { Point } from '../search/geometry.ts';
import type { Label } from '../search/labels.ts';
import { type Observer, OUT_OF_SIGHT } from '../search/observer.ts';
import type { Sample } from '../search/sample.ts';
import { namingWords, type Variable, valueIn } from '../search/variables.ts';
import type { Option, Place } from '../search/world-model.ts';
import { type Guess, guessNeeds, lacksUnknown } from './clues.ts';
import type { Danger } from './danger.ts';
import type { Relevance } from './relevance.ts';
import type { Wants } from './wants.ts';
import { Worth } from './worth.ts';

/** Something worth working towards: to take an option, to meet a bound, or to see a place again. */
export interface Target {
  /** What its disappointments are counted under. */
  key: unknown;
  value: number;
  reason: string;
  option?: Option;
  needs?: Bound[];
  /** The option is to be taken even if what it seems to need is not met. */
  isTest?: boolean;
  bound?: Bound;
  place?: Place;
  point?: Point;
}

/** How often first tries have turned up something new. */
interface SuccessRate {
  tries: number;
  hits: number;
}

const GOAL = 30;
const RELEVANT = 12;

/** Puts a value on everything that could be done, by what it may show or bring. */
export class Targets<State> {
  /** The last few times that the world changed in a new way, and the last that this bore on the goal. */
  news: number[] = [];
  nearerAt = -1;
  /** Counts the fresh starts, each of which breaks ties in another way. */
  lives = 0;
  seed = 0;
  isLow = false;
  /** Whether something that matters costs much more than the player has. */
  isSaving = false;
  /** By label, how often what it began had to be broken off for a vital's sake. */
  readonly setbacks = new Map<Label, number>();
  readonly worth: Worth<State>;
  /** The stores that are higher than ever. */
  private peaks: Variable[] = [];

  private readonly observer: Observer<State>;
  private readonly relevance: Relevance;
  private readonly danger: Danger<State>;
  private readonly wants: Wants<State> | undefined;
  private readonly luck = new Map<unknown, SuccessRate>();
  private readonly records = new Map<string, { dry: number; novelty: number }>();
  private readonly byOption = new WeakMap<Option, { dry: number; novelty: number }>();
  private readonly fruitfulness = new Map<string, number>();
  private readonly fatigue = new Map<unknown, number>();
  private readonly guesses = new WeakMap<
    Option,
    { made: number; at: number; variables: number; needs: Guess[]; related: Variable[]; lacks: boolean }
  >();
  private readonly settings = new Map<Place, number>();
  /** When each verb first worked at each place. */
  private readonly unlocked = new Map<string, number>();
  /** The most money that play had when each label was refused. */
  private readonly richest = new Map<Label, number>();
  /** Whether something that matters lacks a store, and the verbs that have added to that store. */
  private isShort = false;
  private providers = new Set<string>();
  /** When something was last done to each topic. */
  private readonly handled = new Map<string, number>();
  /** By verb, how often it was accepted and did nothing, until it first does something. */
  private readonly idle = new Map<string, number>();
  private readonly tastes = new Map<Label, number>();

  constructor(observer: Observer<State>, relevance: Relevance, danger: Danger<State>, wants: Wants<State> | undefined) {
    this.observer = observer;
    this.relevance = relevance;
    this.danger = danger;
    this.wants = wants;
    this.worth = new Worth(observer, danger, wants, (variable) => this.weight(variable));
  }

  learn(
    option: Option,
    { all, lasting, relevant, gradual }: { all: number; lasting: number; relevant: number; gradual: number },
  ): void {
    const { label } = option.stats;
    const { now } = this.observer.model;
    const gain = option.failures > 0 ? 0 : Math.max(all, 0.05);
    if (option.tries === 1) {
      const keys =
        option.stats.tries === 1
          ? [label.verb, label.topic, ...(lasting >= 0.5 && option.place.options.size <= 6 ? [label] : [])]
          : [label, `again ${label.verb}`];
      for (const key of keys) {
        const rate = this.luck.get(key) ?? { tries: 0, hits: 0 };
        this.luck.set(key, {
          tries: rate.tries + 1,
          hits: rate.hits + (key === label || option.stats.tries > 1 ? (all > 0.09 ? Math.max(all, 0.3) : 0) : gain),
        });
      }
    }
    if (option.failures === 0 && (option.stats.successes < 6 || this.observer.geometry.holder))
      this.handled.set(label.topic, now);
    if (!this.observer.sample.step.rejected)
      this.idle.set(label.verb, Math.max(-6, (this.idle.get(label.verb) ?? 0) + (option.failures > 0 ? 1 : -2)));
    const kind = `${label.verb} ${option.place.name}`;
    if (option.failures === 0 && !this.unlocked.has(kind)) this.unlocked.set(kind, now);
    const { currency } = this.worth;
    if (currency && option.failures > 0) this.richest.set(label, Math.max(currency.now, this.richest.get(label) ?? 0));
    const record = this.recordOf(option);
    record.dry = all >= 0.2 ? 0 : record.dry + 1;
    record.novelty = gradual;
    if (lasting >= 0.25) this.news = [...this.news.slice(-3), now];
    if (relevant >= 0.5) this.nearerAt = now;
    if (lasting >= 0.5)
      for (const [key, count] of this.fatigue) this.fatigue.set(key, count * (relevant >= 0.5 ? 0.7 : 0.95));
  }

  /** A kind of target that seldom brings anything new in this game counts for less. */
  settle({ reason }: Target, found: number): void {
    const rate = this.fruitfulness.get(reason) ?? 1;
    this.fruitfulness.set(reason, Math.min(1, rate + (0.2 + 2 * Math.min(1, found) - rate) / 8));
  }

  disappoint(key: unknown, by = 1): void {
    this.fatigue.set(key, (this.fatigue.get(key) ?? 0) + by);
  }

  forgive(share: number): void {
    for (const [key, count] of this.fatigue) this.fatigue.set(key, count * share);
  }

  disappointments(key: unknown): number {
    return this.fatigue.get(key) ?? 0;
  }

  /** How much a variable bears on the goal: fully if `done` reads it or what lies beside it. */
  weight(variable: Variable): number {
    const { wants } = this;
    if (!wants) return 0;
    if (variable === wants.progress || wants.bounds.has(variable) || wants.isBeside(variable)) return 1;
    return 0.9 * this.relevance.ofVariable(variable);
  }

  list(): Target[] {
    const { model } = this.observer;
    const targets: Target[] = [];
    const add = (target: Target | undefined): void => {
      if (!target || target.value <= 0) return;
      target.value /= (1 + this.disappointments(target.key)) ** 2;
      if (target.value < GOAL / 10) target.value *= this.fruitfulness.get(target.reason) ?? 1;
      targets.push(target);
    };
    for (const bound of this.wants?.bounds.values() ?? [])
      if (shortfall(bound) > 0 && !this.wants?.canWait(bound, this.observer.sample.values))
        add({ key: bound, value: GOAL, reason: 'it serves the goal', bound });
    this.isLow = false;
    this.settings.clear();
    const progress = this.wants?.progress;
    if (progress)
      add({
        key: this.wants as object,
        value: GOAL,
        reason: 'it serves the goal',
        bound: { variable: progress, sign: 1, value: progress.now + 1e-3 },
      });
    for (const vital of this.danger.vitals.values()) {
      const { left, most } = this.danger.room(vital);
      const low = Math.min(
        0.7 * most,
        Math.max(0.35 * most, (this.danger.isEngaged ? 1.2 : 2.5) * this.danger.worstBlow(vital)),
      );
      if (left > low || most <= 3) continue;
      const bound: Bound = {
        variable: vital.variable,
        sign: vital.sign,
        value: vital.limit + vital.sign * Math.min(most, low + 0.25 * most),
      };
      this.isLow = true;
      add({
        key: vital,
        value:
          (this.danger.isLosing || this.danger.isEngaged || this.observer.isRestless(vital.variable) ? 10 : 0.4) *
          GOAL *
          (1 - left / most),
        reason: 'a vital is low',
        bound,
      });
    }
    for (const variable of new Set([...this.observer.lasting, ...this.observer.sightings.keys()]))
      add(this.ofVariable(variable));
    this.peaks = this.observer.lasting.filter(
      (variable) =>
        (variable.kind === 'number' || (variable.now > 1 && variable.path.endsWith(']'))) &&
        variable.now >= variable.highest &&
        !this.observer.isRestless(variable),
    );
    for (const [label, count] of this.setbacks) for (const target of this.ofSetback(label, count)) add(target);
    for (const target of this.ofNewPeaks()) add(target);
    add(this.ofOpenGround());
    for (const target of this.ofAnalogies()) add(target);
    for (const target of this.ofFoes()) add(target);
    for (const place of model.places.values()) {
      add(this.ofPlace(place));
      for (const target of this.ofThingsToBring(place)) add(target);
      for (const option of place.options.values()) {
        if (option.isWall || (place.square && place !== this.observer.place && this.isPortable(option))) continue;
        if (place.square && option.exits.size > 0 && this.observer.geometry.strides.has(option.stats.label)) continue;
        add(this.ofOption(option));
        add(this.ofRefused(option));
      }
    }
    const lacking = targets
      .flatMap(({ value, needs, bound, option }) =>
        value < RELEVANT / 4 && !(option && this.relevance.ofLabel(option.stats.label) > 0.8)
          ? []
          : (needs ?? (bound ? [bound] : [])),
      )
      .filter(
        (need) =>
          need.variable.kind === 'number' &&
          need.sign === 1 &&
          !this.danger.vitals.has(need.variable) &&
          shortfall(need) > 0,
      );
    this.isShort = lacking.length > 0;
    this.isSaving = lacking.some(
      ({ variable, value }) => variable === this.worth.currency && value > 1.5 * variable.now + 1,
    );
    this.providers = new Set(
      lacking.flatMap(({ variable }) =>
        model
          .sources(variable, 1)
          .filter(
            ({ hits, stats }) =>
              hits >= stats.successes && !stats.label.nouns.some((noun) => variable.subject.includes(noun)),
          )
          .map(({ stats }) => stats.label.verb),
      ),
    );
    return targets;
  }

  interest(label: Label): number {
    const relevance = this.relevance.ofLabel(label);
    const wasteful = label.verbWords.some(isWasteful) && this.relevance.ofName(label.verbWords) < 0.9;
    return (
      (wasteful
        ? this.luck.get(label.verb)?.hits
          ? 0.08
          : this.isShort
            ? 0.7
            : 0.25
        : 1 + RELEVANT * relevance ** 3) * this.taste(label)
    );
  }

  private ofVariable(variable: Variable): Target | undefined {
    const { observer } = this;
    const { model, sightings } = observer;
    const { now, highest, lowest, initial, records, kind } = variable;
    if (sightings.has(variable)) {
      if (now === 0 || (now >= OUT_OF_SIGHT && sightings.get(variable)?.points.length === 0)) return undefined;
      const range = observer.geometry.isGrid ? 0 : observer.geometry.unit * 0.7;
      if (now <= range) return undefined;
      return {
        key: variable,
        value: (observer.geometry.isGrid ? 0.8 : 0.2) * (1 + RELEVANT * this.relevance.ofVariable(variable) ** 2.5),
        reason: 'it leads towards something',
        bound: { variable, sign: -1, value: range },
      };
    }
    if (observer.isRestless(variable) || this.danger.vitals.has(variable)) return undefined;
    const wanted = this.wants?.bounds.get(variable);
    if (wanted || this.worth.burdens.has(variable)) return undefined;
    const weight = this.weight(variable);
    const worth = 0.12 + (weight >= 1 ? RELEVANT * 0.5 : 1.2 * weight ** 3);
    const [ups, downs] = [model.sources(variable, 1), model.sources(variable, -1)];
    if (kind === 'flag') {
      const lasts = downs.length === 0 || (weight >= 1 && downs.length <= 1);
      if (
        now > 0 ||
        initial > 0 ||
        highest === 0 ||
        !lasts ||
        (variable.path.includes('].') && downs.length > 0 && weight < 1)
      )
        return undefined;
      // A stage that play has gone past is not worth going back to.
      if (
        observer.lasting.some(
          (other) =>
            other.path === variable.path && other.now > 0 && other.initial === 0 && other.index > variable.index,
        )
      )
        return undefined;
      return { key: variable, value: 2 * worth, reason: 'it helped before', bound: { variable, sign: 1, value: 1 } };
    }
    if (
      (kind === 'count' && !variable.path.endsWith(']')) ||
      (variable.path.includes('].') && now === 0 && ups.length === 0)
    )
      return undefined;
    if (ups.length > 0 && highest > initial) {
      if (weight < 1 && !observer.stores.has(variable)) return undefined;
      if (
        ups.every(
          ({ stats }) =>
            stats.successes === 1 &&
            stats.tries > 1 &&
            stats.options.some(({ successes, failures }) => successes > 0 && failures > 0),
        )
      )
        return undefined;
      const batch = Math.max(...ups.map(({ least }) => least));
      const asked = Math.max(0, ...variable.subject.map((word) => this.relevance.amounts.get(word) ?? 0));
      const held =
        now < asked || weight >= 1 ? 0 : Math.max(0, now - Math.min(initial, 0)) / batch + (asked > 0 ? 3 : 0);
      return {
        key: variable,
        value:
          worth /
          (1 +
            (weight >= 1 ? Math.max(0, records - 6) / 8 : 0) +
            held +
            (now >= highest ? Math.min(...ups.map(({ misses }) => misses)) * 2 : 0)) **
            2,
        reason: weight >= 1 ? 'it serves the goal' : 'it adds to the stock',
        bound: { variable, sign: 1, value: now + 1e-3 },
      };
    }
    // What only ever falls may be a foe's health, or the faults left to mend.
    const isSupply = downs.some(({ with: others }) =>
      [...others].some(([other, change]) => change > 0 && other.field.held),
    );
    if (
      downs.length === 0 ||
      now <= 0 ||
      lowest >= initial ||
      isSupply ||
      (this.worth.weights.get(variable) ?? 0) >= 0.7 ||
      variable.field.held
    )
      return undefined;
    return {
      key: variable,
      value: worth / (1 + records / 8),
      reason: 'it is still changing things',
      bound: { variable, sign: -1, value: now - 1e-3 },
    };
  }

  /** On a grid, what has been offered at several squares for one thing, such as a potion, goes along with the player. */
  private isPortable({ stats, place }: Option): boolean {
    const { geometry, sightings } = this.observer;
    if (stats.options.length < 4 || geometry.strides.has(stats.label)) return false;
    return (
      stats.successes > 0 || ![...sightings.keys()].some((variable) => valueIn(place.visit.values, variable) === 0)
    );
  }

  /** What served the goal when done to one thing may do so when done to another that is at hand. */
  private ofAnalogies(): Target[] {
    const { model, place, sample } = this.observer;
    const unmet = [...(this.wants?.bounds.values() ?? [])].filter(
      (bound) => shortfall(bound) > 0 && bound.variable !== this.worth.currency,
    );
    const verbs = new Set(
      unmet.flatMap(({ variable, sign }) => model.sources(variable, sign).map(({ stats }) => stats.label.verb)),
    );
    return [...(place.square ? sample.offers.keys() : [])].flatMap((label) => {
      const option = place.options.get(label);
      if (
        !option ||
        !verbs.has(label.verb) ||
        option.failures > 0 ||
        option.stats.moves > 0 ||
        this.observer.geometry.strides.has(label)
      )
        return [];
      return [
        { key: option, option, value: 4 / (1 + option.tries / 6) ** 2, reason: 'the like of it has served the goal' },
      ];
    });
  }

  /** Where there is no way out and a vital is under attack, whatever can be worn down may be the attacker. */
  private ofFoes(): Target[] {
    const { place, sample, variables, geometry } = this.observer;
    if (!geometry.isGrid) return [];
    const offered = [...sample.offers.keys()].flatMap((label) => place.options.get(label) ?? []);
    const hurts = ({ stats }: Option): boolean =>
      [...this.danger.vitals.keys()].some((vital) => stats.lowers.has(vital));
    if (!offered.some(hurts) || offered.some(({ exits }) => [...exits.values()].some((share) => share > 0.9)))
      return [];
    const blows = offered.filter(({ stats }) => stats.successes > 0);
    const isHealth = (variable: Variable): boolean =>
      variable.kind === 'number' &&
      variable.now > 0 &&
      variable.highest > 9 &&
      Number.isInteger(variable.now) &&
      !this.observer.isPlace(variable) &&
      !this.observer.isRestless(variable) &&
      variable.path.includes('].') &&
      !variable.field.held;
    const fields = new Set(blows.flatMap(({ stats }) => [...stats.lowers.keys()].map(({ field }) => field)));
    const foes = variables.changing.filter((variable) => fields.has(variable.field) && isHealth(variable));
    return blows.flatMap((option) => {
      const drains = [...option.stats.lowers.values()].filter(
        ({ variable, hits }) =>
          foes.some(({ field }) => field === variable.field) &&
          3 * (option.stats.raises.get(variable)?.hits ?? 0) < hits,
      );
      const hits = drains.reduce((sum, drain) => sum + drain.hits, 0);
      const damage = Math.max(0, ...drains.map(({ most }) => most)) * Math.min(1, hits / option.stats.successes);
      // A blow that ends the turn comes after those that do not.
      const value = hurts(option) ? 2 : GOAL / 2;
      return damage > 0
        ? [
            {
              key: option.stats,
              option,
              value: value * (damage / (damage + 6)),
              reason: 'it wears down what is in the way',
            },
          ]
        : [];
    });
  }

  /** The nearest square not yet stood on, within the ground that the things seen so far span. */
  private ofOpenGround(): Target | undefined {
    const { geometry, place, sample, squares } = this.observer;
    const position = geometry.position(sample.step.state);
    if (!position || place.square) return undefined;
    const [across = 0, down = 0] = geometry.square(position);
    for (let reach = 1; reach <= 6; reach++) {
      for (let index = 0; index < 8; index++) {
        const angle = ((index + this.lives) * Math.PI) / 4;
        const square = [across + Math.round(reach * Math.cos(angle)), down + Math.round(reach * Math.sin(angle))];
        const name = `${place.area}@${square}`;
        if (!squares.has(name) && square.every((part) => part >= 0) && this.disappointments(name) < 1)
          return { key: name, value: 0.1, reason: 'not seen yet', point: square.map((part) => part * geometry.unit) };
      }
    }
    return undefined;
  }

  /** A place that matters may show more to one who comes with something else, as a dark room does to a lamp. */
  private ofThingsToBring(place: Place): Target[] {
    const setting = place.square || place.visits === 0 ? 0 : this.settingOf(place);
    if (setting < 0.7 || place.options.size < 4) return [];
    return this.observer.lasting
      .filter(
        (variable) =>
          variable.field.held && variable.kind !== 'number' && variable.highest > 0 && !place.carried.has(variable),
      )
      .filter((variable) => this.observer.stores.has(variable) || variable.kind === 'flag')
      .map((variable) => ({
        key: `${place.name} ${variable.name}`,
        value: (1 + 2 * this.weight(variable)) * setting ** 3,
        reason: 'it has not been there with this',
        place,
        needs: [{ variable, sign: 1, value: 1 }],
      }));
  }

  /** What has always been refused may want more of some store than there has ever been. */
  private ofNewPeaks(): Target[] {
    const { stores, lasting, model } = this.observer;
    const isBarred = [...model.actions.values()].some(({ tries, successes }) => tries > 1 && successes === 0);
    return [...(isBarred ? stores : [])]
      .filter(({ kind, highest, initial }) => kind === 'number' && highest > initial)
      .map((variable) => ({
        key: variable.name,
        value: 3 / lasting.length ** 1.3 / (1 + variable.records / 3) ** 2,
        reason: 'there has never been so much of it',
        bound: { variable, sign: 1, value: variable.highest + 1e-3 },
      }));
  }

  /** A place may offer more once the world has changed, as a quest giver does. */
  private ofPlace(place: Place): Target | undefined {
    const news = this.newsSince(place.visitedAt);
    if (place === this.observer.place || news === 0 || place.square || place.visits === 0) return undefined;
    let relevance = this.relevance.ofPlace(place);
    for (const { stats, exits } of place.options.values())
      if (exits.size === 0) relevance = Math.max(relevance, 0.8 * this.relevance.ofLabel(stats.label));
    const value = (this.nearerAt > place.visitedAt ? 0.15 : 0.02 * news) * (1 + RELEVANT * relevance ** 2.5);
    return { key: place, value, reason: 'it may offer more now', place };
  }

  private ofOption(option: Option): Target | undefined {
    const { model, geometry } = this.observer;
    const { stats, tries, failures, triedAt, lastTry, place } = option;
    const { label } = stats;
    const setting = place.square || tries > 0 ? 0 : this.settingOf(place);
    // The few answers of a dialogue matter as much as whoever is spoken to.
    const inherited =
      tries === 0 && place.options.size <= 6 ? RELEVANT * (0.8 * setting) ** 3 * this.rate(label, 1, 1) : 0;
    const interest = (this.interest(label) + inherited) * (tries > 0 || stats.tries > 0 ? this.patienceWith(label) : 1);
    const target = (value: number, reason: string, needs?: Bound[]): Target => ({
      key: option,
      value,
      reason,
      option,
      needs,
    });
    const byWords = this.promiseOf(label);
    // What sounds like a cure, or has not been tried and takes no object, is the first hope when a vital is low.
    if (this.isLow && stats.successes === 0 && (tries === 0 || triedAt < model.now - 30) && stats.tries < 3) {
      if (
        [...label.verbWords, ...label.nouns].some(isHealing) &&
        !label.verbWords.some((word) => word !== 'eat' && (isWasteful(word) || isAcquiring(word)))
      )
        return target((this.danger.isLosing ? 60 : 5) / (1 + tries) ** 2, 'a vital is low');
      if (label.nouns.length === 0 && stats.tries === 0) return target(10 * Math.min(1, interest), 'a vital is low');
      // A cure is refused to those who are well.
      if (
        stats.options.every((other) => !other.lastTry || this.danger.health(other.lastTry.values) > 0.9) &&
        stats.tries > 0
      )
        return target(3 * Math.min(1, interest), 'a vital is low');
    }
    if (tries === 0) {
      if (geometry.strides.has(label) && place.square)
        return [...model.exitsOf(option)].length > 0 ? undefined : target(0.08, 'not tried from here');
      if (stats.tries === 0 && this.providers.has(label.verb))
        return target(Math.max(2, byWords * interest), 'others of its verb bring what is lacking');
      if (stats.tries === 0)
        return target(Math.max(byWords, 0.03) * interest * (option.revealed ? 1.5 : 1), 'not tried yet');
      if ([...model.exitsOf(option)].length > 0) return target(0.01, 'not tried from here');
      const atThing =
        place.square &&
        [...this.observer.sightings.keys()].some((variable) => valueIn(place.visit.values, variable) === 0);
      const travels = stats.moves > stats.successes / 2;
      const promise = atThing
        ? 0.5
        : travels
          ? Math.max(0.25, 1.5 * this.rate(label, this.rate(`again ${label.verb}`, 0.7, 3), 2))
          : this.rate(
              label,
              stats.successes > 0 ? Math.min(0.2, this.rate(`again ${label.verb}`, 0.2, 3)) : 0.5 * byWords,
              1,
            ) * (place.square ? 0.1 : 0.6);
      // What has been refused elsewhere may be meant for a place that the goal speaks of.
      const meant =
        stats.successes === 0 && setting > 0.5
          ? (setting * Math.max(0.35, Math.min(0.5, byWords * 1.5))) / Math.sqrt(stats.tries)
          : 0;
      const isKnown = stats.successes > 0 && !travels && place.options.size > 6;
      return target(Math.max(promise, meant) * (isKnown ? Math.min(1, interest) : interest), 'not tried here');
    }
    if (!lastTry) return undefined;
    const { dry, novelty } = this.recordOf(option);
    const isExit = option.exits.size > 0 && stats.moves > stats.successes / 2;
    const news = this.newsSince(triedAt);
    let best = target(0.002 / (1 + tries), 'little else is left');
    const consider = (value: number, reason: string, needs?: Bound[]): void => {
      if (value > best.value) best = target(value, reason, needs);
    };
    const staleness = (1 + dry) ** 1.3 * (place.square ? Math.max(1, stats.tries - stats.successes) ** 0.5 : 1);
    if (failures === 0 && novelty > 0 && place.visit.offers.has(label))
      consider(0.8 * novelty * Math.sqrt(interest), 'it is still changing things');
    const guess =
      failures > 0 && (option.successes === 0 || model.needsOf(option).length === 0)
        ? this.guessesFor(option)
        : undefined;
    const hope = guess && (guess.lacks || !holdIn(guess.needs, this.observer.sample.values)) ? 0.1 : 1;
    if (news > 0 && !(isExit && place.square)) {
      consider(
        ((this.nearerAt > triedAt ? 0.25 : 0.02 * news) *
          hope *
          interest *
          (failures > 0 ? Math.max(0.2, byWords) : isExit ? 0.4 : 0.3)) /
          staleness,
        'things have changed since the last try',
      );
    }
    const served =
      stats.successes < 4 &&
      [...stats.raises.keys()].some((variable) => variable.kind === 'flag' && this.wants?.isRead(variable));
    // What has moved the goal's own value once may move it on, now that more has happened.
    if (served && this.nearerAt > triedAt && place.visit.offers.has(label) && !isExit)
      return {
        ...target(Math.max(best.value, (0.5 * interest) / (1 + failures)), 'it has served the goal before'),
        isTest: true,
      };
    if (!guess) return best;
    const { needs, related } = guess;
    const isNew = (variable: Variable): boolean =>
      variable.now > valueIn(lastTry.values, variable)
        ? valueIn(lastTry.values, variable) <= 0 || !variable.subject.some((word) => label.nouns.includes(word))
        : variable.now === 0 && valueIn(lastTry.values, variable) > 0 && model.sources(variable, 1).length === 0;
    if (
      option.successes === 0 &&
      !place.square &&
      this.peaks.some((peak) => peak.now > 1.4 * valueIn(lastTry.values, peak) + 0.5)
    )
      consider(
        (Math.min(1.2, 4 * byWords) * hope * interest) / this.observer.lasting.length / Math.sqrt(failures),
        'a store is higher than it was',
      );
    if (
      !geometry.strides.has(label) &&
      option.successes === 0 &&
      (this.unlocked.get(`${label.verb} ${place.name}`) ?? -1) > triedAt
    )
      consider(Math.min(0.6, 2 * byWords) * hope * interest, 'another of its kind has begun to work');
    if (option.successes === 0 && label.nouns.length > 0 && (this.handled.get(label.topic) ?? -1) > triedAt)
      consider((2 * byWords * interest) / Math.sqrt(failures), 'something else was done to the same thing');
    if (option.successes === 0 && stats.successes === 0 && place.revealedAt > triedAt)
      consider((0.7 * byWords ** 2 * interest) / Math.sqrt(failures), 'something has come to light there');
    const fresh = related.filter(isNew);
    const isOwn = fresh.some((variable) => variable.kind === 'flag' && describes(variable, label));
    if (fresh.length > 0)
      consider((0.8 * (isOwn ? 2 : hope) * interest) / staleness, 'what it was refused for has changed');
    return best;
  }

  /** To try again what had to be broken off: rested, with more cures each time, and as strong as ever. */
  private ofSetback(label: Label, count: number): Target[] {
    const { model, stores, place } = this.observer;
    const option = model.actions.get(label)?.options.findLast(({ successes }) => successes > 0);
    if (!option) return [];
    const value = 0.5 * this.interest(label);
    const reason = 'it was broken off';
    if (option.place === place && this.danger.isEngaged) return [{ key: label, value: 2 * value, reason, option }];
    const needs: Bound[] = [];
    const targets: Target[] = [{ key: label, value: value / (1 + count / 6), reason, option, needs }];
    for (const vital of this.danger.vitals.values()) {
      const { variable, sign, limit } = vital;
      const { most } = this.danger.room(vital);
      if (most <= 3 || this.observer.isRestless(variable)) continue;
      if (option.place !== place) needs.push({ variable, sign, value: limit + sign * 0.8 * most });
      const [cure] = model
        .sources(variable, sign)
        .filter((source) => source.most > 0.15 * most)
        .sort((a, b) => b.most - a.most)
        .flatMap(({ stats }) =>
          [...stats.lowers.keys()].filter((used) => stores.has(used) && used.field.held && model.usedUp(stats, used)),
        );
      if (cure && option.place !== place) needs.push({ variable: cure, sign: 1, value: Math.min(6, 1 + count) });
      for (const other of stores) {
        const isTrait =
          other.kind === 'number' && parentOf(other.path) === parentOf(variable.path) && other !== variable;
        if (
          isTrait &&
          other.now < other.highest &&
          other !== this.worth.currency &&
          !model.sources(other, 1).every(({ stats }) => this.worth.currency && stats.lowers.has(this.worth.currency))
        )
          targets.push({
            key: other,
            value: value / 2,
            reason,
            bound: { variable: other, sign: 1, value: other.now + 1e-3 },
          });
      }
    }
    return targets;
  }

  /** To get what an option seems to have been refused for, and then try it again. */
  private ofRefused(option: Option): Target | undefined {
    const { stats, failures, triedAt, successes } = option;
    if (failures === 0 || stats.triedAt !== triedAt) return undefined;
    if (successes > 0 && this.observer.model.needsOf(option).length > 0) return undefined;
    const { needs: named, lacks } = this.guessesFor(option);
    const { currency } = this.worth;
    // With no other clue, it may cost more than play had at any try.
    const mayCost = named.length === 0 && successes === 0 && currency && !lacks && !option.place.square;
    const needs: Guess[] = mayCost
      ? [
          {
            weight: 1,
            variable: currency,
            sign: 1,
            value: Math.ceil(1.3 * (this.richest.get(stats.label) ?? currency.initial) + 1),
          },
        ]
      : named;
    if (needs.length === 0) return undefined;
    const evidence = needs.some((need) => need.weight >= 3 && !holdIn([need], (option.lastTry as Sample).values))
      ? 1.2
      : 0.6 * Math.max(0.3, this.promiseOf(stats.label));
    const value = (lacks ? 0.15 : 1) * evidence * this.interest(stats.label) * this.patienceWith(stats.label);
    return { key: option, value, reason: 'what it was refused for can be had', option, needs };
  }

  /** The share of first tries under a verb, topic or label that showed something new, starting from a prior. */
  private rate(key: unknown, prior: number, weight: number): number {
    const { hits = 0, tries = 0 } = this.luck.get(key) ?? {};
    return (hits + prior * weight) / (tries + weight);
  }

  /** A verb that is accepted again and again and never changes anything only tells of things, as `examine` does. */
  private patienceWith({ verb }: Label): number {
    return 1 / (1 + Math.max(0, this.idle.get(verb) ?? 0) / 3);
  }

  private promiseOf({ verb, nouns, topic }: Label): number {
    return this.rate(verb, 0.6, 2) * (nouns.length > 0 ? Math.min(1, this.rate(topic, 0.6, 3) / 0.6) : 1);
  }

  /** A place matters by its name, or because something that matters is refused there. */
  private settingOf(place: Place): number {
    let setting = this.settings.get(place);
    if (setting !== undefined) return setting;
    setting = this.relevance.ofPlace(place);
    for (const { stats, failures, successes } of place.options.values())
      if (failures > 0 && successes === 0 && stats.options.length === 1)
        setting = Math.max(setting, 0.8 * this.relevance.ofLabel(stats.label));
    this.settings.set(place, setting);
    return setting;
  }

  guessesFor(option: Option): { needs: Guess[]; related: Variable[]; lacks: boolean } {
    const { model } = this.observer;
    let guess = this.guesses.get(option);
    if (
      guess?.at !== option.triedAt ||
      model.now - guess.made >
        (guess.variables === (this.news.at(-1) ?? 0) ? 60 : this.relevance.ofLabel(option.stats.label) > 0.55 ? 0 : 12)
    ) {
      const words = new Set([...option.said.map((word) => this.relevance.baseOf(word)), ...option.stats.label.nouns]);
      const related = this.observer.lasting.filter(
        (variable) =>
          !this.observer.isRestless(variable) &&
          (variable.field.held ? variable.subject : variable.words).some((word) => words.has(word)),
      );
      guess = {
        made: model.now,
        at: option.triedAt,
        variables: this.news.at(-1) ?? 0,
        needs: guessNeeds(option, this.observer, this.relevance),
        related,
        lacks: option.stats.successes === 0 && lacksUnknown(option, this.observer, this.relevance),
      };
      this.guesses.set(option, guess);
    }
    return guess;
  }

  private recordOf(option: Option): { dry: number; novelty: number } {
    let record = this.byOption.get(option);
    if (record) return record;
    const key = `${option.place.name}\n${option.stats.label.text}`;
    record = this.records.get(key) ?? { dry: 0, novelty: 0 };
    this.records.set(key, record);
    this.byOption.set(option, record);
    return record;
  }

  /** How many times the world has changed since `time`, up to 4. */
  private newsSince(time: number): number {
    let count = 0;
    for (const at of this.news) count += Number(at > time);
    return count;
  }

  /** Breaks ties, differently for each seed and life, and the same within one so that a chosen way is kept to. */
  taste(label: Label): number {
    if (!this.tastes.has(label)) this.tastes.set(label, hashText(label.text) % 2 ** 31);
    return (
      0.8 + (0.4 * scramble((this.tastes.get(label) as number) ^ scramble(this.seed * 7919 + this.lives))) / 2 ** 32
    );
  }
}

/** Whether a variable is about the thing that a label names, as a quest's stage is about the quest. */
function describes({ words, field }: Variable, { nouns }: Label): boolean {
  return !field.held && words.some((word) => nouns.includes(word));
}
