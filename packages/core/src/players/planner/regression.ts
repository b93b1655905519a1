import { type Bound, holdIn, shortfall } from '../search/conditions.ts';
import { distanceBetween, type Point } from '../search/geometry.ts';
import type { Observer } from '../search/observer.ts';
import type { Sighting } from '../search/sightings.ts';
import type { Variable } from '../search/variables.ts';
import type { Option, Place, Yield } from '../search/world-model.ts';
import { SHUT_EXIT, ShortestPaths } from './shortest-paths.ts';
import { inputsOf, priceOf, type Supplier, suppliersOf } from './suppliers.ts';
import type { Target } from './targets/target.ts';

/** A guess at how many actions something will take, and the one to start with. */
export interface Estimate {
  cost: number;
  first: Option;
}

const DEEPEST_PLAN = 10;
const LONG_SHOT = 12;
const LOAD = 8;
const MOST_WORK = 300;
const MOST_SOURCES = 12;

/**
 * Plans backwards over the world model (goal regression). An action that lacks something makes whatever yields that
 * thing wanted in turn, down a crafting chain or round a farm's cycle. It holds for one state.
 */
export class Regression<State> {
  /** The sources that the last plan for each variable used. */
  readonly chosen = new Map<Variable, Yield>();

  private readonly observer: Observer<State>;
  private readonly penalty: (option: Option) => number;
  private readonly distrust: (source: Yield) => number;
  private readonly plans = new Map<
    Variable,
    { sign: number; short: number; plan: (Estimate & { each: number }) | undefined }
  >();
  private readonly takes = new Map<Option, Estimate | undefined>();
  /** What is being worked for further up, with what using up one of it costs. */
  private readonly stack = new Map<Variable, { sign: number; worth: number }>();
  private readonly paths: ShortestPaths<State>;
  private work = 0;
  private readonly open = new Set<Option>();

  constructor(observer: Observer<State>, penalty: (option: Option) => number, distrust: (source: Yield) => number) {
    this.observer = observer;
    this.paths = new ShortestPaths(observer, penalty);
    this.penalty = penalty;
    this.distrust = distrust;
  }

  distanceTo(place: Place): number {
    return this.paths.costTo(place);
  }

  toMeet({ option, needs, bound, place, point, isTest }: Target): Estimate | undefined {
    if (option) return isTest ? this.toTry(option) : this.toTake(option, needs);
    if (bound) return this.toReach(bound);
    if (point) return this.toHeadFor([point], 0);
    if (!place) return undefined;
    const lacking = needs?.find((need) => shortfall(need) > 0);
    if (!lacking) return this.toVisit(place);
    const fetching = this.toReach(lacking);
    return fetching && { ...fetching, cost: fetching.cost + 2 + this.distanceTo(place) };
  }

  private toVisit(place: Place): Estimate | undefined {
    const cost = this.distanceTo(place);
    const { first, shut } = this.paths.ways.get(place) ?? {};
    if (!first) return undefined;
    if (!shut) return { cost, first };
    const opening = this.toTake(shut);
    return opening && { cost: cost + opening.cost - SHUT_EXIT, first: opening.first };
  }

  /** Goes to an option and takes it, whatever it seems to need. What was learnt of it may be only one of its uses. */
  private toTry(option: Option): Estimate | undefined {
    const own = 1 + this.penalty(option);
    if (option.place === this.observer.place) return { cost: own, first: option };
    const visit = this.toVisit(option.place);
    return visit && { cost: visit.cost + own, first: visit.first };
  }

  private toTake(option: Option, extra: readonly Bound[] = []): Estimate | undefined {
    if (extra.length === 0 && this.takes.has(option)) return this.takes.get(option);
    if (this.open.has(option) || this.open.size > DEEPEST_PLAN || this.work++ > MOST_WORK) return undefined;
    this.open.add(option);
    const plan = this.planOption(option, extra);
    this.open.delete(option);
    if (extra.length === 0 && (plan || this.open.size === 0)) this.takes.set(option, plan);
    return plan;
  }

  private toReach(bound: Bound): Estimate | undefined {
    const { variable, sign } = bound;
    const short = shortfall(bound);
    const known = this.plans.get(variable);
    if (known?.sign === sign)
      return (
        known.plan && {
          first: known.plan.first,
          cost: Math.max(1, known.plan.cost + (short - known.short) * known.plan.each),
        }
      );
    if (this.stack.has(variable) || this.observer.model.isBeyondCap(bound)) return undefined;
    const sighting = this.observer.sightings.get(variable);
    const plan = sighting ? this.toApproach(variable, sighting, bound.value) : this.bestSource(bound);
    this.plans.set(variable, { sign, short, plan: plan && { each: 0, ...plan } });
    return plan;
  }

  /** What an option needs: what play has shown, and at least what it always uses up. */
  private needsOf(option: Option): Bound[] {
    const { model } = this.observer;
    const needs = model.needsOf(option);
    if (option.stats.successes === 0) return needs;
    let all = needs;
    for (const { variable, at } of option.stats.lowers.values()) {
      const least = model.usedUp(option.stats, variable);
      if (least === undefined || variable.now >= least || needs.some((need) => need.variable === variable)) continue;
      if (
        this.observer.isPlace(variable) ||
        this.observer.isRestless(variable) ||
        model.isScenery(variable) ||
        (option.stats.successes < 3 &&
          !(variable.kind === 'number' && this.observer.stores.has(variable) && variable.lowest === 0)) ||
        option.exits.size > 0
      )
        continue;
      all = [
        ...all,
        { variable, sign: 1, value: Math.max(least, variable.kind === 'number' ? (at.get(option)?.amount ?? 0) : 0) },
      ];
    }
    return all;
  }

  private planOption(option: Option, extra: readonly Bound[]): Estimate | undefined {
    const { model, place: here, sample } = this.observer;
    const { place, stats, failures, lastTry } = option;
    let cost = this.distanceTo(place) + 1 + this.penalty(option);
    if (cost === Number.POSITIVE_INFINITY) return undefined;
    if (stats.label.underfoot && !this.liesAt(stats.label.underfoot, place)) return undefined;
    const onOffer = (place === here ? sample : place.visit).offers.has(stats.label);
    const prompting = !onOffer && option.prompt && this.toTake(option.prompt);
    if (prompting) return { cost: prompting.cost + 1, first: prompting.first };
    const own = this.needsOf(option);
    const needs = [...own, ...extra];
    let next: { plan: Estimate; order: number } | undefined;
    for (const need of needs) {
      if (shortfall(need) === 0) continue;
      // What belongs to the place will be there on arrival.
      const passing = model.isScenery(need.variable) || this.observer.sightings.has(need.variable);
      if (passing && place !== here && holdIn([need], place.visit.values)) continue;
      const plan = this.toReach(need);
      // What has gone from a place comes back with time, as foes and crops do.
      if (!plan && passing && place !== here) {
        cost += 60 / (1 + model.now - place.visitedAt);
        continue;
      }
      // What it uses up is gone for good.
      if (
        !plan &&
        need.variable.kind !== 'flag' &&
        need.sign === 1 &&
        model.usedUp(stats, need.variable) &&
        model.sources(need.variable, 1).length === 0 &&
        !passing
      )
        return undefined;
      // The need may be a mistake, and where the game offers the action, one try tells.
      if (!plan && (!onOffer || (!own.includes(need) && this.open.size === 1 && stats.successes === 0)))
        return undefined;
      cost += plan?.cost ?? LONG_SHOT * (1 + failures) ** 2 * (own.includes(need) ? 1 : 0.5);
      // What is lost again by moving about is got last.
      const order =
        (plan?.cost ?? 0) +
        (passing ? 2000 : need.variable.kind === 'flag' && model.sources(need.variable, -1).length > 0 ? 1000 : 0);
      if (plan && (!next || order < next.order)) next = { plan, order };
    }
    if (next) return { cost, first: next.plan.first };
    if (!onOffer) {
      if (place === here) return undefined;
      // Nothing known explains why it was not there. Hope comes back with time, as foes and crops do.
      if (holdIn(own, place.visit.values)) cost += 600 / (1 + model.now - place.visitedAt) + 4;
    } else if (failures > 0 && lastTry && stats.successes > 0 && holdIn(needs, lastTry.values))
      cost += (model.now - option.triedAt > 30 && stats.triedAt > option.triedAt ? 0.5 : 4) * failures ** 2;
    if (place === here) return { cost, first: option };
    const visit = this.toVisit(place);
    return visit && { cost: cost - this.distanceTo(place) + visit.cost, first: visit.first };
  }

  /** Whether a thing may be on a square. Only the map that the player is on can be seen. */
  private liesAt(thing: string, { area, square = [] }: Place): boolean {
    const { geometry, place, sample } = this.observer;
    if (area !== place.area) return true;
    return geometry
      .landmarks(sample.step.state)
      .some(({ name, point }) => name === thing && distanceBetween(geometry.square(point), square) === 0);
  }

  private bestSource(bound: Bound): (Estimate & { each: number }) | undefined {
    const { model } = this.observer;
    const { variable, sign } = bound;
    const short = shortfall(bound);
    const leastCost = ({ source, option, chance, amount }: Supplier): number =>
      this.distanceTo(option.place) + Math.ceil(short / amount) / chance + this.distrust(source);
    const candidates = suppliersOf(this.observer, variable, sign)
      .map((supplier) => ({ supplier, least: leastCost(supplier) }))
      .filter(({ least }) => least < Number.POSITIVE_INFINITY)
      .sort((a, b) => a.least - b.least);
    let best: (Estimate & { each: number }) | undefined;
    for (const { supplier, least } of candidates.slice(0, MOST_SOURCES)) {
      const { source, option, chance, amount, conditional } = supplier;
      if (best && least >= best.cost) break;
      const inputs = inputsOf(this.observer, source, option, (input) => this.stack.has(input));
      const outlay = inputs.reduce(
        (sum, [input, used]) => sum + (input.now < used ? used * priceOf(this.observer, input, variable) : 0),
        0,
      );
      const gain = sign === 1 ? amount - outlay : amount;
      // Buying a thing in order to sell it for less is no way to make money.
      if (gain <= 0) continue;
      this.stack.set(variable, { sign, worth: 10 / gain });
      const plan = this.toTake(option, conditional ? model.needsOfYield(source) : []);
      const times = Math.ceil(short / gain) / chance;
      let each = 1;
      for (const [input, used] of plan ? inputs : []) {
        const above = this.stack.get(input);
        if (above?.sign === 1) each += used * above.worth;
        else if (times > 1 && input.now < used * times) {
          const more = this.toReach({ variable: input, sign: 1, value: Math.max(input.now, 0) + used });
          each += (more ? Math.min(more.cost, 2 + more.cost / 2) : 30) * (1 - input.now / (used * times));
        }
      }
      const first = plan && (this.topUp(option, inputs, times) ?? plan.first);
      this.stack.delete(variable);
      const cost = (plan?.cost ?? 0) - 1 + times * each + this.distrust(source);
      if (!first || (best && cost >= best.cost)) continue;
      best = { cost, first, each: each / chance / gain };
      this.chosen.set(variable, source);
    }
    return best;
  }

  /** What must be done many times over, somewhere else, is worth taking a load of its inputs for, from here. */
  private topUp(option: Option, inputs: [Variable, number][], times: number): Option | undefined {
    const { place, sample } = this.observer;
    if (times < 2 || option.place.area === place.area) return undefined;
    for (const [input, used] of inputs) {
      if (this.stack.has(input) || input.now < used || input.now >= used * Math.min(times, LOAD)) continue;
      const plan = this.toReach({ variable: input, sign: 1, value: input.now + used });
      const source = this.chosen.get(input);
      if (
        plan &&
        source?.stats === plan.first.stats &&
        plan.first.failures === 0 &&
        sample.offers.has(source.stats.label)
      )
        return plan.first;
    }
    return undefined;
  }

  /** Walks over known squares to the nearest that is close enough, or else to the most promising edge of the map. */
  private toApproach(variable: Variable, { area, points }: Sighting, range: number): Estimate | undefined {
    const { geometry, model, place: here } = this.observer;
    if (!here.square) return area === here.area ? this.toHeadFor(points, range, variable) : undefined;
    const gap = (square: number[]): number =>
      Math.min(
        ...points.map((point) =>
          distanceBetween(
            square,
            point.map((part) => part / geometry.unit),
          ),
        ),
      );
    let best: { cost: number; place: Place; option?: Option } | undefined;
    for (const [place, way] of points.length > 0 ? this.paths.ways : []) {
      if (place.area !== area || !place.square || (best && way.cost > best.cost)) continue;
      if (place !== here && gap(place.square) <= Math.max(range / geometry.unit, 0.71))
        best = { cost: way.cost, place };
      for (const [label, stride] of geometry.strides) {
        const option = place.options.get(label);
        if (
          !option ||
          option.exits.size > 0 ||
          !place.visit.offers.has(label) ||
          (option.tries === 0 && [...model.exitsOf(option)].length > 0)
        )
          continue;
        const cost =
          way.cost +
          1 +
          1.6 * gap(model.stepFrom(place.square, stride)) +
          25 * option.failures ** 2 +
          this.penalty(option);
        if (!best || cost < best.cost) best = { cost, place, option };
      }
    }
    const first = best && (best.place === here ? best.option : this.toVisit(best.place)?.first);
    return best && first && { cost: best.cost, first };
  }

  /** On open ground: an action that makes for the thing by name, or else the stride that ends nearest to it. */
  private toHeadFor(points: readonly Point[], range: number, variable?: Variable): Estimate | undefined {
    const { geometry, model, place, sample } = this.observer;
    const position = geometry.position(sample.step.state);
    if (!position || points.length === 0) return undefined;
    const gap = (from: Point): number => Math.min(...points.map((point) => distanceBetween(from, point)));
    let best: Estimate | undefined;
    for (const label of sample.offers.keys()) {
      const option = place.options.get(label) as Option;
      const stride = geometry.strides.get(label);
      const named = geometry.walksUpTo(label.verb) && label.nouns.some((noun) => variable?.subject.includes(noun));
      const left = named
        ? Math.max(0, gap(position) - 1.2 * geometry.unit)
        : stride && gap(position.map((part, axis) => part + (stride[axis] as number)));
      if (left === undefined || (!named && left >= gap(position))) continue;
      const cost =
        1 +
        Math.max(0, left - range) / geometry.unit +
        (named ? 0 : 0.5) +
        this.penalty(option) +
        (option.triedAt > model.now - 3 ? 3 * option.failures : 0);
      if (!best || cost < best.cost) best = { cost, first: option };
    }
    return best;
  }
}
