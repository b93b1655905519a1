import { shortfall } from '../../search/conditions.ts';
import { type Appraisal, RELEVANT } from '../appraisal.ts';
import { foeTargets, setbackTargets, vitalTargets } from './fights.ts';
import { OptionTargets } from './options.ts';
import { openGroundTarget, revisitTarget, thingsToBring } from './places.ts';
import { peakTargets, variableTarget } from './stores.ts';
import { beyond, GOAL_VALUE, type Target } from './target.ts';

/** Lists everything that could be done, with a value for what it may show or bring. */
export class Targets<State> {
  /** Whether a vital was low, when the targets were last listed. */
  isLow = false;
  /** Whether something that matters costs much more than the player has. */
  isSaving = false;

  private readonly appraisal: Appraisal<State>;
  private readonly options: OptionTargets<State>;

  constructor(appraisal: Appraisal<State>) {
    this.appraisal = appraisal;
    this.options = new OptionTargets(appraisal);
  }

  list(): Target[] {
    const { appraisal, options } = this;
    const { observer, experience } = appraisal;
    const targets: Target[] = [];
    const add = (target: Target | undefined): void => {
      if (!target || target.value <= 0) return;
      target.value /= (1 + experience.disappointments(target.key)) ** 2;
      if (target.value < GOAL_VALUE / 10) target.value *= experience.fruitfulnessOf(target.reason);
      targets.push(target);
    };
    const cures = vitalTargets(appraisal);
    this.isLow = cures.length > 0;
    appraisal.refresh();
    options.refresh(this.isLow);

    this.ofGoal().forEach(add);
    cures.forEach(add);
    for (const variable of new Set([...observer.lasting, ...observer.sightings.keys()]))
      add(variableTarget(appraisal, variable));
    setbackTargets(appraisal).forEach(add);
    peakTargets(appraisal).forEach(add);
    add(openGroundTarget(appraisal));
    options.ofAnalogies().forEach(add);
    foeTargets(appraisal).forEach(add);
    for (const place of observer.model.places.values()) {
      add(revisitTarget(appraisal, place));
      thingsToBring(appraisal, place).forEach(add);
      for (const option of place.options.values()) {
        if (!options.isWorthListing(option)) continue;
        add(options.toTry(option));
        add(options.toUnlock(option));
      }
    }
    this.noteShortages(targets);
    return targets;
  }

  private ofGoal(): Target[] {
    const { wants, observer } = this.appraisal;
    if (!wants) return [];
    const reason = 'it serves the goal';
    const targets: Target[] = [...wants.bounds.values()]
      .filter((bound) => shortfall(bound) > 0 && !wants.canWait(bound, observer.sample.values))
      .map((bound) => ({ key: bound, value: GOAL_VALUE, reason, bound }));
    if (wants.progress) targets.push({ key: wants, value: GOAL_VALUE, reason, bound: beyond(wants.progress, 1) });
    return targets;
  }

  private noteShortages(targets: readonly Target[]): void {
    const { appraisal } = this;
    const { relevance, danger, worth, observer } = appraisal;
    const lacking = targets
      .filter(({ value, option }) => value >= RELEVANT / 4 || (option && relevance.ofLabel(option.stats.label) > 0.8))
      .flatMap(({ needs, bound }) => needs ?? bound ?? [])
      .filter((need) => need.variable.kind === 'number' && need.sign === 1 && !danger.vitals.has(need.variable))
      .filter((need) => shortfall(need) > 0);
    appraisal.isShort = lacking.length > 0;
    this.isSaving = lacking.some(
      ({ variable, value }) => variable === worth.currency && value > 1.5 * variable.now + 1,
    );
    const sure = lacking
      .flatMap(({ variable }) => observer.model.sources(variable, 1))
      .filter(({ hits, stats }) => hits >= stats.successes);
    // `buy ore` says nothing of what `buy wood` brings, but `sell ore` does of `sell wood`.
    const general = sure.filter(
      ({ stats, variable }) => !stats.label.nouns.some((noun) => variable.subject.includes(noun)),
    );
    this.options.providers = new Set(general.map(({ stats }) => stats.label.verb));
  }
}
