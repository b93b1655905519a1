import type { Action, Json } from '../../contract/game.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { parentOf, splitPath } from '../../lib/paths.ts';
import { type Random, seededRandom } from '../../lib/random.ts';
import { callUser } from '../../lib/user-code.ts';
import { readDocs } from '../../perception/docs.ts';
import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import type { Decision, Policy } from '../player.ts';
import { holdIn, shortfall } from '../search/conditions.ts';
import type { Label } from '../search/labels.ts';
import { Observer, sameTarget } from '../search/observer.ts';
import type { Sample } from '../search/sample.ts';
import { namingWords } from '../search/variables.ts';
import type { Option, Place, Yield } from '../search/world-model.ts';
import { Danger } from './danger.ts';
import { Explorer } from './explorer.ts';
import { Guidance } from './guidance.ts';
import { lessonsOf } from './lessons.ts';
import { Novelty } from './novelty.ts';
import { type Plan, Regression } from './regression.ts';
import { Relevance } from './relevance.ts';
import { Returns } from './returns.ts';
import { Rollouts } from './rollouts.ts';
import { type Target, Targets } from './targets.ts';
import { Wants } from './wants.ts';

interface Pursuit {
  target: Target;
  /** The lowest that its cost has been, and the steps since. */
  nearest: number;
  idle: number;
  steps: number;
  found: number;
}

const MOST_PLANS = 30;
const LONGEST_RECALL = 1000;
const AVOIDED = 2000;
const WORTH_PURSUING = 0.01;

export class Planner<State> implements Policy<State> {
  readonly ready: Promise<void>;
  readonly stop: () => void;
  sinceProgress = 0;
  trace: ((text: string) => void) | undefined;

  private readonly session: Session<State>;
  private readonly start: Step<State>;
  private readonly forwardOnly: boolean;
  private readonly random: Random;
  readonly observer: Observer<State>;
  readonly wants: Wants<State> | undefined;
  readonly relevance = new Relevance();
  readonly danger: Danger<State>;
  readonly targets: Targets<State>;
  private readonly novelty: Novelty<State>;
  readonly returns: Returns<State>;
  private pursuit: Pursuit | undefined;
  private focus: { option: Option; dry: number } | undefined;
  /** Where the chosen action should lead. */
  private expected: Place[] | undefined;
  private spreadAt = -100;
  /** Whether something has happened that may change what is relevant. */
  private isStale = false;
  private bestScore = Number.NEGATIVE_INFINITY;
  private lifeBest = Number.NEGATIVE_INFINITY;
  private sinceGain = 0;
  private readonly explorer: Explorer<State>;
  private stalls = 0;
  private isExploring = false;
  /** What the last return cost, until an action has followed it. */
  private returnCost: number | undefined;
  private returningTo: Step<State> | undefined;
  private readonly guidance: Guidance<State>;
  private patience: number;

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
    this.patience = session.settings.agent.stallActions * 2;
    this.observer = new Observer(session);
    const earlier =
      goal?.start === this.start ? stepsTo(this.start, Math.max(0, this.start.number - LONGEST_RECALL)) : [];
    this.observer.variables.moveTo((earlier[0]?.before ?? this.start).state as Json);
    this.guidance = new Guidance(session, this.observer, goal?.text ?? '', remembers);
    this.wants = goal && new Wants(session, this.observer, goal);
    this.danger = new Danger(session, this.observer);
    this.targets = new Targets(this.observer, this.relevance, this.danger, this.wants);
    this.targets.seed = seed;
    this.novelty = new Novelty(this.observer, (variable) => this.targets.weight(variable));
    this.returns = new Returns(this.observer, this.targets, this.danger, this.random, session.checkpoints);
    const rollouts = new Rollouts(this.observer, this.targets, this.danger, this.random);
    this.explorer = new Explorer(this.observer, this.returns, rollouts, this.random);
    this.relevance.add(goal?.text ?? '', 1);
    this.recall(earlier);
    this.jumpTo(this.start);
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
    this.isStale = true;
  }

  /** The actions on offer, best first. Its head is the shortlist. */
  rank(step: Step<State>): Action[] {
    const { observer, targets, guidance } = this;
    if (observer.sample.step !== step) this.jumpTo(step);
    const first = observer.sample.offers.size > 0 ? this.choose()?.plan.first : undefined;
    const values = new Map<Label, number>();
    for (const { option, value } of targets.list())
      if (option?.place === observer.place)
        values.set(option.stats.label, Math.max(value, values.get(option.stats.label) ?? 0));
    const worth = (label: Label): number =>
      label === first?.stats.label
        ? Number.MAX_VALUE
        : guidance.avoids(label)
          ? 0
          : (values.get(label) ?? 0) + 0.05 * targets.interest(label);
    const ranked = [...observer.sample.offers].sort(([a], [b]) => worth(b) - worth(a));
    return [...new Set([...ranked.map(([, action]) => action), ...this.session.offered(step)])];
  }

  async next(step: Step<State>): Promise<Decision<State>> {
    await this.ready;
    if (this.observer.sample.step !== step) this.jumpTo(step);
    const { observer, returns, session } = this;
    const cell = returns.archive.current;
    if (this.returnCost !== undefined) this.explorer.restart(this.returnCost);
    if (observer.sample.offers.size === 0) {
      this.sinceGain += 8;
      return (
        (this.explorer.left > 0 && this.explore()) ||
        this.startOver(this.targets.worth.age(observer.sample) !== undefined && this.danger.endings % 2 === 0)
      );
    }
    const saved = !this.forwardOnly && (await session.checkpoints.mark());
    if (saved && !cell.saved && cell.sample.step.number >= step.number)
      Object.assign(cell, { sample: observer.sample, saved: true });
    // Now and then play goes on, since a way to mend it may yet turn up.
    if (
      saved &&
      this.wants?.isSpoilt(observer.sample.values) &&
      this.targets.lives % 5 > 1 &&
      this.returnCost === undefined &&
      this.explorer.left <= 0
    ) {
      this.sinceGain += 8;
      return this.startOver();
    }
    const defence = this.danger.warnings.defence(observer.sample);
    if (defence && this.random() < 0.95)
      return { action: observer.sample.offers.get(defence) as Action, by: 'planner', reason: 'a heavy blow is coming' };
    const explored = this.explorer.left > 0 && this.explore();
    if (explored) return explored;
    if (this.isExploring) {
      this.isExploring = false;
      this.sinceGain = 0;
      const afresh = this.stalls++ % (this.danger.endings > 0 && !observer.place.square ? 2 : 4) === 1;
      if (!this.forwardOnly && this.sinceProgress > 5) {
        const from = afresh ? undefined : this.returns.fallback(this.affordable, true);
        if (afresh || from) return from ? this.returnTo(from) : this.startOver(true);
      }
    }
    const choice = this.choose();
    const rate = choice ? choice.target.value / (choice.plan.cost + 1) : 0;
    const isFirstTry = choice?.target.option?.stats.tries === 0 && this.danger.endings === 0;
    const isUnderWay = this.pursuit !== undefined && this.pursuit.steps > 1 && this.pursuit.idle < 3;
    const isTrusted = this.stalls < 2 || this.danger.endings < 5;
    const stalled =
      this.sinceGain >
      this.patience * (isFirstTry ? 8 : isTrusted && (rate > 0.3 || isUnderWay) ? 3 : rate < WORTH_PURSUING ? 0.3 : 1);
    if ((stalled && session.settings.agent.reflection) || !choice) {
      this.isExploring = true;
      // The more often planning has stalled, the less is to be expected of it.
      this.explorer.begin(
        (1 + Math.min(2, this.stalls / 3)) *
          Math.max(
            15,
            Math.min(
              150,
              6000 / [...observer.model.places.values()].reduce((sum, { options }) => sum + options.size, 1),
            ),
          ),
      );
      this.targets.forgive(0.7);
      this.targets.lives++;
      const move = this.explore();
      if (move) return move;
    }
    if (!choice) {
      const offers = [...observer.sample.offers.values()];
      return {
        action: offers[Math.floor(this.random() * offers.length)] as Action,
        by: 'planner',
        reason: 'little else is left',
      };
    }
    const { target, plan } = choice;
    this.expected = [...plan.first.exits].flatMap(([place, chance]) => (chance > 0.3 ? [place] : []));
    const name = target.option
      ? `${target.option.stats.label.text}@${target.option.place.name}`
      : target.bound
        ? `${target.bound.variable.name}${target.bound.sign > 0 ? '>=' : '<='}${Math.round(target.bound.value * 100) / 100}`
        : target.place?.name;
    this.trace?.(
      `${target.reason}: ${name} v${target.value.toFixed(2)} c${plan.cost.toFixed(1)} ${target.needs?.map((n) => n.variable.name + (n.sign > 0 ? '>=' : '<=') + n.value) ?? ''}`,
    );
    return {
      action: observer.sample.offers.get(plan.first.stats.label) as Action,
      by: 'planner',
      reason: target.reason,
    };
  }

  private choose(): { target: Target; plan: Plan } | undefined {
    const { observer, targets } = this;
    const { model, sample } = observer;
    if (model.now - this.spreadAt > 20 || this.isStale) this.spread();
    const cell = this.returns.archive.current;
    const planning = (isHealing: boolean): Regression<State> =>
      new Regression(
        observer,
        (option) => {
          const exit = option.place === observer.place ? cell.exits.get(option.stats.label) : undefined;
          const repeats = exit
            ? exit.to === cell
              ? 6 * exit.uses
              : exit.to.sample.offers.size === 0
                ? 100 * exit.uses
                : 0.3 * exit.uses
            : 0;
          const flees = this.danger.isEngaged && option.place === observer.place && option.exits.size > 0 ? 10 : 0;
          if (isHealing && this.danger.hurts(option)) return Number.POSITIVE_INFINITY;
          if (option.place === observer.place && this.guidance.avoids(option.stats.label)) return AVOIDED;
          return this.danger.risk(option) + flees + repeats + this.harm(option);
        },
        (source) =>
          4 * targets.disappointments(source) ** 2 +
          (this.isFutile(source) ? 500 : 0) +
          2 * (targets.taste(source.stats.label) - 0.8),
      );
    const regression = planning(false);
    const planFor = ({ option, needs, bound, place, point, isTest }: Target): Plan | undefined => {
      const lacking = option ? undefined : needs?.find((need) => shortfall(need) > 0);
      const fetching = lacking && regression.toReach(lacking);
      const plan = lacking
        ? fetching && { ...fetching, cost: fetching.cost + 2 + regression.distanceTo(place as Place) }
        : option
          ? isTest
            ? regression.toTry(option)
            : regression.toTake(option, needs)
          : bound
            ? (this.danger.vitals.has(bound.variable) && !observer.place.square ? planning(true) : regression).toReach(
                bound,
              )
            : point
              ? regression.toHeadFor([point], 0)
              : regression.toVisit(place as NonNullable<typeof place>);
      return plan && sample.offers.has(plan.first.stats.label) && plan.first.place === observer.place
        ? plan
        : undefined;
    };
    const { pursuit, focus } = this;
    const keeps =
      pursuit &&
      !pursuit.target.isTest &&
      pursuit.idle === 0 &&
      pursuit.steps % 6 !== 0 &&
      pursuit.found < 0.15 &&
      this.danger.health(sample.values) > 0.5 &&
      planFor(pursuit.target);
    const list = keeps ? [pursuit.target] : targets.list();
    list.push(...this.guidance.targets((label) => cell.exits.get(label)?.uses ?? 0));
    if (focus && sample.offers.has(focus.option.stats.label) && focus.option.place === observer.place) {
      list.push({
        key: focus,
        option: focus.option,
        value: (3 * Math.sqrt(targets.interest(focus.option.stats.label))) / (1 + (focus.dry / 8) ** 2),
        reason: 'it finishes what was begun',
      });
    }
    // Small gains on the way may use up what the goal needs, so some lives pass them by.
    const overhead = this.danger.endings > 0 && targets.lives % 2 === 1 ? 15 : 0.3;
    const ranked = list
      .map((target) => {
        const place = target.option?.place ?? target.place;
        const freshness = target.option && !target.isTest ? this.guidance.freshness(target.option) : 1;
        const pull = freshness * (target.key === pursuit?.target.key ? 2 : 1);
        return {
          target,
          pull,
          most: (pull * target.value) / ((place ? regression.distanceTo(place) : 0) + 1 + overhead),
        };
      })
      .sort((a, b) => b.most - a.most);
    let best: { target: Target; plan: Plan } | undefined;
    let bestRate = 0;
    let plans = 0;
    for (const { target, pull, most } of ranked) {
      if (most <= bestRate || (plans++ > MOST_PLANS && best)) break;
      const plan = planFor(target);
      const { currency } = targets.worth;
      const splurges =
        targets.isSaving &&
        currency &&
        target.option &&
        this.relevance.ofLabel(target.option.stats.label) < 0.6 &&
        (target.needs?.some(({ variable }) => variable === currency) ||
          model.usedUp(target.option.stats, currency) !== undefined);
      const rate = plan ? ((splurges ? 0.2 : 1) * pull * target.value) / (plan.cost + overhead) : 0;
      if (plan && rate > bestRate) [best, bestRate] = [{ target, plan }, rate];
    }
    if (!best) return undefined;
    if (pursuit?.target.key !== best.target.key) {
      if (pursuit && pursuit.steps > 1) targets.disappoint(pursuit.target.key, 0.1);
      this.pursuit = { target: best.target, nearest: best.plan.cost, idle: 0, steps: 0, found: 0 };
    } else {
      pursuit.target = best.target;
      pursuit.idle = best.plan.cost < pursuit.nearest - 0.3 ? 0 : pursuit.idle + 1;
      pursuit.nearest = Math.min(pursuit.nearest, best.plan.cost);
      if (pursuit.idle > 8 + Math.min(20, pursuit.nearest / 2)) {
        targets.disappoint(best.target.key);
        for (const source of regression.chosen.values())
          if (source.variable === best.target.bound?.variable || source.stats === best.plan.first.stats)
            targets.disappoint(source);
        this.pursuit = undefined;
      }
    }
    return best;
  }

  /** Whether it spoils a part of the goal that can only be mended by giving back what it brings, as a loan does. */
  private isFutile({ stats, variable, sign }: Yield): boolean {
    const { model } = this.observer;
    return [...(this.wants?.bounds.has(variable) ? this.wants.bounds.values() : [])].some((bound) => {
      const loss = (bound.sign === 1 ? stats.lowers : stats.raises).get(bound.variable);
      if (!loss || loss.hits < stats.successes || bound.variable === variable) return false;
      const cures = model.sources(bound.variable, bound.sign);
      return cures.length > 0 && cures.every((cure) => sign * (cure.with.get(variable) ?? 0) < 0);
    });
  }

  /** In actions, what it costs to undo a part of the goal that is met. */
  private harm({ stats }: Option): number {
    let harm = 0;
    for (const bound of this.wants?.bounds.values() ?? []) {
      const loss = (bound.sign === 1 ? stats.lowers : stats.raises).get(bound.variable);
      if (
        loss &&
        shortfall(bound) === 0 &&
        !this.wants?.canWait(bound, this.observer.sample.values) &&
        shortfall(bound, bound.variable.now - bound.sign * loss.least) > 0 &&
        !this.observer.isPlace(bound.variable)
      )
        harm += (5 * loss.hits) / stats.successes;
    }
    // What was picked up is seldom better left behind.
    const drops =
      stats.options.length > 1 &&
      this.observer.place.square &&
      [...stats.lowers.keys()].some(({ field }) => field.held) &&
      [...stats.raises.keys()].some(({ kind, field }) => kind === 'count' && !field.held);
    return harm + (drops ? 30 : 0);
  }

  private spread(): void {
    const { observer, relevance, wants } = this;
    this.spreadAt = observer.model.now;
    this.isStale = false;
    if (!wants || !this.session.settings.agent.shortlist) return;
    for (const { label } of observer.model.actions.values()) relevance.learnNames(label.nouns);
    for (const { subject, field, path } of observer.lasting) {
      relevance.learnNames(subject);
      if (field.held)
        relevance.bags.add(
          String(splitPath(path.includes('[') ? path.slice(0, path.indexOf('[')) : parentOf(path)).at(-1)),
        );
    }
    const needed = new Map<string, number>();
    const need = (words: readonly string[], weight: number): void => {
      for (const word of words) needed.set(word, Math.max(weight, needed.get(word) ?? 0));
    };
    for (const bound of wants.bounds.values())
      if (shortfall(bound) > 0) {
        need(bound.variable.words.slice(-3), bound.variable.kind === 'count' ? 0.5 : 0.9);
        need(bound.variable.subject, 0.9);
      }
    for (const keys of wants.reads.slice(0, 12))
      need(
        namingWords(
          keys
            .filter((key) => key !== 'length')
            .slice(-2)
            .join(' '),
        ),
        0.6,
      );
    const state = observer.sample.step.state as Json;
    const { objective } = this.session.game.profile ?? {};
    if (objective)
      need(namingWords(JSON.stringify(callUser('profile.objective', objective, state as State) ?? '')), 0.85);
    const refusals = [...observer.model.actions.values()].flatMap(({ options, label, successes, moves }) => {
      const refused = options.findLast((option) => option.failures > 0 && option.successes === 0);
      return refused && (successes === 0 || moves > 0) ? [{ label, said: refused.said }] : [];
    });
    relevance.spread(state, wants.reads, needed, refusals);
  }

  private explore(): Decision<State> | undefined {
    this.pursuit = undefined;
    const next = this.explorer.next(this.forwardOnly || this.returnCost !== undefined ? undefined : this.affordable);
    if (next && 'state' in next) return this.returnTo(next);
    const action = next && !this.guidance.avoids(next) ? this.observer.sample.offers.get(next) : undefined;
    this.trace?.('search');
    return action && { action, by: 'planner', reason: 'searching for a state not seen yet' };
  }

  /** The most actions that a return may cost. */
  private get affordable(): number {
    return Math.max(this.start.number, Math.min(150, this.session.budgets.actionsLeft / 6));
  }

  private startOver(afresh = false): Decision<State> {
    const { session } = this;
    const { fault, over } = session.current;
    if (
      this.forwardOnly ||
      this.start.over ||
      (session.current.number === this.start.number && this.observer.sample.offers.size === 0)
    ) {
      const message = fault
        ? `the game could not go on after a ${fault.kind}`
        : over
          ? 'the game ended'
          : 'no action is on offer';
      return { stop: { reason: fault ? 'fault' : 'over', message } };
    }
    this.targets.lives++;
    this.targets.forgive(0.5);
    if (afresh) this.targets.forgive(0.3);
    const failed = this.returnCost !== undefined;
    return this.returnTo((!afresh && !failed && this.returns.fallback(this.affordable, false)) || this.start);
  }

  private returnTo(step: Step<State>): Decision<State> {
    this.returnCost = this.session.checkpoints.cost(step);
    this.sinceGain += this.returnCost;
    this.returningTo = step;
    this.pursuit = this.focus = undefined;
    this.trace?.(`RETURN to ${step.number}`);
    return { returnTo: step };
  }

  private furthestSample(): Sample<State> {
    const { returns } = this;
    return [...returns.archive.cells.values()].reduce((best, cell) =>
      returns.worth(cell) > returns.worth(best) ? cell : best,
    ).sample;
  }

  /** Learns the map and the mechanics from play that came before this goal was set. `done` never sees those steps. */
  private recall(steps: readonly Step<State>[]): void {
    const { observer } = this;
    let last: Step<State> | undefined;
    for (const step of steps) {
      if (!step.before || step.passive) continue;
      if (step.before !== last) observer.jumpTo(step.before);
      const { transition, option } = observer.learn(step);
      this.danger.learn(transition);
      this.targets.learn(option, this.novelty.of(transition));
      last = step;
    }
    // What was of no use for another goal may serve this one.
    if (last) this.targets.news.push((this.targets.nearerAt = observer.model.now + 1));
  }

  private jumpTo(step: Step<State>): void {
    this.observer.jumpTo(step);
    const original = this.returningTo?.number === step.number ? this.returningTo : undefined;
    this.guidance.resume(step, original ?? (step.passive && step.before ? step.before : step));
    this.danger.presume(step);
    this.wants?.update(step);
    this.novelty.see(this.observer.sample.offers.keys());
    this.returns.record();
    this.lifeBest = this.returns.worthOf(this.observer.sample);
  }

  private learn(step: Step<State>): void {
    if (step.by === 'proof' || step.by === 'return' || !step.before || step.passive) return;
    if (this.observer.sample.step !== step.before) this.jumpTo(step.before);
    const { observer, targets, pursuit } = this;
    const { model } = observer;
    const { transition, option } = observer.learn(step);
    const expected = model === observer.model && this.expected?.length ? this.expected : undefined;
    this.danger.learn(transition);
    if (observer.model.now < 50 || observer.model.now % 20 === 0) this.danger.presume(step);
    this.wants?.update(step);
    const novelty = this.novelty.of(transition);
    const score = this.wants?.score(observer.sample.values) ?? 0;
    const best = score > this.bestScore + 1e-9;
    this.bestScore = Math.max(this.bestScore, score);
    targets.learn(option, novelty);
    if (option.stats.tries === 1 && !step.rejected && option.failures > 0)
      this.relevance.readings.push({ label: transition.label, said: option.said });
    this.isStale ||= novelty.all >= 0.5 || (option.failures > 0 && this.relevance.ofLabel(transition.label) > 0.4);
    if (novelty.relevant >= 0.9 && transition.changes.size > 0) this.relevance.add(step.text.slice(0, 300), 0.45);
    this.returns.record(transition, novelty.all);
    const progressed = this.guidance.learn(transition) || best || novelty.all >= 0.15;
    const worth = this.returns.worthOf(observer.sample);
    this.sinceProgress = progressed ? 0 : this.sinceProgress + 1;
    this.sinceGain = progressed
      ? 0
      : worth > this.lifeBest + 0.05
        ? Math.max(0, this.sinceGain - 5)
        : this.sinceGain + 1;
    this.lifeBest = Math.max(this.lifeBest, worth);
    this.returnCost = undefined;
    this.explorer.learn(transition, option, novelty.all);
    if (novelty.lasting >= 0.7) this.explorer.left = 0;
    // It moved a number of the very thing that it was aimed at, such as its health.
    const { nouns } = transition.label;
    const onTarget =
      option.failures === 0 &&
      [...transition.changes].some(
        ([variable, change]) =>
          change < 0 &&
          variable.kind === 'number' &&
          variable.now > 0 &&
          Number.isInteger(change) &&
          observer.model.placeAt(transition.from) === observer.place &&
          !observer.geometry.paths.some((path) =>
            [...transition.changes.keys()].some((other) => other.path === path),
          ) &&
          (variable.path.includes('].') || observer.geometry.strides.has(transition.label)) &&
          !observer.isRestless(variable) &&
          !observer.isPlace(variable) &&
          !this.danger.vitals.has(variable) &&
          !variable.field.held &&
          ![...transition.changes].some(
            ([other, by]) => by > 0 && other.field.held && other.subject.some((word) => nouns.includes(word)),
          ) &&
          (nouns.some((noun) => variable.words.includes(noun)) || observer.geometry.strides.has(transition.label)) &&
          observer.model
            .sources(variable, 1)
            .every(
              ({ stats }) =>
                !stats.label.nouns.some((noun) => nouns.includes(noun)) ||
                stats.moves > 0 ||
                observer.geometry.walksUpTo(stats.label.verb),
            ),
      );
    if (this.focus && !onTarget && option !== this.focus.option && targets.isLow)
      targets.setbacks.set(
        this.focus.option.stats.label,
        (targets.setbacks.get(this.focus.option.stats.label) ?? 0) + 1,
      );
    else if (!onTarget && option === this.focus?.option) targets.setbacks.delete(transition.label);
    this.focus = onTarget ? { option, dry: this.focus?.option === option ? this.focus.dry + 1 : 0 } : undefined;
    this.danger.isEngaged =
      onTarget ||
      (this.danger.isEngaged &&
        observer.place === option.place &&
        this.danger.health(observer.sample.values) > this.danger.health(transition.from.values));
    if (!pursuit) return;
    if (expected && !expected.includes(observer.place)) targets.disappoint(pursuit.target.key, 0.6);
    const aim = pursuit.target.bound;
    const source = aim && (aim.sign === 1 ? option.stats.raises : option.stats.lowers).get(aim.variable);
    // It did not do what it was taken for.
    if (step.over) targets.disappoint(pursuit.target.key, 1.5);
    if (source && source.hits > 0.6 * option.stats.successes && !transition.changes.has(source.variable))
      targets.disappoint(pursuit.target.key, 0.3);
    pursuit.steps++;
    const isNearer = score > (this.wants?.score(transition.from.values) ?? 0);
    pursuit.found = Math.max(pursuit.found, novelty.all, Number(isNearer));
    const { option: wanted, bound, place, key } = pursuit.target;
    if (
      wanted
        ? wanted === option
        : bound
          ? shortfall(bound) === 0
          : place === observer.place && holdIn(pursuit.target.needs ?? [], observer.sample.values)
    ) {
      if (pursuit.target.needs && option.failures > 0) targets.disappoint(key, 0.5);
      if (!wanted || wanted.stats.tries > 1) targets.settle(pursuit.target, bound ? pursuit.found : novelty.all);
      if (pursuit.found < 0.15 && !wanted && !this.danger.vitals.has(bound?.variable as never))
        targets.disappoint(key, bound && observer.sightings.has(bound.variable) ? 1 : place ? 0.7 : 0.3);
      else if (bound && !isNearer && observer.sightings.has(bound.variable)) targets.disappoint(key, 0.7);
      this.pursuit = undefined;
    }
  }

  private async readDocs(goal: Goal<State> | undefined): Promise<void> {
    const docs = await readDocs(this.session);
    if (docs.length === 0 || !goal) return;
    const { DocIndex } = await import('../../perception/doc-index.ts');
    new DocIndex(docs)
      .search(goal.text, 4)
      .forEach(({ text }, rank) => this.relevance.add(text, 0.45 / (1 + rank / 4)));
  }
}
