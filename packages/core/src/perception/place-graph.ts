import type { Action } from '../contract/game.ts';
import type { Body } from '../contract/state-reader.ts';
import type { Step } from '../contract/step.ts';
import { type ShortestPath, shortestPath, shortestPaths } from '../lib/shortest-paths.ts';
import { meaningOf } from './meaning.ts';

const MOST_PLACES = 5000;
/** The place of a state that does not say where the player is. No road leads to or from it. */
export const NOWHERE = '';

/** An action that leads from one place to the next. */
export interface Road {
  to: string;
  action: Action;
  /** The action with names for ids. */
  meaning: Action;
}

/** The room, or else the cell of a grid. A position with fractions is no place, since play never returns to it. */
export function placeOfBody({ place, position }: Body): string {
  return place ?? (position?.every(Number.isInteger) ? position.join() : NOWHERE);
}

/** Which action leads from where to where, as far as play has shown. */
export class PlaceGraph<State> {
  readonly placeOf: (step: Step<State>) => string;
  private readonly roads = new Map<string, Map<string, Road>>();

  constructor(placeOf: (step: Step<State>) => string) {
    this.placeOf = placeOf;
  }

  /** Whether the step led to another place. */
  isTravel(step: Step<State>): boolean {
    return (
      step.before !== undefined && !step.passive && !step.fault && this.placeOf(step) !== this.placeOf(step.before)
    );
  }

  learn(step: Step<State>): void {
    // Dying moves a player too.
    if (!step.before || step.over || !this.isTravel(step)) return;
    const [from, to] = [this.placeOf(step.before), this.placeOf(step)];
    // An action that names where it leads is the surer road.
    if (this.roads.get(from)?.has(to) && !Object.values(step.action).includes(to)) return;
    this.add(from, { to, action: step.action, meaning: meaningOf(step.action, step.previous) });
  }

  add(from: string, road: Road): void {
    if (from === NOWHERE || road.to === NOWHERE) return;
    if (!this.roads.has(from) && this.roads.size < MOST_PLACES) this.roads.set(from, new Map());
    this.roads.get(from)?.set(road.to, road);
  }

  roadsFrom(place: string, closed?: ReadonlySet<Road>): Road[] {
    return [...(this.roads.get(place)?.values() ?? [])].filter((road) => !closed?.has(road));
  }

  /** The places that can be reached, nearest first. */
  around(from: string, closed?: ReadonlySet<Road>): Generator<ShortestPath<string, Road>> {
    return shortestPaths(from, (place) => this.roadsFrom(place, closed));
  }

  /** The fewest roads from one place to another. Undefined if no way is known. */
  between(from: string, to: string, closed?: ReadonlySet<Road>): Road[] | undefined {
    return shortestPath(from, to, (place) => this.roadsFrom(place, closed));
  }
}
