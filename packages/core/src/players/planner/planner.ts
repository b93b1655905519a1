import type { Action, Json } from '../../contract/game.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { type Random, seededRandom } from '../../lib/random.ts';
import { readDocs } from '../../perception/docs.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import type { Decision, Policy } from '../player.ts';
import type { Label } from '../search/labels.ts';
import { Observer } from '../search/observer.ts';
import { MOST_OFFERS } from '../search/offers.ts';
import type { Sample, Transition } from '../search/sample.ts';
import { namingWords } from '../search/variables.ts';
import type { Option } from '../search/world-model.ts';
import { Appraisal } from './appraisal.ts';
import { Chooser, type Intent, NEWSWORTHY } from './chooser.ts';
import { Danger } from './danger.ts';
import { Guidance } from './guidance.ts';
import { Leads } from './leads.ts';
import { lessonsOf } from './lessons.ts';
import { type News, NewsMeter } from './novelty.ts';
import { Relevance } from './relevance.ts';
import { Returns } from './returns.ts';
import { Rollouts } from './rollouts.ts';
import { StallSearch } from './stall-search.ts';
import { Wants } from './wants.ts';

const LONGEST_RECALL = 1000;
const COSTLIEST_RETURN = 150;
/** A line of play that is lost counts as this many actions without a gain. */
const LOST_LINE = 8;

/** Plays towards a goal with no model: it plans over what play has shown, and searches where that stalls. */
export class Planner<State> implements Policy<State> {
  readonly ready: Promise<void>;
  readonly stop: () => void;
  /** The actions since play showed something new, or came nearer to the goal than ever. */
  sinceProgress = 0;

  private readonly session: Session<State>;
  private readonly start: Step<State>;
  private readonly forwardOnly: boolean;
  private readonly random: Random;
  private readonly observer: Observer<State>;
  private readonly wants: Wants<State> | undefined;
  private readonly relevance = new Relevance();
  private readonly danger: Danger<State>;
  private readonly appraisal: Appraisal<State>;
  private readonly guidance: Guidance<State>;
  private readonly leads: Leads<State>;
  private readonly chooser: Chooser<State>;
  private readonly news: NewsMeter<State>;
  private readonly returns: Returns<State>;
  private readonly search: StallSearch<State>;
  private bestScore = Number.NEGATIVE_INFINITY;
  /** The best worth since the last return. */
  private lifeBest = Number.NEGATIVE_INFINITY;
  /** Like `sinceProgress`, but winning back what an earlier life had takes some off. */
  private sinceGain = 0;
  private stalls = 0;
  private isExploring = false;
  /** The last return, until an action has followed it. */
  private returning: { to: Step<State>; cost: number } | undefined;

  constructor(
    session: Session<State>,
    goal: Goal<State> | undefined,
    forwardOnly: boolean,
    remembers = session.memory.steers,
    seed = session.settings.seed + session.usage.actions,
  ) {
    this.session = session;
    this.start = session.current;
    this.forwardOnly = forwardOnly || !session.canReset;
    this.random = seededRandom(seed);
    this.observer = new Observer(session);
    const { observer, random, start } = this;
    const earlier = goal?.start === start ? stepsTo(start, Math.max(0, start.number - LONGEST_RECALL)) : [];
    observer.variables.moveTo((earlier[0]?.before ?? start).state as Json);
    this.guidance = new Guidance(session, observer, goal?.text ?? '', remembers);
    this.wants = goal && new Wants(session, observer, goal);
    this.danger = new Danger(session, observer);
    this.appraisal = new Appraisal(observer, this.relevance, this.danger, this.wants, seed);
    this.leads = new Leads(session, this.appraisal);
    this.chooser = new Chooser(this.appraisal, this.guidance);
    this.news = new NewsMeter(observer, (variable) => this.appraisal.weight(variable));
    this.returns = new Returns(this.appraisal, random, session.checkpoints);
    this.search = new StallSearch(observer, this.returns, new Rollouts(this.appraisal, random), random);
    this.relevance.add(goal?.text ?? '', 1);
    this.recall(earlier);
    this.jumpTo(start);
    this.stop = session.onStep((step) => this.learn(step));
    this.ready = this.readDocs(goal);
    this.ready.catch(() => {});
  }

  /** The step that came nearest to the goal. */
  get furthest(): Step<State> {
    return this.furthestSample().step;
  }

  /** What a task that gave up has learnt, as notes. */
  lessons(): string[] {
    return lessonsOf(this.observer.model, this.wants?.bounds.values() ?? [], this.furthestSample());
  }

  /** Sentences, such as a model draws from the docs, whose words make actions more relevant. */
  recommend(texts: readonly string[]): void {
    for (const text of texts) this.relevance.add(text, 0.8);
    this.leads.isStale = true;
  }

  /** The actions on offer, best first. Its head is the shortlist. */
  rank(step: Step<State>): Action[] {
    const { observer, appraisal, guidance } = this;
    if (observer.sample.step !== step) this.jumpTo(step);
    const first = observer.sample.offers.size > 0 ? this.choose(false)?.plan.first : undefined;
    const values = new Map<Label, number>();
    for (const { option, value } of this.chooser.targets.list()) {
      if (option?.place !== observer.place) continue;
      values.set(option.stats.label, Math.max(value, values.get(option.stats.label) ?? 0));
    }
    const worth = (label: Label): number => {
      if (label === first?.stats.label) return Number.MAX_VALUE;
      return guidance.avoids(label) ? 0 : (values.get(label) ?? 0) + 0.05 * appraisal.interest(label);
    };
    const ranked = [...observer.sample.offers].sort(([a], [b]) => worth(b) - worth(a));
    const offered = this.session.offered(step);
    // A huge menu is only sampled, and the sample may lack what the goal names.
    const named = offered.length > MOST_OFFERS ? offered.filter((action) => this.isNamed(action, step)) : [];
    return [...new Set([...named, ...ranked.map(([, action]) => action), ...offered])];
  }

  async next(step: Step<State>): Promise<Decision<State>> {
    await this.ready;
    const { observer, search, danger } = this;
    if (observer.sample.step !== step) this.jumpTo(step);
    if (this.returning) search.restart(this.returning.cost);
    if (observer.sample.offers.size === 0) {
      this.sinceGain += LOST_LINE;
      // Under a deadline, what was learnt late is best used from the first day.
      const hasDeadline = this.appraisal.worth.age(observer.sample) !== undefined;
      return this.explore() ?? this.startOver(hasDeadline && danger.endings % 2 === 0);
    }
    const isSaved = !this.forwardOnly && (await this.session.checkpoints.mark());
    if (isSaved) this.returns.archive.noteSave(observer.sample);
    if (isSaved && this.shouldLeaveSpoiltLine()) {
      this.sinceGain += LOST_LINE;
      return this.startOver(false);
    }
    const defence = danger.warnings.defence(observer.sample);
    if (defence && this.random() < 0.95) return this.take(defence, 'a heavy blow is coming');
    return this.explore() ?? this.leaveSearch() ?? this.plan();
  }

  private isNamed(action: Action, step: Step<State>): boolean {
    const words = namingWords(this.session.perception.label(action, step));
    return words.length > 0 && words.every((word) => this.relevance.ofName([word]) > 0.9);
  }

  private plan(): Decision<State> {
    const intent = this.choose();
    if (!intent || this.isStalled(intent)) {
      this.beginSearch();
      const decision = this.explore();
      if (decision) return decision;
    }
    if (intent) return this.take(intent.plan.first.stats.label, intent.target.reason);
    const labels = [...this.observer.sample.offers.keys()];
    return this.take(labels[Math.floor(this.random() * labels.length)] as Label, 'little else is left');
  }

  private choose(commits = true): Intent | undefined {
    this.leads.refresh();
    return this.chooser.choose(this.returns.archive.current, commits);
  }

  private take(label: Label, reason: string): Decision<State> {
    return { action: this.observer.sample.offers.get(label) as Action, by: 'planner', reason };
  }

  /** It waits longer for a plan that promises much, unless such plans have often ended badly. */
  private isStalled({ target, plan }: Intent): boolean {
    const { reflection, stallActions } = this.session.settings.agent;
    const { endings } = this.danger;
    const rate = target.value / (plan.cost + 1);
    const isTrusted = this.stalls < 2 || endings < 5;
    let patience = rate < 0.01 ? 0.6 : 2;
    if (isTrusted && (rate > 0.3 || this.chooser.isUnderWay)) patience = 6;
    const isUntried = target.option?.stats.tries === 0 || (target.option?.tries === 0 && rate > 0.05);
    if (isUntried && endings === 0) patience = 16;
    return reflection && this.sinceGain > patience * stallActions;
  }

  /** Play by chance lasts longer in a small game, and the more often planning has stalled. */
  private beginSearch(): void {
    const { experience } = this.appraisal;
    const options = [...this.observer.model.places.values()].reduce((sum, place) => sum + place.options.size, 1);
    const actions = Math.max(15, Math.min(150, 6000 / options));
    this.isExploring = true;
    this.search.begin(actions * (1 + Math.min(2, this.stalls / 3)));
    experience.forgive(0.7);
    experience.lives++;
  }

  private explore(): Decision<State> | undefined {
    if (this.search.left <= 0) return undefined;
    this.chooser.pause();
    const next = this.search.next(this.forwardOnly || this.returning ? undefined : this.affordable);
    if (next && 'state' in next) return this.returnTo(next);
    const isAllowed = next && this.observer.sample.offers.has(next) && !this.guidance.avoids(next);
    return isAllowed ? this.take(next, 'searching for a state not seen yet') : undefined;
  }

  /** After a search that found nothing, planning takes over from the best state, or now and then from the start. */
  private leaveSearch(): Decision<State> | undefined {
    if (!this.isExploring) return undefined;
    this.isExploring = false;
    this.sinceGain = 0;
    const period = this.danger.endings > 0 && !this.observer.place.square ? 2 : 4;
    const afresh = this.stalls++ % period === (this.danger.endings > 0 ? 1 : 3);
    if (this.forwardOnly || this.sinceProgress <= 5) return undefined;
    if (afresh) return this.startOver(true);
    const from = this.returns.fallback(this.affordable, true);
    return from && this.returnTo(from);
  }

  /** In some lives play goes on, since a way to mend the goal may yet turn up. */
  private shouldLeaveSpoiltLine(): boolean {
    if (this.returning || this.search.left > 0 || this.appraisal.experience.lives % 5 < 2) return false;
    return this.wants?.isSpoilt(this.observer.sample.values) ?? false;
  }

  /** The most actions that a return may cost. */
  private get affordable(): number {
    return Math.max(this.start.number, Math.min(COSTLIEST_RETURN, this.session.budgets.actionsLeft / 6));
  }

  private startOver(afresh: boolean): Decision<State> {
    const { fault, over, number } = this.session.current;
    const neverBegan = this.start.over || (number === this.start.number && this.observer.sample.offers.size === 0);
    if (this.forwardOnly || neverBegan) {
      if (fault) return { stop: { reason: 'fault', message: `the game could not go on after a ${fault.kind}` } };
      return { stop: { reason: 'over', message: over ? 'the game ended' : 'no action is on offer' } };
    }
    const { experience } = this.appraisal;
    experience.lives++;
    experience.forgive(afresh ? 0.15 : 0.5);
    // A return that led straight to an end is not followed by another like it.
    const from = afresh || this.returning ? undefined : this.returns.fallback(this.affordable, false);
    return this.returnTo(from ?? this.start);
  }

  private returnTo(step: Step<State>): Decision<State> {
    this.returning = { to: step, cost: this.session.checkpoints.cost(step) };
    this.sinceGain += this.returning.cost;
    this.chooser.abandon();
    return { returnTo: step };
  }

  private furthestSample(): Sample<State> {
    const { returns } = this;
    const cells = [...returns.archive.cells.values()];
    return cells.reduce((best, cell) => (returns.worth(cell) > returns.worth(best) ? cell : best)).sample;
  }

  /** Learns the map and the mechanics from play that came before this goal was set. `done` never sees those steps. */
  private recall(steps: readonly Step<State>[]): void {
    const { observer } = this;
    const { experience, worth } = this.appraisal;
    let last: Step<State> | undefined;
    for (const step of steps) {
      if (!step.before || step.passive) continue;
      if (step.before !== last) observer.jumpTo(step.before);
      const { transition, option } = observer.learn(step);
      this.danger.learn(transition);
      experience.learn(option, this.news.of(transition), worth.currency);
      last = step;
    }
    if (!last) return;
    // What was of no use for another goal may serve this one.
    experience.nearerAt = observer.model.now + 1;
    experience.changes.push(experience.nearerAt);
  }

  private jumpTo(step: Step<State>): void {
    this.observer.jumpTo(step);
    const original = this.returning?.to.number === step.number ? this.returning.to : undefined;
    this.guidance.resume(step, original ?? (step.passive && step.before ? step.before : step));
    this.danger.presume(step);
    this.wants?.update(step);
    this.news.see(this.observer.sample.offers.keys());
    this.returns.record();
    this.lifeBest = this.returns.worthOf(this.observer.sample);
  }

  private learn(step: Step<State>): void {
    if (step.by === 'proof' || step.by === 'return' || !step.before || step.passive) return;
    const { observer, danger, appraisal } = this;
    if (observer.sample.step !== step.before) this.jumpTo(step.before);
    const { transition, option } = observer.learn(step);
    danger.learn(transition);
    if (observer.model.now < 50 || observer.model.now % 20 === 0) danger.presume(step);
    this.wants?.update(step);
    const news = this.news.of(transition);
    appraisal.experience.learn(option, news, appraisal.worth.currency);
    this.leads.learn(transition, option, news);
    this.returns.record(transition, news.all);
    this.returning = undefined;
    this.measureProgress(transition, option, news);
  }

  private measureProgress(transition: Transition<State>, option: Option, news: News): void {
    const score = (sample: Sample): number => this.wants?.score(sample.values) ?? 0;
    const reached = score(transition.to);
    const progressed = this.guidance.learn(transition) || reached > this.bestScore + 1e-9 || news.all >= NEWSWORTHY;
    const worth = this.returns.worthOf(transition.to);
    this.sinceProgress = progressed ? 0 : this.sinceProgress + 1;
    this.sinceGain = progressed ? 0 : Math.max(0, this.sinceGain + (worth > this.lifeBest + 0.05 ? -5 : 1));
    this.bestScore = Math.max(this.bestScore, reached);
    this.lifeBest = Math.max(this.lifeBest, worth);
    this.search.learn(transition, option, news);
    this.chooser.learn(transition, option, news.all, reached > score(transition.from));
  }

  private async readDocs(goal: Goal<State> | undefined): Promise<void> {
    const docs = await readDocs(this.session);
    if (docs.length === 0 || !goal) return;
    const { DocIndex } = await import('../../perception/doc-index.ts');
    const passages = new DocIndex(docs).search(goal.text, 4);
    for (const [rank, { text }] of passages.entries()) this.relevance.add(text, 0.45 / (1 + rank / 4));
  }
}
