import type { Action } from '../../contract/game.ts';
import { RELOAD, type Step } from '../../contract/step.ts';
import { type Random, seededRandom } from '../../lib/random.ts';
import { rebind } from '../../perception/meaning.ts';
import { isOffered } from '../../session/offers.ts';
import type { Session } from '../../session/session.ts';
import { Archive } from '../archive.ts';
import type { Choice, Menu } from './choices.ts';
import type { WatchedValue } from './conditions.ts';
import { Novelty } from './novelty.ts';
import { CLEAR_THE_WAY, EVERY_BUTTON, SERIES, Series } from './series.ts';
import type { ProbeTally } from './tally.ts';

export interface Prospect {
  choice: Choice;
  action: Action;
  worth: number;
}

export interface ExplorerOptions {
  tally: ProbeTally;
  /** Worth for each action below which there is nothing left to try. */
  floor: number;
  interestIn: (label: string) => number;
  salt: number;
}

const LONGEST_EXPLORED_LINE = 400;
const MOST_EXPLORED_PLACES = 12;
/** A visit is expected to pay for this many tries. */
const VISIT = 5;
/** As if going back took this many more actions, besides what the game says that a reset costs. */
const RETURN_COST = 2;
/** The most that each of these habits may have of the actions spent so far. */
const EXPLORER_SHARES = { series: 0.2, unoffered: 0.04 };
const UNOFFERED = 'out of turn';
const FEW_UNOFFERED = 6;
/** What a try is worth for making a rule apply for the first time: as much as the first of a verb. */
const UNTESTED_RULE = 6;

/**
 * Tries each action under conditions that it has not met. It acts where it stands, walks to where more is left, or
 * returns to an earlier step, whichever promises most for each action spent.
 */
export class Explorer<State> {
  readonly novelty: Novelty<State>;
  readonly stop: () => void;
  /** Worth for each action of its latest move. */
  rate = Number.POSITIVE_INFINITY;
  private readonly session: Session<State>;
  private readonly settings: ExplorerOptions;
  private readonly archive: Archive<State>;
  private readonly series: Series<State>;
  private readonly random: Random;
  private readonly began: number;
  private readonly menusAt = new Map<string, Menu>();
  /** The variables that have changed on going somewhere, and so say nothing of other places. */
  private readonly local = new Set<WatchedValue>();
  private readonly working: Choice[] = [];
  /** What the best other place promised when last looked for. Anything worth more is tried at once. */
  private bar = 0;
  private heading: string | undefined;
  private hasReloaded = false;

  constructor(session: Session<State>, settings: ExplorerOptions) {
    this.session = session;
    this.settings = settings;
    this.novelty = new Novelty(session, settings.interestIn);
    this.series = new Series(session, this.novelty);
    const worthOf = (step: Step<State>): number => visitWorth(this.options(step).map(({ worth }) => worth));
    this.archive = new Archive(session, { worthOf, visitActions: VISIT + RETURN_COST });
    this.random = seededRandom(session.settings.seed + settings.salt);
    this.began = session.usage.actions;
    this.stop = session.onStep((step) => {
      if (step.by !== 'return' && step.by !== 'proof') this.learn(step);
    });
  }

  /** Takes note of a step, whoever took it. */
  learn(step: Step<State>): void {
    const { novelty } = this;
    const { before } = step;
    if (before) {
      novelty.learn(step, before);
      const choice = novelty.lastChoice(step) as Choice;
      if (choice.worked === 1 && !step.passive && !this.working.includes(choice)) this.working.push(choice);
    }
    if (!this.canGoOn(step)) return;
    const { key, menu, ofState } = novelty.at(step);
    if (before && this.session.perception.places.isTravel(step)) {
      const held = new Set(novelty.at(before).ofState);
      for (const condition of ofState) if (!held.has(condition)) this.local.add(condition.variable);
    }
    const place = this.session.perception.places.placeOf(step);
    // A dialogue hides what a place has to offer, so a short menu does not replace a long one.
    if (menu.size * 2 >= (this.menusAt.get(place)?.size ?? 0)) this.menusAt.set(place, menu);
    this.archive.add(key, step, visitWorth(this.options(step).map(({ worth }) => worth)));
  }

  /** Makes one move. False if nothing is left that is worth one. Before giving up its place, it lets `instead` act. */
  async next(instead?: () => Promise<boolean>): Promise<boolean> {
    const { session, settings } = this;
    session.budgets.check();
    const step = session.current;
    const canGoOn = this.canGoOn(step);
    if (canGoOn && ((await this.reloadOnce(step)) || (await this.repeat(step)) || (await this.stray(step))))
      return true;
    const [here] = canGoOn ? this.options(step) : [];
    const worth = here?.worth ?? 0;
    if (here && worth > Math.max(this.bar, settings.floor) && this.heading === undefined) return this.take(here);

    const walk = here && this.bestWalk(step);
    const toBeat = Math.max(worth, walk?.rate ?? 0, settings.floor);
    const back = session.canReset ? this.archive.best(toBeat) : undefined;
    this.rate = back?.rate ?? toBeat;
    this.bar = this.rate;
    this.heading = undefined;
    if (back) {
      if (await instead?.()) return true;
      const now = await this.count('return', () => this.archive.returnTo(back.line));
      const [first] = this.canGoOn(now) ? this.options(now) : [];
      return first ? this.take(first) : true;
    }
    if (walk && walk.rate >= toBeat) {
      const reason = `on the way to ${walk.place}`;
      const now = await this.count('walk', () => session.step(walk.action, { by: 'probe', reason }));
      const place = session.perception.places.placeOf(now);
      if (place !== walk.next) this.menusAt.delete(walk.place);
      else if (place !== walk.place) this.heading = walk.place;
      const [first] = place === walk.place && this.canGoOn(now) ? this.options(now) : [];
      return first ? this.take(first) : true;
    }
    return here !== undefined && worth >= settings.floor && this.take(here);
  }

  /** What is on offer at a step, the most worth while first. */
  options(step: Step<State>): Prospect[] {
    const situation = this.novelty.at(step);
    const options = [...situation.menu].map(([choice, action]) => {
      const forRules = choice.faults > 0 ? 0 : Math.min(1, this.session.rules.promise(step, action)) * UNTESTED_RULE;
      const worth = (this.novelty.worth(choice, situation) + forRules) * (1 + this.random() / 10);
      return { choice, action, worth };
    });
    return options.sort((a, b) => b.worth - a.worth);
  }

  private async take({ choice, action, worth }: Prospect): Promise<true> {
    const { session } = this;
    const habit = this.habitOf(choice);
    this.rate = worth;
    // There is reason to come back to a step that has more than one good try.
    if (worth > this.bar / 2) await session.checkpoints.mark();
    await this.count(habit, () => session.step(action, { by: 'probe', reason: habit }));
    return true;
  }

  private habitOf(choice: Choice): string {
    if (choice.action.kind === RELOAD.kind) return 'save and load';
    if (choice.tries === 0) return 'something new';
    return choice === this.novelty.lastChoice(this.session.current) ? 'do it again' : 'in other circumstances';
  }

  /** As soon as there is progress to lose, since a series may take all of a small budget. */
  private async reloadOnce(step: Step<State>): Promise<boolean> {
    const { session } = this;
    if (this.hasReloaded || !session.supports('reload') || !step.before) return false;
    if (session.perception.effects(step).changes.length === 0) return false;
    const reload = this.options(step).find(({ action }) => action.kind === RELOAD.kind);
    if (!reload) return false;
    this.hasReloaded = true;
    return this.take(reload);
  }

  private async repeat(step: Step<State>): Promise<boolean> {
    if (this.series.mayBeFrozen(step)) {
      await this.count(EVERY_BUTTON, () => this.series.pressEveryButton());
      return true;
    }
    const helper = this.series.helperFor(step);
    if (helper) {
      await this.count(CLEAR_THE_WAY, () => this.series.clearTheWay(helper));
      return true;
    }
    if (!this.isWithinShare(SERIES, EXPLORER_SHARES.series)) return false;
    if (!this.series.isDue(step, this.isWithinShare(SERIES, EXPLORER_SHARES.series * 0.75))) return false;
    await this.count(SERIES, () => this.series.play());
    return true;
  }

  /** Sends an action that the game has just withdrawn, or that it offered somewhere else. */
  private async stray(step: Step<State>): Promise<boolean> {
    const { session, novelty, working } = this;
    // Templates say what their author wants sent, so only a game's own list is ever strayed from.
    if (!step.actions || !step.before || !session.canReset || !session.unoffered.worthTrying) return false;
    if (!this.isWithinShare(UNOFFERED, EXPLORER_SHARES.unoffered)) return false;
    const situation = novelty.at(step);
    if (session.perception.effects(step).moved) return false;
    const last = novelty.lastChoice(step);
    const withdrawn = [...novelty.at(step.before).menu.keys()].filter((choice) => !situation.menu.has(choice));
    const others = Array.from({ length: FEW_UNOFFERED }, () => working[Math.floor(this.random() * working.length)]);
    let best: Prospect | undefined;
    for (const choice of [last, ...withdrawn.slice(0, FEW_UNOFFERED), ...others]) {
      if (!choice || choice.worked === 0 || situation.menu.has(choice)) continue;
      const worth = novelty.worth(choice, situation, false) * (choice === last ? 1 : 0.4);
      if (worth <= (best?.worth ?? this.bar)) continue;
      const action = choice === last ? step.action : rebind(choice.action, choice.meaning, step);
      if (session.allows(action) && !isOffered(session, action, step)) best = { choice, action, worth };
    }
    if (!best) return false;
    const { choice, action } = best;
    // Its id may mean something else by now, and the step would then be ticked off under that other name.
    novelty.tick(choice, situation, false);
    await this.count(UNOFFERED, () => session.step(action, { by: 'probe', reason: UNOFFERED, unoffered: true }));
    return true;
  }

  /** Takes what play has made true to a place where it has not been tried. */
  private bestWalk(step: Step<State>): { place: string; next: string; action: Action; rate: number } | undefined {
    const { novelty } = this;
    const { key, ofState, menu } = novelty.at(step);
    const carried = { key, ofState: ofState.filter(({ variable }) => !this.local.has(variable)), ofLine: [] };
    let best: ReturnType<typeof this.bestWalk>;
    let looked = 0;
    const { places } = this.session.perception;
    for (const { node: place, distance, first } of places.around(places.placeOf(step))) {
      if (looked++ >= MOST_EXPLORED_PLACES) break;
      const action = menu.get(novelty.choices.of(rebind(first.action, first.meaning, step), step));
      if (!action) continue;
      const worths = [...(this.menusAt.get(place)?.keys() ?? [])].map((choice) =>
        menu.has(choice) ? 0 : novelty.worth(choice, carried),
      );
      const rate = (visitWorth(worths) * (place === this.heading ? 1.2 : 1)) / (distance + VISIT);
      if (rate > (best?.rate ?? 0)) best = { place, next: first.to, action, rate };
    }
    return best;
  }

  private canGoOn(step: Step<State>): boolean {
    return (
      !step.fault &&
      !step.over &&
      !step.acceptedUnoffered &&
      (step.number < LONGEST_EXPLORED_LINE || !this.session.canReset)
    );
  }

  private isWithinShare(habit: string, share: number): boolean {
    return this.settings.tally.actionsOf(habit) <= (this.session.usage.actions - this.began) * share;
  }

  private count<Result>(habit: string, work: () => Promise<Result>): Promise<Result> {
    return this.settings.tally.count(habit, this.session.usage, work);
  }
}

function visitWorth(worths: number[]): number {
  return worths
    .sort((a, b) => b - a)
    .slice(0, VISIT)
    .reduce((sum, worth) => sum + worth, 0);
}
