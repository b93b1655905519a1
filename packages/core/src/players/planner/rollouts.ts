import { hashText } from '../../lib/hash.ts';
import type { Random } from '../../lib/random.ts';
import { type Cell, term } from '../search/archive.ts';
import { shortfall } from '../search/conditions.ts';
import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Transition } from '../search/sample.ts';
import type { Option } from '../search/world-model.ts';
import type { Appraisal } from './appraisal.ts';

const TABLE_SIZE = 2 ** 18;
const MOST_FACTS_SEEN = 48;
const MOST_WEIGHED = 60;
const DISCOUNT = 0.85;
const REPEAT = 0.45;

/** One step of a rollout, with the habits that it is credited to. */
interface Visit {
  habits: number[];
  worthBefore: number;
  worthAfter: number;
  /** What it showed that was new, in units of worth. */
  discovery: number;
}

/**
 * Plays without a plan, where the world model has none to offer. It draws each action at random, favouring those not
 * yet tried together with some fact of the state, and those that a gain has tended to follow.
 */
export class Rollouts<State> {
  private readonly observer: Observer<State>;
  private readonly appraisal: Appraisal<State>;
  private readonly random: Random;
  /** How often each label was tried while each fact held, by a hash of the two. */
  private readonly tries = new Uint8Array(TABLE_SIZE);
  private readonly gains = new Map<number, { mean: number; count: number }>();
  private readonly hashes = new Map<Label | string, number>();
  private facts: number[] = [];
  private line: Visit[] = [];
  private usualGain = 0;
  private last: Label | undefined;
  private beforeLast: Label | undefined;
  private repeatChance = 0;

  constructor(appraisal: Appraisal<State>, random: Random) {
    this.appraisal = appraisal;
    this.observer = appraisal.observer;
    this.random = random;
  }

  /** Starts a new line of play, after a return. */
  restart(): void {
    this.credit();
    this.last = this.beforeLast = undefined;
    this.readFacts();
  }

  learn({ label }: Transition<State>, option: Option, worths: Omit<Visit, 'habits'>, isNews: boolean): void {
    const hash = this.hashOf(label);
    for (const fact of this.facts) {
      const slot = (fact ^ hash) & (TABLE_SIZE - 1);
      this.tries[slot] = Math.min(255, (this.tries[slot] as number) + 1);
    }
    this.readFacts();
    if (option.failures > 0) {
      this.repeatChance = 0;
      return;
    }
    if (this.line.push({ habits: this.habitsOf(option), ...worths }) >= 40) this.credit();
    if (label !== this.last) [this.beforeLast, this.last] = [this.last, label];
    this.repeatChance = isNews ? 0.9 : REPEAT;
  }

  choose(cell: Cell<State>, untried: readonly Label[]): Label | undefined {
    const { sample, place } = this.observer;
    const again = this.last && sample.offers.has(this.last) && place.options.get(this.last);
    if (again && !cell.exits.has(again.stats.label) && this.random() < this.repeatChance * this.chanceOf(again)) {
      return this.last;
    }
    const labels = untried.length > 0 ? untried : [...sample.offers.keys()];
    let [chosen, total]: [Label | undefined, number] = [undefined, 0];
    for (const label of labels) {
      const option = place.options.get(label);
      if (!option || (chosen && this.random() * labels.length > MOST_WEIGHED)) continue;
      const weight =
        this.chanceOf(option) * this.appraisal.interest(label) ** 0.5 * (this.freshness(label) + this.promise(option));
      total += weight;
      if (this.random() * total <= weight) chosen = label;
    }
    return chosen;
  }

  /** How likely it is to do something, and not to end the game. */
  private chanceOf(option: Option): number {
    const { stats, failures } = option;
    const safety = 1 / (1 + this.appraisal.danger.risk(option) / 15);
    if (stats.tries === stats.successes) return safety;
    if (option.successes === 0) return safety / (1 + failures) ** 0.7;
    const lacks = this.observer.model.needsOf(option).some((need) => shortfall(need) > 0);
    return (safety * (lacks ? 0.15 : 1)) / (1 + failures / 2);
  }

  private freshness(label: Label): number {
    const hash = this.hashOf(label);
    let sum = 0;
    for (const fact of this.facts) sum += 1 / (1 + (this.tries[(fact ^ hash) & (TABLE_SIZE - 1)] as number)) ** 2;
    return Math.min(2, sum);
  }

  private promise(option: Option): number {
    let gain = 0;
    for (const habit of this.habitsOf(option)) gain += this.gains.get(habit)?.mean ?? this.usualGain;
    return 0.05 + 0.3 * Math.min(5, gain / (2 * this.usualGain + 1e-6)) ** 2;
  }

  /** A label at a place, and a label after another. */
  private habitsOf({ stats: { label }, place }: Option): number[] {
    const previous = label === this.last ? this.beforeLast : this.last;
    return [place.name, previous ?? ' '].map((context) => (this.hashOf(label) + 31 * this.hashOf(context)) | 0);
  }

  /** Credits each step with the most that play went on to gain, discounted by how long that took. */
  private credit(): void {
    for (const [index, { habits, worthBefore }] of this.line.entries()) {
      const ahead = this.line.slice(index, index + 10);
      const gain = Math.max(
        0,
        ...ahead.map(({ worthAfter, discovery }, delay) => (worthAfter - worthBefore + discovery) * DISCOUNT ** delay),
      );
      this.usualGain += (gain - this.usualGain) / 50;
      for (const habit of habits) {
        const { mean, count } = this.gains.get(habit) ?? { mean: this.usualGain, count: 1 };
        this.gains.set(habit, { mean: mean + (gain - mean) / Math.min(12, count + 1), count: count + 1 });
      }
    }
    this.line = [];
  }

  private readFacts(): void {
    const { observer } = this;
    this.facts = [this.hashOf(observer.place.name)];
    for (const variable of observer.variables.changing) {
      const { now, kind, index, highest, lowest } = variable;
      if ((now === 0 && kind !== 'number') || observer.isRestless(variable) || observer.model.isScenery(variable))
        continue;
      const level = highest - lowest > 12 ? Math.sign(now) * Math.round(2 * Math.log2(1 + Math.abs(now))) : now;
      if (this.facts.push(term(index, level) % TABLE_SIZE) >= MOST_FACTS_SEEN) break;
    }
  }

  private hashOf(key: Label | string): number {
    if (!this.hashes.has(key)) this.hashes.set(key, hashText(typeof key === 'string' ? key : key.text) % 2 ** 30);
    return this.hashes.get(key) as number;
  }
}
