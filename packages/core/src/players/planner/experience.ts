import { hashText, scramble } from '../../lib/hash.ts';
import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Variable } from '../search/variables.ts';
import type { Option, Place } from '../search/world-model.ts';
import type { News } from './novelty.ts';

/** How an option has paid lately: the tries in a row that showed nothing new, and what the last one showed. */
interface Payoff {
  dry: number;
  novelty: number;
}

const REMEMBERED_CHANGES = 4;

/** What trying things has brought so far: which verbs and topics pay, and which targets have disappointed. */
export class Experience<State> {
  /** Counts the fresh starts, each of which breaks ties in another way. */
  lives = 0;
  /** The last few times that the world changed in a new way, and the last that this bore on the goal. */
  changes: number[] = [];
  nearerAt = -1;
  /** By label, how often what it began had to be broken off for a vital's sake. */
  readonly setbacks = new Map<Label, number>();
  /** The most money that play had when each label was refused. */
  readonly richest = new Map<Label, number>();

  private readonly observer: Observer<State>;
  private readonly seed: number;
  private readonly firstTries = new Map<Label | string, { tries: number; hits: number }>();
  /** Kept by name as well, since options are made anew when the world model is. */
  private readonly payoffsByName = new Map<string, Payoff>();
  private readonly payoffs = new WeakMap<Option, Payoff>();
  private readonly fruitfulness = new Map<string, number>();
  private readonly fatigue = new Map<unknown, number>();
  private readonly firstWorked = new Map<string, number>();
  private readonly handled = new Map<string, number>();
  /** By verb, how often it was accepted and did nothing, less the times that it did something. */
  private readonly idle = new Map<string, number>();
  private readonly ways = new Map<string, Set<Label>>();
  private hasSeenRefusal = false;
  private readonly firstHandled = new WeakMap<Place, Map<string, number>>();
  private readonly hashes = new Map<Label, number>();

  constructor(observer: Observer<State>, seed: number) {
    this.observer = observer;
    this.seed = seed;
  }

  learn(option: Option, news: News, currency: Variable | undefined): void {
    const { model, geometry, sample } = this.observer;
    const { label, successes } = option.stats;
    const worked = option.failures === 0;
    if (option.tries === 1) this.countFirstTry(option, news);
    if (worked && (successes < 6 || geometry.holder)) this.handled.set(label.topic, model.now);
    if (worked && this.firstWorkedAt(option) < 0) this.firstWorked.set(verbAtPlace(option), model.now);
    if (option.exits.size > 0) this.ways.set(label.verb, (this.ways.get(label.verb) ?? new Set<Label>()).add(label));
    if (worked && option.successes === 1 && option.exits.size === 0) {
      const times = this.firstHandled.get(option.place) ?? new Map<string, number>();
      for (const noun of label.nouns) times.set(noun, model.now);
      this.firstHandled.set(option.place, times);
    }
    if (!worked && currency) this.richest.set(label, Math.max(currency.now, this.richest.get(label) ?? 0));
    this.hasSeenRefusal ||= sample.step.rejected;
    if (!sample.step.rejected)
      this.idle.set(label.verb, Math.max(-6, (this.idle.get(label.verb) ?? 0) + (worked ? -2 : 1)));

    const payoff = this.payoffOf(option);
    payoff.dry = news.all >= 0.2 ? 0 : payoff.dry + 1;
    payoff.novelty = news.gradual;
    if (news.lasting >= 0.25) this.changes = [...this.changes, model.now].slice(-REMEMBERED_CHANGES);
    if (news.relevant >= 0.5) this.nearerAt = model.now;
    if (news.lasting >= 0.5) this.forgive(news.relevant >= 0.5 ? 0.7 : 0.95);
  }

  /** Notes what a target brought once it was reached. A kind that seldom brings anything counts for less. */
  settle(reason: string, found: number): void {
    const rate = this.fruitfulnessOf(reason);
    this.fruitfulness.set(reason, Math.min(1, rate + (0.2 + 2 * Math.min(1, found) - rate) / 8));
  }

  fruitfulnessOf(reason: string): number {
    return this.fruitfulness.get(reason) ?? 1;
  }

  disappoint(key: unknown, by = 1): void {
    this.fatigue.set(key, this.disappointments(key) + by);
  }

  disappointments(key: unknown): number {
    return this.fatigue.get(key) ?? 0;
  }

  /** Keeps only this share of every disappointment. */
  forgive(share: number): void {
    for (const [key, count] of this.fatigue) this.fatigue.set(key, count * share);
  }

  /** How likely a label that has never been tried is to show something, by its verb and its topic. */
  promiseOf({ verb, nouns, topic }: Label): number {
    return this.rate(verb, 0.6, 2) * (nouns.length > 0 ? Math.min(1, this.rate(topic, 0.6, 3) / 0.6) : 1);
  }

  /** The share of first tries under a verb, topic or label that showed something new, starting from a prior. */
  rate(key: Label | string, prior: number, weight: number): number {
    const { hits = 0, tries = 0 } = this.firstTries.get(key) ?? {};
    return (hits + prior * weight) / (tries + weight);
  }

  /** The same for a verb's labels that were known, when they were first tried at another place. */
  rateElsewhere(verb: string, prior: number): number {
    return this.rate(elsewhere(verb), prior, 3);
  }

  /** A verb that is accepted again and again and never changes anything only tells of things, as `examine` does. */
  patienceWith({ verb }: Label): number {
    // Where nothing is ever refused, doing nothing is how the game refuses.
    if (!this.hasSeenRefusal) return 1;
    return 1 / (1 + Math.max(0, this.idle.get(verb) ?? 0) / 3);
  }

  /** Whether several labels of its verb have led to another place. */
  isForTravel({ verb }: Label): boolean {
    return (this.ways.get(verb)?.size ?? 0) > 1;
  }

  /** When the option's verb first worked at its place. */
  firstWorkedAt(option: Option): number {
    return this.firstWorked.get(verbAtPlace(option)) ?? -1;
  }

  /** When something was last done to the label's topic. */
  handledAt({ topic }: Label): number {
    return this.handled.get(topic) ?? -1;
  }

  /** When an action that names this word last worked at the place for the first time. */
  firstHandledAt(place: Place, word: string): number {
    return this.firstHandled.get(place)?.get(word) ?? -1;
  }

  changesSince(time: number): number {
    let count = 0;
    for (const at of this.changes) count += Number(at > time);
    return count;
  }

  payoffOf(option: Option): Payoff {
    let payoff = this.payoffs.get(option);
    if (payoff) return payoff;
    const name = `${option.place.name}\n${option.stats.label.text}`;
    payoff = this.payoffsByName.get(name) ?? { dry: 0, novelty: 0 };
    this.payoffsByName.set(name, payoff);
    this.payoffs.set(option, payoff);
    return payoff;
  }

  /** Breaks ties, differently for each seed and life, and the same within one so that a chosen way is kept to. */
  taste(label: Label): number {
    if (!this.hashes.has(label)) this.hashes.set(label, hashText(label.text) % 2 ** 31);
    const mixed = scramble((this.hashes.get(label) as number) ^ scramble(this.seed * 7919 + this.lives));
    return 0.8 + (0.4 * mixed) / 2 ** 32;
  }

  private countFirstTry({ stats, failures, place }: Option, { all, lasting }: News): void {
    const { label } = stats;
    const count = (key: Label | string, hit: number): void => {
      const { tries = 0, hits = 0 } = this.firstTries.get(key) ?? {};
      this.firstTries.set(key, { tries: tries + 1, hits: hits + hit });
    };
    const shown = all > 0.09 ? Math.max(all, 0.3) : 0;
    if (stats.tries > 1) {
      count(label, shown);
      count(elsewhere(label.verb), shown);
      return;
    }
    const gain = failures > 0 ? 0 : Math.max(all, 0.05);
    count(label.verb, gain);
    count(label.topic, gain);
    if (lasting >= 0.5 && place.options.size <= 6) count(label, shown);
  }
}

function elsewhere(verb: string): string {
  return `${verb}\nelsewhere`;
}

function verbAtPlace({ stats, place }: Option): string {
  return `${stats.label.verb} ${place.name}`;
}
