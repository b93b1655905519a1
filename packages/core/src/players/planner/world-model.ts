import { type Step, stepsTo } from '../../contract/step.ts';
import { STAGE_KEY } from '../../perception/english/keys.ts';
import { names } from '../../perception/english/names.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import type { ActionStats, KnownPlace, PlacedAction, ResourceChanges } from './action-stats.ts';
import { Danger } from './danger.ts';
import { Itinerary } from './itinerary.ts';
import { Needs } from './needs.ts';
import { OptionMap } from './option-map.ts';
import { Progress } from './progress.ts';
import { Refusals, replyHash } from './refusals.ts';
import { Relevance } from './relevance.ts';
import { type Resource, type ResourceDelta, Resources } from './resources.ts';

/** What a step was worth. */
export interface StepSummary {
  option: PlacedAction | undefined;
  novelty: number;
  score: number;
  /** The harm done to others, as shares of their health. */
  damage: number;
  delta: ResourceDelta;
}

const LARGEST_EFFECT = 30;
const REAL_NEWS = 0.15;
const LONGEST_RECALL = 1000;

/** All that the planner has learned, and where it now stands. */
export class WorldModel<State> {
  readonly map: OptionMap<State>;
  readonly resources: Resources<State>;
  readonly relevance: Relevance;
  readonly itinerary: Itinerary<State>;
  /** When there was last more of something by each name, and when there was first any. */
  readonly firstNews = new Map<string, number>();
  readonly wordNews = new Map<string, number>();
  readonly needs = new Needs();
  readonly refusals = new Refusals();
  readonly danger: Danger<State>;
  /** Options that have brought the goal nearer, with the effect by which they did. */
  readonly rewarded = new Map<PlacedAction, ResourceChanges>();
  /** What the plan is short of, and when one of those last reached a new height. */
  readonly wanted = new Set<Resource>();
  savedAt = -1;
  /** What buying uses up. */
  currency: Resource | undefined;
  /** The number of steps seen. Every time in this class is a value of it. */
  now = 0;
  /** The last few times that a step brought progress or novelty, other than a change of place. */
  news: number[] = [];
  sinceProgress = 0;
  score = 0;
  bestScore = Number.NEGATIVE_INFINITY;
  /** When the goal last came nearer. */
  nearerAt = -1;
  /** When the score last rose, or a tool last changed something outside the inventory. */
  workedAt = -1;
  /** When what the goal calls for last changed, or something that it names was first held. */
  aimsChangedAt = -1;
  /** When the game last gave the goal's objective in new words, which outdates what was refused before. */
  restatedAt = -1;
  /** The last option, if it moved a number of the very thing that it was aimed at, such as its distance. */
  focus: PlacedAction | undefined;
  lives = 0;
  /** What has been done on the way to the current step. */
  done = new Set<PlacedAction>();
  place!: KnownPlace;
  offered: PlacedAction[] = [];
  step!: Step<State>;

  private readonly session: Session<State>;
  private readonly goal: Goal<State> | undefined;
  private readonly progress: Progress<State>;
  private readonly texts = new Set<number>();
  /** Options that changed no state but got a reply of their own, with that reply. */
  readonly telling = new WeakMap<PlacedAction, string>();
  private recalling = false;
  private taken = new WeakMap<Step<State>, PlacedAction>();
  private readonly repaid = new WeakSet<PlacedAction>();
  private lifeBest = Number.NEGATIVE_INFINITY;

  constructor(session: Session<State>, goal: Goal<State> | undefined) {
    this.session = session;
    this.map = new OptionMap(session);
    this.danger = new Danger(session.perception);
    this.resources = new Resources(session.perception);
    this.progress = new Progress(goal, session.perception);
    this.relevance = new Relevance(goal?.text ?? '', goal?.hints.words ?? '');
    this.goal = goal;
    this.itinerary = new Itinerary(goal?.text ?? '');
  }

  /** Learns the map and the mechanics from play that came before this goal was set. `done` never sees those steps. */
  recall(last: Step<State>): void {
    const steps = stepsTo(last, Math.max(0, last.number - LONGEST_RECALL));
    const first = steps[0]?.before;
    if (!first) return;
    this.recalling = true;
    this.resume(first);
    for (const step of steps) this.learn(step);
    this.recalling = false;
    this.taken = new WeakMap();
    this.aimsChangedAt = this.restatedAt = this.now + 1;
    this.bestScore = Number.NEGATIVE_INFINITY;
    this.sinceProgress = 0;
    this.itinerary.forget();
  }

  /** Picks up at a step that did not follow from the last: the start, a reset or a load. */
  resume(step: Step<State>, sameAs: Step<State> = step): StepSummary {
    this.lives++;
    this.refusals.lift();
    this.now++;
    this.done = new Set(stepsTo(sameAs).flatMap((earlier) => this.taken.get(earlier) ?? []));
    this.itinerary.record(step, sameAs, undefined);
    const delta = this.resources.moveTo(step);
    this.see(delta);
    this.hear(step);
    this.arrive(step);
    this.lifeBest = this.score;
    this.bestScore = Math.max(this.bestScore, this.score);
    return { option: undefined, novelty: 0, score: this.score, damage: 0, delta };
  }

  learn(step: Step<State>): StepSummary {
    const { perception } = this.session;
    const from = this.step;
    const option = step.passive ? undefined : this.map.optionFor(step.action, from, this.place);
    const clause =
      option &&
      this.itinerary.next(
        from,
        this.offered.map(({ stats }) => stats),
      );
    const scoreBefore = this.score;
    const fought = this.place;
    if (option?.settings) {
      const panel = this.map.panelOf(option);
      option.settings.set(panel, (option.settings.get(panel) ?? 0) + 1);
    }
    this.now++;
    if (option) this.map.noteWalk(step, from, option.stats);
    const delta = this.resources.moveTo(step);
    if (option) this.map.toolbelt.learn(option.control, perception.body(from), perception.body(step), delta);
    const place = this.map.placeAt(step);
    const moved = place !== this.place;
    const newPlace = place.seenAt < 0;
    const known = place.options.size;
    const vitalsMoved = option ? this.danger.learnVitals(option, from, step) : false;
    const before = new Set(this.offered);
    const newText = this.hear(step);
    this.see(delta);
    if (moved) this.resources.noteScenery(delta);
    const damage = moved
      ? 0
      : [...delta.changes].reduce(
          (sum, [resource, change]) => sum + (resource.foe && change < 0 ? -change / resource.highest : 0),
          0,
        );
    const changed = !step.rejected && (moved || delta.changes.size > 0 || vitalsMoved);
    this.itinerary.record(
      step,
      from,
      option && !step.rejected && clause?.fits.has(option.stats) ? clause.clause : undefined,
    );
    this.arrive(step, option);
    const worked =
      changed || (!step.rejected && this.offered.some((now) => !before.has(now)) && step.actions !== undefined);

    this.danger.review(from, step, { damage, fought, fled: moved, now: this.now });
    const newOptions = place.options.size > known && (worked || !step.rejected);
    const nearer = this.score > this.lifeBest + 1e-9;
    const textNovelty = newText && !step.rejected ? (worked ? 0.2 : 0.1) : 0;
    const found =
      (step.rejected ? 0 : delta.novelty) + Number(newPlace) + (newOptions ? (worked ? 0.6 : 0.1) : 0) + textNovelty;
    // Dropping a thing makes a new state in every place, so such novelty is discounted.
    const novelty =
      Math.min(1, found) *
      (option && (this.wastes(option.stats) || this.undoes(from, option)) && option.stats.verb.tries > 0 ? 0.1 : 1);
    // A new stage starts its counters afresh.
    this.lifeBest = delta.novelty >= 1 && !moved ? this.score : Math.max(this.lifeBest, this.score);
    if (nearer) this.nearerAt = this.now;
    const tended = option?.tool !== undefined && changed && ![...delta.changes.keys()].some(({ held }) => held);
    if (this.score > scoreBefore || (tended && this.score === scoreBefore)) this.workedAt = this.now;
    const best = this.score > this.bestScore + 1e-9;
    this.bestScore = Math.max(this.bestScore, this.score);
    if (delta.novel.some((resource) => this.wanted.has(resource))) this.savedAt = this.now;
    const progressed = best || novelty >= REAL_NEWS || this.savedAt === this.now;
    if (step.by !== 'return') this.sinceProgress = progressed ? 0 : this.sinceProgress + 1;
    if (moved) place.staleVisits = newOptions ? 0 : place.staleVisits + 1;
    // A new text with no change of state may be a hidden effect, which is worth repeating in each life.
    const told =
      option !== undefined && !worked && !step.rejected && (newText || this.telling.get(option) === step.text);
    if (told && !this.done.has(option) && this.refusals.sharing(option) === 1) {
      this.telling.set(option, step.text);
      this.taken.set(step, option);
      this.done.add(option);
      this.noteNews();
    }
    const fresh = option?.productive && !this.done.has(option);
    if (nearer || ((novelty >= REAL_NEWS || fresh) && worked && (!moved || delta.novel.some(({ held }) => held))))
      this.noteNews();
    for (const [resource, change] of delta.changes) {
      if (change <= 0 || (moved && !resource.held) || (option?.stats.wasteful && !resource.held)) continue;
      for (const word of resource.words) this.wordNews.set(word, this.now);
      for (const word of resource.records === 1 && resource.amount === change && delta.novel.includes(resource)
        ? resource.words
        : [])
        this.firstNews.set(word, this.now);
    }
    if (option) {
      if (worked) this.taken.set(step, option);
      if (worked && !moved && !this.done.has(option))
        for (const word of [...option.stats.nouns, ...option.stats.topics]) this.wordNews.set(word, this.now);
      if (worked) this.done.add(option);
      option.stats.damage += damage;
      this.review(option, step, { worked, moved, novelty, nearer, best, scoreChange: this.score - scoreBefore, delta });
    }
    return { option, novelty, score: this.score, damage, delta };
  }

  /** How many times the world has changed since `time`, up to 4. */
  newsSince(time: number): number {
    return this.news.filter((at) => at > time).length;
  }

  /** Whether it throws something away, and the goal did not ask for that. */
  wastes({ wasteful, verbs }: ActionStats): boolean {
    return wasteful && !verbs.some((verb) => this.relevance.inGoal(verb));
  }

  private noteNews(): void {
    this.news = [...this.news.slice(-3), this.now];
  }

  private undoes(last: Step<State>, { stats }: PlacedAction): boolean {
    const previous = this.taken.get(last)?.stats;
    return previous?.wasteful === true && previous.nouns.join() === stats.nouns.join();
  }

  private see({ novel, gained }: ResourceDelta): void {
    const restated = this.relevance.see(gained);
    if (restated) this.restate();
    if (restated || novel.some((resource) => resource.held && this.relevance.of([], resource.words) > 0.5))
      this.aimsChangedAt = this.now;
    if (novel.length === 0) return;
    this.needs.see(gained);
    for (const resource of novel) if (resource.held) this.needs.learnName(resource.words);
  }

  /** The objective changed, so attacks that brought no progress may do so now. */
  private restate(): void {
    this.restatedAt = this.now;
    for (const option of this.done) if (option.stats.damage > 0) Object.assign(option, { unpaid: 0, staleTries: 0 });
  }

  private arrive(step: Step<State>, after?: PlacedAction): void {
    this.step = step;
    this.danger.warnings.see(step.changes);
    this.place = this.map.placeAt(step);
    const known = this.place.options.size;
    this.offered = step.over || step.fault ? [] : this.map.survey(step, this.place, this.now, after);
    if (!this.recalling) {
      for (const path of this.goal?.hints.pathsRead(step) ?? []) this.relevance.noteRead(path);
      this.score = this.progress.score(step, this.resources, this.map.placeKeys) + this.itinerary.at(step);
    }
    if (this.place.options.size === known) return;
    for (const { stats } of this.offered) {
      this.session.memory.offered(this.place.area ?? '', stats.label);
      if (!stats.travels) this.needs.learnName(stats.nouns);
      if (stats.nouns.every((noun) => /^\d/.test(noun))) this.needs.learnName(stats.topics);
    }
  }

  private hear({ text, rejected, action }: Step<State>): boolean {
    const hash = replyHash(text, action);
    if (text === '' || this.texts.has(hash)) return false;
    this.texts.add(hash);
    if (!rejected) this.relevance.hear(text, this.now);
    return true;
  }

  private review(
    option: PlacedAction,
    step: Step<State>,
    outcome: {
      worked: boolean;
      moved: boolean;
      novelty: number;
      nearer: boolean;
      best: boolean;
      scoreChange: number;
      delta: ResourceDelta;
    },
  ): void {
    const { worked, moved, novelty, nearer, scoreChange, delta } = outcome;
    const { stats } = option;
    if (!worked && this.refusals.isBlanket(option, step)) return;
    for (const rates of option.tries === 0 ? [stats, stats.verb, stats.noun] : []) {
      rates.tries++;
      rates.hits += worked && rates !== stats ? Math.max(novelty, 0.1) : novelty;
    }
    option.tries++;
    option.triedAt = this.now;
    stats.triedAt = this.now;
    const [target] = Object.values(step.action).slice(1);
    const onTarget = step.changes.some(
      ({ path, after }) => typeof after === 'number' && path.includes(`[${target}].`) && !names('inventory', path),
    );
    this.focus = worked && onTarget ? option : undefined;
    option.absences = 0;
    option.lastNovelty = !worked
      ? 0
      : delta.novel.some((resource) => resource.numeric && this.resources.lasts(resource))
        ? novelty
        : novelty * 0.15;
    option.staleTries = nearer || (worked && novelty >= REAL_NEWS) ? 0 : option.staleTries + 1;
    option.failures = worked ? 0 : option.failures + 1;
    stats.failures = worked || stats.travels || stats.stride ? 0 : stats.failures + 1;
    if (!worked && !stats.travels && !stats.stride) stats.failedAt = this.now;
    option.scoreChange += scoreChange;
    option.unpaid = nearer ? 0 : option.unpaid + 1;
    option.payoffs += Number(nearer && !moved);
    option.productive ||= worked && !moved && (nearer || novelty >= 0.9);
    option.departures += Number(moved);
    option.leadsTo = moved && !step.over ? this.place : undefined;
    this.refusals.note(option, step, { worked, moved });
    if (step.fault) stats.faults++;
    if (step.over) option.deaths += this.danger.ranOut(step) ? 0.25 : 1;
    if (!worked || moved) return;
    stats.uses++;
    stats.usedUp = option.seenAt < this.now && stats.damage === 0 && !stats.acquires;
    const effect: ResourceChanges = new Map(
      [...delta.changes].filter(([resource], index) => resource.held || index < LARGEST_EFFECT),
    );
    this.map.noteEffect(option, effect);
    const counted = [...effect.keys()].some(
      (resource) => this.progress.tallies(resource) && !STAGE_KEY.test(resource.leaf),
    );
    if (nearer && !option.settings && (counted || (outcome.best && this.repaid.has(option))))
      this.rewarded.set(option, effect);
    if (outcome.best) this.repaid.add(option);
    if (stats.pays)
      this.currency =
        [...effect].find(([resource, change]) => resource.held && resource.numeric && change < 0)?.[0] ?? this.currency;
    if (this.currency) this.session.perception.noise.keep(this.currency.field);
  }
}
