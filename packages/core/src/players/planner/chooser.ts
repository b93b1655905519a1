import type { Cell } from '../search/archive.ts';
import { holdIn, shortfall } from '../search/conditions.ts';
import type { Transition } from '../search/sample.ts';
import { effectsOf, type Option, type Place, type WorldModel } from '../search/world-model.ts';
import type { Appraisal } from './appraisal.ts';
import { distrustOf, penaltyOf } from './costs.ts';
import { Engagement } from './engagement.ts';
import type { Guidance } from './guidance.ts';
import { type Estimate, Regression } from './regression.ts';
import type { Target } from './targets/target.ts';
import { Targets } from './targets/targets.ts';

export interface Intent {
  target: Target;
  plan: Estimate;
}

/** The target that is being worked towards. */
interface Pursuit {
  target: Target;
  /** The lowest that its cost has been, and the steps since. */
  nearest: number;
  idle: number;
  steps: number;
  /** The most that one step of it has shown. */
  found: number;
}

const MOST_PLANS = 30;
const AVOIDED = 2000;
/** A step that shows less than this has shown nothing. */
export const NEWSWORTHY = 0.15;

/** Picks the target with the most value for the actions that it will take, and keeps to it while it comes nearer. */
export class Chooser<State> {
  readonly targets: Targets<State>;

  private readonly appraisal: Appraisal<State>;
  private readonly guidance: Guidance<State>;
  private readonly engagement: Engagement<State>;
  private pursuit: Pursuit | undefined;
  /** Where the chosen action should lead, by the world model of the time. */
  private expected: { model: WorldModel; places: Place[] } | undefined;

  constructor(appraisal: Appraisal<State>, guidance: Guidance<State>) {
    this.guidance = guidance;
    this.appraisal = appraisal;
    this.targets = new Targets(appraisal);
    this.engagement = new Engagement(appraisal);
  }

  /** Whether it is some steps into a pursuit that is getting nearer. */
  get isUnderWay(): boolean {
    return this.pursuit !== undefined && this.pursuit.steps > 1 && this.pursuit.idle < 3;
  }

  /** Without `commits`, it only says what it would choose. */
  choose(cell: Cell<State>, commits = true): Intent | undefined {
    const { observer, danger } = this.appraisal;
    const { pursuit } = this;
    const regression = this.newRegression(cell, false);
    const planFor = (target: Target): Estimate | undefined => {
      const isCure = target.bound && danger.vitals.has(target.bound.variable) && !observer.place.square;
      const plan = (isCure ? this.newRegression(cell, true) : regression).toMeet(target);
      return plan?.first.place === observer.place && observer.sample.offers.has(plan.first.stats.label)
        ? plan
        : undefined;
    };
    // Listing every target is most of the planner's time, so it is skipped while all goes to plan.
    const isOnCourse =
      pursuit?.idle === 0 && pursuit.steps % 6 !== 0 && pursuit.found < NEWSWORTHY && !pursuit.target.isTest;
    const keeps = isOnCourse && danger.health(observer.sample.values) > 0.5 && planFor(pursuit.target);
    const targets = keeps ? [pursuit.target] : this.targets.list();
    targets.push(...this.guidance.targets((label) => cell.exits.get(label)?.uses ?? 0));
    const unfinished = this.engagement.target();
    if (unfinished) targets.push(unfinished);
    const intent = this.bestOf(targets, regression, planFor);
    if (!intent || !commits) return intent;
    this.pursue(intent, regression);
    const places = [...intent.plan.first.exits].flatMap(([place, chance]) => (chance > 0.3 ? [place] : []));
    this.expected = { model: observer.model, places };
    return intent;
  }

  /** `found` is how much the step showed, and `isNearer` whether it brought the goal nearer. */
  learn(transition: Transition<State>, option: Option, found: number, isNearer: boolean): void {
    const { observer, experience, danger } = this.appraisal;
    const { pursuit } = this;
    this.engagement.learn(transition, option, this.targets.isLow);
    if (!pursuit) return;
    const { target } = pursuit;
    const { key, bound } = target;
    this.blame(target, transition, option);
    pursuit.steps++;
    pursuit.found = Math.max(pursuit.found, found, Number(isNearer));
    if (!this.isReached(target, option)) return;
    this.pursuit = undefined;
    if (target.needs && option.failures > 0 && !option.hasNewRefusal) experience.disappoint(key, 0.5);
    const isNewWay = option.tries === 1 && experience.isForTravel(option.stats.label) && option.place.options.size > 6;
    if (!target.option || (target.option.stats.tries > 1 && !isNewWay))
      experience.settle(target.reason, bound ? pursuit.found : found);
    const isLandmark = bound !== undefined && observer.sightings.has(bound.variable);
    const isFruitless = pursuit.found < NEWSWORTHY && !target.option && !(bound && danger.vitals.has(bound.variable));
    if (isLandmark && !isNearer) experience.disappoint(key, isFruitless ? 1 : 0.7);
    else if (isFruitless) experience.disappoint(key, target.place ? 0.7 : 0.3);
  }

  /** Gives up the pursuit, since something else is choosing the actions. */
  pause(): void {
    this.pursuit = undefined;
  }

  /** Gives up all that was begun, since play goes back to another state. */
  abandon(): void {
    this.pause();
    this.engagement.drop();
  }

  private newRegression(cell: Cell<State>, isHealing: boolean): Regression<State> {
    const { appraisal } = this;
    const penalty = (option: Option): number => {
      if (isHealing && appraisal.danger.hurts(option)) return Number.POSITIVE_INFINITY;
      const isAvoided = option.place === appraisal.observer.place && this.guidance.avoids(option.stats.label);
      return isAvoided ? AVOIDED : penaltyOf(appraisal, cell, option);
    };
    return new Regression(appraisal.observer, penalty, (source) => distrustOf(appraisal, source));
  }

  /** Plans for the targets in the order of the most that they could be worth, until none could beat the best. */
  private bestOf(
    targets: Target[],
    regression: Regression<State>,
    planFor: (target: Target) => Estimate | undefined,
  ): Intent | undefined {
    const { danger, experience } = this.appraisal;
    // Small gains on the way may use up what the goal needs, so some lives pass them by.
    const overhead = danger.endings > 0 && experience.lives % 2 === 1 ? 15 : 0.3;
    const ranked = targets.map((target) => {
      const place = target.option?.place ?? target.place;
      const freshness = target.option && !target.isTest ? this.guidance.freshness(target.option) : 1;
      const value = freshness * (target.key === this.pursuit?.target.key ? 2 : 1) * target.value;
      return { target, value, most: value / ((place ? regression.distanceTo(place) : 0) + 1 + overhead) };
    });
    let best: Intent | undefined;
    let bestRate = 0;
    for (const [index, { target, value, most }] of ranked.sort((a, b) => b.most - a.most).entries()) {
      if (most <= bestRate || (index > MOST_PLANS && best)) break;
      const plan = planFor(target);
      const rate = plan ? ((this.squanders(target) ? 0.2 : 1) * value) / (plan.cost + overhead) : 0;
      if (plan && rate > bestRate) [best, bestRate] = [{ target, plan }, rate];
    }
    return best;
  }

  /** Whether it spends money that is being saved for something else. */
  private squanders({ option, needs }: Target): boolean {
    const { worth, relevance, observer } = this.appraisal;
    const { currency } = worth;
    if (!this.targets.isSaving || !currency || !option || relevance.ofLabel(option.stats.label) >= 0.6) return false;
    return (
      needs?.some(({ variable }) => variable === currency) ||
      observer.model.usedUp(option.stats, currency) !== undefined
    );
  }

  private pursue({ target, plan }: Intent, regression: Regression<State>): void {
    const { experience } = this.appraisal;
    const { pursuit } = this;
    if (!pursuit || pursuit.target.key !== target.key) {
      if (pursuit && pursuit.steps > 1) experience.disappoint(pursuit.target.key, 0.1);
      this.pursuit = { target, nearest: plan.cost, idle: 0, steps: 0, found: 0 };
      return;
    }
    pursuit.target = target;
    pursuit.idle = plan.cost < pursuit.nearest - 0.3 ? 0 : pursuit.idle + 1;
    pursuit.nearest = Math.min(pursuit.nearest, plan.cost);
    if (pursuit.idle <= 8 + Math.min(20, pursuit.nearest / 2)) return;
    experience.disappoint(target.key);
    for (const source of regression.chosen.values()) {
      if (source.variable === target.bound?.variable || source.stats === plan.first.stats)
        experience.disappoint(source);
    }
    this.pursuit = undefined;
  }

  /** Counts against a target a step that undid part of the goal, led elsewhere, ended the game or did not bring its yield. */
  private blame({ key, bound }: Target, { from, to, changes }: Transition<State>, { stats }: Option): void {
    const { observer, experience, wants } = this.appraisal;
    if (!bound && wants && wants.score(to.values) < wants.score(from.values) - 0.5) experience.disappoint(key, 2);
    const places = this.expected?.model === observer.model ? this.expected.places : [];
    if (places.length > 0 && !places.includes(observer.place)) experience.disappoint(key, 0.6);
    if (to.step.over) experience.disappoint(key, 1.5);
    const source = bound && effectsOf(stats, bound.sign).get(bound.variable);
    if (source && source.hits > 0.6 * stats.successes && !changes.has(source.variable)) experience.disappoint(key, 0.3);
  }

  private isReached({ option, bound, place, needs = [] }: Target, taken: Option): boolean {
    const { observer } = this.appraisal;
    if (option) return option === taken;
    return bound ? shortfall(bound) === 0 : place === observer.place && holdIn(needs, observer.sample.values);
  }
}
