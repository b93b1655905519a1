import type { Transition } from '../search/sample.ts';
import type { Variable } from '../search/variables.ts';
import type { Option } from '../search/world-model.ts';
import type { Appraisal } from './appraisal.ts';
import type { Target } from './targets/target.ts';

/** Keeps track of what is half done, such as a fight, and of what had to be broken off. */
export class Engagement<State> {
  private readonly appraisal: Appraisal<State>;
  private current: { option: Option; repeats: number } | undefined;

  constructor(appraisal: Appraisal<State>) {
    this.appraisal = appraisal;
  }

  /** `wasLow` is whether a vital was low when the option was chosen. */
  learn(transition: Transition<State>, option: Option, wasLow: boolean): void {
    const { danger, observer, experience } = this.appraisal;
    const { current } = this;
    const gain = danger.health(transition.to.values) - danger.health(transition.from.values);
    const wearsDown = option.failures === 0 && gain < 0.1 && this.wearsDown(transition);
    const isSame = current?.option === option;
    if (current && !wearsDown) {
      const { label } = current.option.stats;
      if (isSame) experience.setbacks.delete(label);
      else if (wasLow) experience.setbacks.set(label, (experience.setbacks.get(label) ?? 0) + 1);
    }
    this.current = wearsDown ? { option, repeats: isSame ? current.repeats + 1 : 0 } : undefined;
    const healed = observer.place === option.place && gain > 0;
    danger.isEngaged = wearsDown || (danger.isEngaged && healed);
  }

  target(): Target | undefined {
    const { current, appraisal } = this;
    if (!current) return undefined;
    const { option, repeats } = current;
    const { label } = option.stats;
    if (option.place !== appraisal.observer.place || !appraisal.observer.sample.offers.has(label)) return undefined;
    const value = (3 * Math.sqrt(appraisal.interest(label))) / (1 + (repeats / 8) ** 2);
    return { key: current, option, value, reason: 'it finishes what was begun' };
  }

  drop(): void {
    this.current = undefined;
  }

  /** Whether a step lowered a number of the very thing that it was aimed at, and neither moved nor gathered. */
  private wearsDown(transition: Transition<State>): boolean {
    const { observer } = this.appraisal;
    const { from, label, changes } = transition;
    if (observer.model.placeAt(from) !== observer.place || observer.geometry.walked(transition)) return false;
    const all = [...changes];
    const gathers = all.some(
      ([{ field, subject }, change]) => change > 0 && field.held && subject.some((word) => label.nouns.includes(word)),
    );
    return (
      !gathers &&
      all.some(([variable, change]) => change < 0 && Number.isInteger(change) && this.isOfTarget(variable, transition))
    );
  }

  private isOfTarget(variable: Variable, { label }: Transition<State>): boolean {
    const { observer, danger } = this.appraisal;
    const { geometry, model } = observer;
    const { kind, now, path, field, words } = variable;
    if (kind !== 'number' || now <= 0 || field.held || danger.vitals.has(variable)) return false;
    if (observer.isRestless(variable) || observer.isPlace(variable)) return false;
    const isNamed = path.includes('].') && label.nouns.some((noun) => words.includes(noun));
    if (!isNamed && !geometry.strides.has(label)) return false;
    // A shop's stock falls with `buy ore` too, but `sell ore` puts it back.
    return !model
      .sources(variable, 1)
      .some(
        ({ stats }) =>
          stats.moves === 0 &&
          stats.label.nouns.some((noun) => label.nouns.includes(noun)) &&
          !geometry.walksUpTo(stats.label.verb),
      );
  }
}
