import { shortfall } from '../search/conditions.ts';
import type { Observer } from '../search/observer.ts';
import type { Option, Place } from '../search/world-model.ts';

interface Way {
  cost: number;
  first: Option | undefined;
  /** The first exit on the way that is shut just now. */
  shut: Option | undefined;
}

/** In actions, what an exit that is shut is taken to cost, until a plan to open it says better. */
export const SHUT_EXIT = 12;
const FURTHEST_PLACE = 2000;

/** The cheapest way from the player's place to every other, over the known exits (Dijkstra, with buckets). */
export class ShortestPaths<State> {
  private readonly observer: Observer<State>;
  private readonly penalty: (option: Option) => number;
  private found: Map<Place, Way> | undefined;

  constructor(observer: Observer<State>, penalty: (option: Option) => number) {
    this.observer = observer;
    this.penalty = penalty;
  }

  get ways(): ReadonlyMap<Place, Way> {
    this.found ??= this.find();
    return this.found;
  }

  costTo(place: Place): number {
    return place === this.observer.place ? 0 : (this.ways.get(place)?.cost ?? Number.POSITIVE_INFINITY);
  }

  private find(): Map<Place, Way> {
    const { model, place: here } = this.observer;
    const ways = new Map<Place, Way>([[here, { cost: 0, first: undefined, shut: undefined }]]);
    const buckets: Place[][] = [[here]];
    const done = new Set<Place>();
    for (const bucket of buckets) {
      for (const place of bucket ?? []) {
        if (done.has(place)) continue;
        done.add(place);
        const way = ways.get(place) as Way;
        for (const option of place.options.values()) {
          if (option.exits.size === 0 && option.tries > 0) continue;
          for (const [to, chance] of model.exitsOf(option)) {
            if (done.has(to)) continue;
            const { toll, isShut } = this.tollOf(option);
            const cost = Math.round(way.cost + 1 / chance + toll);
            if (cost >= (ways.get(to)?.cost ?? FURTHEST_PLACE)) continue;
            ways.set(to, { cost, first: way.first ?? option, shut: way.shut ?? (isShut ? option : undefined) });
            buckets[cost] ??= [];
            buckets[cost].push(to);
          }
        }
      }
    }
    return ways;
  }

  private tollOf(option: Option): { toll: number; isShut: boolean } {
    const { model, place: here, sample } = this.observer;
    const isHere = option.place === here;
    const onOffer = (isHere ? sample : option.place.visit).offers.has(option.stats.label);
    const needs = onOffer && option.tries === option.successes ? [] : model.needsOf(option);
    const isShut = needs.some((need) => shortfall(need) > 0 && (isHere || !model.isScenery(need.variable)));
    if (isShut) return { toll: SHUT_EXIT + this.penalty(option), isShut };
    if (!onOffer && isHere) return { toll: Number.POSITIVE_INFINITY, isShut };
    const doubt = (!onOffer && needs.length === 0 ? 20 : 0) + 3 * option.failures ** 2;
    return { toll: doubt + this.penalty(option), isShut };
  }
}
