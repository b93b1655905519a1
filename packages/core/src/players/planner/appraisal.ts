import { isWasteful } from '../../perception/english/verbs.ts';
import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Variable } from '../search/variables.ts';
import type { Place } from '../search/world-model.ts';
import type { Danger } from './danger.ts';
import { Experience } from './experience.ts';
import type { Relevance } from './relevance.ts';
import type { Wants } from './wants.ts';
import { Worth } from './worth.ts';

/** How many times more a thing counts if it bears fully on the goal. */
export const RELEVANT = 12;

/** All that the planner knows, and from that how much a variable, a label or a place matters. */
export class Appraisal<State> {
  readonly observer: Observer<State>;
  readonly relevance: Relevance;
  readonly danger: Danger<State>;
  readonly wants: Wants<State> | undefined;
  readonly worth: Worth<State>;
  readonly experience: Experience<State>;
  /** Whether something that matters lacks a store. */
  isShort = false;

  private readonly placeWeights = new Map<Place, number>();

  constructor(
    observer: Observer<State>,
    relevance: Relevance,
    danger: Danger<State>,
    wants: Wants<State> | undefined,
    seed: number,
  ) {
    this.observer = observer;
    this.relevance = relevance;
    this.danger = danger;
    this.wants = wants;
    this.worth = new Worth(observer, danger, wants, (variable) => this.weight(variable));
    this.experience = new Experience(observer, seed);
  }

  /** How much a variable bears on the goal: fully if `done` reads it or what lies beside it. */
  weight(variable: Variable): number {
    const { wants } = this;
    if (!wants) return 0;
    if (variable === wants.progress || wants.bounds.has(variable) || wants.isBeside(variable)) return 1;
    return 0.9 * this.relevance.ofVariable(variable);
  }

  /** About 1 for an ordinary label. */
  interest(label: Label): number {
    const { relevance, experience } = this;
    const taste = experience.taste(label);
    const isWaste = label.verbWords.some(isWasteful) && relevance.ofName(label.verbWords) < 0.9;
    if (!isWaste) return (1 + RELEVANT * relevance.ofLabel(label) ** 3) * taste;
    if (experience.rate(label.verb, 0, 1) > 0) return 0.08 * taste;
    return (this.isShort ? 0.7 : 0.25) * taste;
  }

  /** A place matters by its name, or because something that matters is refused there. */
  placeWeight(place: Place): number {
    let weight = this.placeWeights.get(place);
    if (weight !== undefined) return weight;
    weight = this.relevance.ofPlace(place);
    for (const { stats, failures, successes } of place.options.values()) {
      if (failures === 0 || successes > 0 || stats.options.length > 1) continue;
      weight = Math.max(weight, 0.8 * this.relevance.ofLabel(stats.label));
    }
    this.placeWeights.set(place, weight);
    return weight;
  }

  /** Forgets what was worked out for an earlier state. */
  refresh(): void {
    this.placeWeights.clear();
  }
}
