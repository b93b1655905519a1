import type { LearntModel } from '../world/learnt-model.ts';
import { distanceBetween, type PlacedThing } from '../world/places.ts';
import { keyPart } from '../world/state-graph.ts';
import { bucketOf, ENDED, LOCATION, type Values, type Variable } from '../world/variables.ts';
import type { Appraiser } from './appraiser.ts';
import type { CurrentLine } from './line.ts';
import type { Simulator } from './simulator.ts';

/** One value of one variable, as a search sees it. A state's figures are the sums of its values'. */
export interface RatedValue {
  hash: number;
  /** What coming to it would show, or win back. */
  gain: number;
  worth: number;
  nearness: number;
  isFatal: boolean;
  /** Shared with the values in its bucket: the best promise of a state that had one, and a name for their failures. */
  bucket: { promise: number; key: string };
}

export interface RatingInput<State> {
  model: LearntModel<State>;
  appraiser: Appraiser<State>;
  line: CurrentLine<State>;
  /** What a gain is multiplied by, for the plans that went for it in vain. */
  trustIn(key: string): number;
}

const GAIN_A_STRIDE = 0.12;
const LANDMARK_IMPORTANCE = 3;

/** Rates values against those of the current state, once each. */
export class Ratings<State> {
  /** The names of the things that stand in this zone, by cell. */
  readonly landmarks = new Map<number, string>();
  /** The nearest thing that this line has not been to. Every stride towards it is a small gain. */
  readonly beacon: PlacedThing | undefined;
  private readonly input: RatingInput<State>;
  private readonly start: Values;
  private readonly rated: Map<number, RatedValue>[] = [];
  private readonly buckets: Map<number, RatedValue['bucket']>[] = [];

  constructor(input: RatingInput<State>, simulator: Simulator<State>, start: Values) {
    const { places, tried } = input.model;
    this.input = input;
    this.start = start;
    let least = Infinity;
    for (const landmark of simulator.landmarksAt(start)) {
      const cell = places.cellAt(places.zoneOf(start), landmark.at, [landmark]);
      this.landmarks.set(cell, landmark.name);
      const isDue = !simulator.hasVisited(cell) || tried.some(({ target }) => target === landmark.name);
      if (!isDue || cell === start[LOCATION] || places.approaches.size > 0) continue;
      const distance = distanceBetween(places.positionOf(start), landmark.at) + places.stride;
      const effort = distance / Math.sqrt(input.trustIn(landmark.name));
      if (effort < least) [this.beacon, least] = [landmark, effort];
    }
  }

  of(variable: Variable, value: number): RatedValue {
    const { index } = variable;
    this.rated[index] ??= new Map();
    const known = this.rated[index].get(value);
    if (known) return known;
    const { appraiser } = this.input;
    const isCurrent = value === this.start[index];
    const id = bucketOf(variable, value);
    this.buckets[index] ??= new Map();
    const bucket = this.buckets[index].get(id) ?? { promise: isCurrent ? 0 : -Infinity, key: `${index}=${id}` };
    this.buckets[index].set(id, bucket);
    const rated = {
      hash: variable.isIgnored ? 0 : keyPart(variable, value),
      gain: isCurrent
        ? 0
        : this.pullOf(variable, value) + this.gainOf(variable, value) * this.input.trustIn(bucket.key),
      worth: appraiser.worthOf(variable, value),
      nearness: appraiser.nearness(variable, value),
      isFatal: index === ENDED ? value === 1 : value <= 0 && appraiser.roles.vitals.has(variable),
      bucket,
    };
    this.rated[index].set(value, rated);
    return rated;
  }

  private gainOf(variable: Variable, value: number): number {
    const { appraiser, line } = this.input;
    const regained = appraiser.regainOf(variable, value, this.start[variable.index] as number, line.bitsOf(variable));
    if (variable.seen.has(bucketOf(variable, value))) return regained;
    const isLandmark = variable.index === LOCATION && this.landmarks.has(value);
    const weight = isLandmark ? LANDMARK_IMPORTANCE / appraiser.roles.of(LOCATION).importance : 1;
    return Math.max(regained, line.mood.inquisitiveness * weight * appraiser.noveltyOf(variable, value));
  }

  private pullOf(variable: Variable, value: number): number {
    const { axes, stride } = this.input.model.places;
    const aim = this.beacon?.at[axes.indexOf(variable)];
    if (!this.beacon || aim === undefined) return 0;
    const nearer = Math.abs((this.start[variable.index] as number) - aim) - Math.abs(value - aim);
    return ((GAIN_A_STRIDE * nearer) / stride) * this.input.trustIn(this.beacon.name);
  }
}
