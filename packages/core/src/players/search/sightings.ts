import { distanceBetween, type Geometry, type Point } from './geometry.ts';
import type { Variable, Variables } from './variables.ts';

/** A thing with coordinates, as last seen. */
export interface Sighting {
  name: string;
  area: string;
  points: Point[];
}

export const OUT_OF_SIGHT = 1000;
export const DISTANCE_FIELD = '$distance';
const MOST_SIGHTINGS = 60;

/** Keeps a variable for the distance to each thing that has been seen, so that being near it can be a precondition. */
export class Sightings {
  readonly byDistance = new Map<Variable, Sighting>();
  /** The squares that the player has stood on, each with its area. */
  readonly squares = new Set<string>();

  private readonly variables: Variables;
  private readonly geometry: Geometry;

  constructor(variables: Variables, geometry: Geometry) {
    this.variables = variables;
    this.geometry = geometry;
  }

  measure(state: unknown, position: Point, area: string): void {
    const { geometry, variables, byDistance } = this;
    this.squares.add(`${area}@${geometry.square(position)}`);
    const inSight = new Map<string, Point[]>();
    for (const { name, point } of geometry.landmarks(state)) inSight.set(name, [...(inSight.get(name) ?? []), point]);
    for (const [name, points] of inSight) {
      const variable = variables.derived(DISTANCE_FIELD, name, OUT_OF_SIGHT);
      if (byDistance.size < MOST_SIGHTINGS || byDistance.has(variable))
        byDistance.set(variable, { name, area, points });
    }
    for (const [variable, sighting] of byDistance) {
      const points = sighting.area === area ? sighting.points : [];
      const nearest = Math.min(OUT_OF_SIGHT, ...points.map((point) => distanceBetween(position, point)));
      // It is no longer where it was last seen.
      const isGone = !inSight.has(sighting.name) && nearest <= geometry.unit * 1.5;
      if (isGone) sighting.points = [];
      variables.set(variable, isGone ? OUT_OF_SIGHT : nearest);
    }
  }
}
