import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Transition } from '../search/sample.ts';
import type { Variable } from '../search/variables.ts';

/** How much a step showed that was new, each from 0 to 1. */
export interface News {
  all: number;
  /** The part that is about the world, and not about where the player is. */
  lasting: number;
  /** The part that bears on the goal. */
  relevant: number;
  /** The part that more of the same might add to. */
  gradual: number;
}

/** Measures how much a step showed that play had not: a place, an action on offer, a value. */
export class NewsMeter<State> {
  private readonly observer: Observer<State>;
  private readonly weight: (variable: Variable) => number;
  private readonly labels = new Set<Label>();
  private readonly labelsByVerb = new Map<string, number>();

  constructor(observer: Observer<State>, weight: (variable: Variable) => number) {
    this.observer = observer;
    this.weight = weight;
  }

  of({ from, to, changes }: Transition<State>): News {
    const { model, place } = this.observer;
    const moved = model.placeAt(from) !== place;
    const walked = [...changes.keys()].some(({ path }) => this.observer.geometry.paths.includes(path));
    let [seen, lasting, relevant, gradual] = [0, 0, 0, 0];
    if (moved && place.visits <= 1 && !to.step.over)
      seen += place.square && place.area === model.placeAt(from).area ? 0.1 : 1;
    seen += Math.min(1, this.see(to.offers.keys()));
    for (const [variable, change] of changes) {
      const { now, field } = variable;
      if (now >= variable.lowest && now <= variable.highest) continue;
      variable.lowest = Math.min(variable.lowest, now);
      variable.highest = Math.max(variable.highest, now);
      variable.records++;
      if (
        this.observer.isRestless(variable) ||
        this.observer.isPlace(variable) ||
        ((moved || walked) && model.isScenery(variable))
      )
        continue;
      const fresh =
        variable.kind === 'number'
          ? 0.6 / variable.records ** 0.8
          : change < 0
            ? 0.1
            : 1 / (variable.records + field.firsts++ / 6);
      const weight = this.weight(variable);
      lasting = Math.max(lasting, fresh * (change < 0 && variable.kind === 'number' ? 0.6 : 1));
      if (variable.kind === 'number' || variable.now > 1) gradual = Math.max(gradual, fresh);
      relevant = Math.max(relevant, weight ** 2 * Math.max(fresh, weight >= 1 ? 1 / (1 + variable.records / 20) : 0));
    }
    if (to.step.rejected) return { all: 0, lasting: 0, relevant: 0, gradual: 0 };
    return { all: Math.min(1, seen + lasting + relevant), lasting: Math.max(lasting, relevant), relevant, gradual };
  }

  /** How new these offers are. One more of a verb that has many is little news. */
  see(offers: Iterable<Label>): number {
    let novelty = 0;
    for (const label of offers) {
      if (this.labels.has(label)) continue;
      this.labels.add(label);
      const others = this.labelsByVerb.get(label.verb) ?? 0;
      this.labelsByVerb.set(label.verb, others + 1);
      novelty += 0.8 / (1 + others / 5);
    }
    return novelty;
  }
}
