import { Itinerary } from '../../actions/itinerary.ts';
import { Relevance } from '../../actions/relevance.ts';
import { hashText } from '../../game/hash.ts';
import type { Session } from '../../game/session.ts';
import { type Step, stepsTo } from '../../game/step.ts';
import { Memory } from '../../memory/memory.ts';
import { wordsIn } from '../../perception/words.ts';
import type { Goal } from '../../task/goal.ts';
import { Atlas, type Habit, type Option, type Place } from './atlas.ts';
import { Progress } from './progress.ts';
import { type Shift, Stock } from './stock.ts';

/** What a step was worth. */
export interface Lesson {
  option: Option | undefined;
  novelty: number;
  score: number;
  shift: Shift;
}

const MAX_EFFECTS = 24;
const REAL_NEWS = 0.15;

/** All that the planner has learned, and where it now stands. */
export class Experience<State> {
  readonly atlas: Atlas<State>;
  readonly stock: Stock<State>;
  readonly relevance: Relevance;
  readonly itinerary: Itinerary<State>;
  /** When something by each name last turned up. */
  readonly wordNews = new Map<string, number>();
  /** Options that were refused with a reason. */
  readonly blocked = new Set<Option>();
  /** Habits that have brought the goal nearer lately. */
  readonly payers = new Set<Habit>();
  /** Counts the steps seen. All times here are in it. */
  now = 0;
  /** The last few times that the world, and not only the place, changed for the better. */
  news: number[] = [];
  sinceProgress = 0;
  score = 0;
  bestScore = Number.NEGATIVE_INFINITY;
  /** The share of a vital below which it needs seeing to. Each death raises it. */
  caution = 0.45;
  lives = 0;
  /** What has been done on the way to the current step. */
  done = new Set<Option>();
  place!: Place;
  offered: Option[] = [];
  step!: Step<State>;

  private readonly session: Session<State>;
  private readonly progress: Progress<State>;
  private readonly texts = new Set<number>();
  private readonly taken = new WeakMap<Step<State>, Option>();
  private lifeBest = Number.NEGATIVE_INFINITY;

  constructor(session: Session<State>, goal: Goal<State> | undefined) {
    this.session = session;
    this.atlas = new Atlas(session);
    this.stock = new Stock(session.perception);
    this.progress = new Progress(goal, session.perception);
    this.relevance = new Relevance(goal?.text ?? '', goal?.hints.words ?? '');
    this.itinerary = new Itinerary(goal?.text ?? '');
  }

  /** Picks up at a step that did not follow from the last: the start, a reset or a load. */
  resume(step: Step<State>, sameAs: Step<State> = step): Lesson {
    this.lives++;
    this.now++;
    this.done = new Set(stepsTo(sameAs).flatMap((earlier) => this.taken.get(earlier) ?? []));
    this.itinerary.record(step, sameAs, undefined);
    const shift = this.stock.moveTo(step);
    this.relevance.see(shift.gained);
    this.hear(step);
    this.arrive(step);
    this.lifeBest = this.score;
    this.bestScore = Math.max(this.bestScore, this.score);
    return { option: undefined, novelty: 0, score: this.score, shift };
  }

  learn(step: Step<State>): Lesson {
    const from = this.step;
    const option = step.passive ? undefined : this.atlas.optionFor(step.action, from, this.place);
    const clause =
      option &&
      this.itinerary.next(
        from,
        this.offered.map(({ habit }) => habit),
      );
    const scoreBefore = this.score;
    this.now++;
    if (option) this.atlas.noteWalk(step, from, option.habit);
    const shift = this.stock.moveTo(step);
    const place = this.atlas.placeAt(step);
    const moved = place !== this.place;
    const newPlace = place.seenAt < 0;
    const known = place.options.size;
    const vitalsMoved = option ? this.learnVitals(option, from, step) : false;
    const before = new Set(this.offered);
    const newText = this.hear(step);
    this.relevance.see(shift.novel.length > 0 ? shift.gained : []);
    const changed = !step.rejected && (moved || shift.changes.size > 0 || vitalsMoved);
    this.itinerary.record(
      step,
      from,
      option && !step.rejected && clause?.fits.has(option.habit) ? clause.clause : undefined,
    );
    this.arrive(step, option);
    const worked =
      changed || (!step.rejected && this.offered.some((now) => !before.has(now)) && step.actions !== undefined);

    const newOptions = place.options.size > known && (worked || !step.rejected);
    const nearer = this.score > this.lifeBest + 1e-9;
    const textNovelty = newText && !step.rejected ? (worked ? 0.2 : 0.1) : 0;
    const novelty = Math.min(
      1,
      (step.rejected ? 0 : shift.novelty) + Number(newPlace) + (newOptions ? (worked ? 0.6 : 0.1) : 0) + textNovelty,
    );
    this.lifeBest = Math.max(this.lifeBest, this.score);
    const best = this.score > this.bestScore + 1e-9;
    this.bestScore = Math.max(this.bestScore, this.score);
    if (step.by !== 'return') this.sinceProgress = best || novelty >= REAL_NEWS ? 0 : this.sinceProgress + 1;
    if (moved) place.dryVisits = novelty >= REAL_NEWS ? 0 : place.dryVisits + 1;
    const fresh = option?.productive && !this.done.has(option);
    if (nearer || ((novelty >= REAL_NEWS || fresh) && worked && !moved)) this.news = [...this.news.slice(-3), this.now];
    for (const [atom, change] of shift.changes) {
      if (change <= 0 || !(atom.held || shift.novel.includes(atom))) continue;
      for (const word of atom.words) this.wordNews.set(word, this.now);
    }
    if (option) {
      this.taken.set(step, option);
      if (worked) this.done.add(option);
      this.review(option, step, { worked, moved, novelty, nearer, scoreChange: this.score - scoreBefore, shift });
    }
    return { option, novelty, score: this.score, shift };
  }

  /** How many times the world has changed since `time`, up to 4. */
  newsSince(time: number): number {
    return this.news.filter((at) => at > time).length;
  }

  private arrive(step: Step<State>, after?: Option): void {
    this.step = step;
    this.place = this.atlas.placeAt(step);
    const known = this.place.options.size;
    this.offered = step.over || step.fault ? [] : this.atlas.survey(step, this.place, this.now, after);
    this.score = this.progress.score(step, this.stock) + this.itinerary.at(step);
    if (this.place.options.size === known) return;
    for (const { habit } of this.offered) Memory.of(this.session).offered(this.place.area ?? '', habit.label);
  }

  private hear({ text, rejected }: Step<State>): boolean {
    const hash = hashText(text.replace(/\d+/g, ''));
    if (text === '' || this.texts.has(hash)) return false;
    this.texts.add(hash);
    if (!rejected) this.relevance.hear(text, this.now);
    return true;
  }

  private learnVitals(option: Option, from: Step<State>, step: Step<State>): boolean {
    const { perception } = this.session;
    let restored = false;
    for (const { path, value, max } of perception.vitals(from)) {
      const change = (perception.vitals(step).find((vital) => vital.path === path)?.value ?? value) - value;
      if (value < max * this.caution) option.triesWhenLow = change > 0 ? 0 : option.triesWhenLow + 1;
      if (change === 0) continue;
      const { sum, worst, best } = option.habit.vitals.get(path) ?? { sum: 0, worst: 0, best: 0 };
      option.habit.vitals.set(path, {
        sum: sum + change,
        worst: Math.min(worst, change),
        best: Math.max(best, change),
      });
      restored ||= change > 0;
    }
    return restored;
  }

  private review(
    option: Option,
    step: Step<State>,
    outcome: { worked: boolean; moved: boolean; novelty: number; nearer: boolean; scoreChange: number; shift: Shift },
  ): void {
    const { worked, moved, novelty, nearer, scoreChange, shift } = outcome;
    const { habit } = option;
    for (const luck of option.tries === 0 ? [habit, habit.verbLuck, habit.nounLuck] : []) {
      luck.tries++;
      luck.hits += worked ? Math.max(novelty, 0.1) : novelty;
    }
    option.tries++;
    option.triedAt = this.now;
    option.absences = 0;
    option.lastNovelty = worked ? novelty : 0;
    option.dry = nearer || (worked && novelty >= REAL_NEWS) ? 0 : option.dry + 1;
    option.failures = worked ? 0 : option.failures + 1;
    option.scoreChange += scoreChange;
    option.payoffs += Number(nearer && !moved);
    if (nearer && !moved) this.payers.add(habit);
    else if (worked && option.dry > 10) this.payers.delete(habit);
    option.productive ||= worked && !moved && (nearer || novelty >= 0.9);
    option.leadsTo = moved && !step.over ? this.place : undefined;
    option.refusal = worked ? '' : step.text.slice(0, 300);
    option.refusalWords = wordsIn(option.refusal).filter((word) => !habit.verbs.includes(word) && !/^\d/.test(word));
    if (option.refusal) this.blocked.add(option);
    else this.blocked.delete(option);
    if (step.fault) habit.faults++;
    if (step.over) {
      const ranOut = this.session.perception.vitals(step).some(({ value }) => value <= 0);
      if (ranOut) this.caution = Math.min(0.8, this.caution + 0.08);
      option.deaths += ranOut ? 0.25 : 1;
    }
    if (!worked || moved) return;
    habit.uses++;
    for (const [atom, change] of shift.changes) {
      if (habit.effects.size < MAX_EFFECTS || habit.effects.has(atom) || atom.held)
        habit.effects.set(atom, (habit.effects.get(atom) ?? 0) + change);
    }
  }
}
