import { isNamed, names } from '../../perception/english/names.ts';
import type { GoalRegression } from './goal-regression.ts';
import type { ActionStats, Option } from './knowledge.ts';
import type { WorldModel } from './world-model.ts';

const ADRIFT = 25;
const SMALL_GAME = 60;
const CENTRAL = 0.6;
/** A vital may rise by this much on any turn, whatever is done. */
const REGENERATION = 2;

/** Decides what is worth working towards just now, and hands each aim to `GoalRegression`. */
export class Subgoals<State> {
  /** Whether the goal itself calls for something that can be done. */
  hasAim = false;
  private readonly experience: WorldModel<State>;
  private readonly means: GoalRegression<State>;

  constructor(experience: WorldModel<State>, means: GoalRegression<State>) {
    this.experience = experience;
    this.means = means;
  }

  update(): void {
    const { atlas, danger, now, nearerAt, sinceProgress } = this.experience;
    this.means.forget();
    this.repeatWhatPaid();
    this.gatherWhatIsNamed();
    this.doWhatIsNamed();
    this.recover();
    if (sinceProgress > 5) this.removeObstacles();
    this.hasAim = this.means.ready.size > 0;
    const adrift = now - Math.max(nearerAt, danger.struckAt) > ADRIFT && atlas.habits.size < SMALL_GAME;
    if (danger.defeats > 0 || adrift) this.grow(adrift);
  }

  private repeatWhatPaid(): void {
    const { atlas, done } = this.experience;
    for (const [option, effect] of this.experience.payers) {
      const weight = this.patience(option);
      const gains = new Map([...effect].filter(([atom, change]) => atom.held && change > 0));
      this.means.pursue(option, effect, weight, gains);
      if (this.means.shortages.money().some((atom) => gains.has(atom)))
        this.means.stockUp(option, effect, Infinity, weight, gains, 0);
      // What one lever did, the next may do too.
      for (const kin of atlas.about(option.habit.nouns.at(-1) ?? '')) {
        if (kin.habit.verb === option.habit.verb && !done.has(kin))
          this.means.pursue(kin, undefined, 0.9 * Math.max(weight, 0.3), new Map());
      }
    }
  }

  private gatherWhatIsNamed(): void {
    const { relevance, needs } = this.experience;
    for (const [text, weight] of relevance.aims) {
      for (const need of needs.inText(text)) {
        const lack = this.means.shortages.lackOf({ ...need, amount: need.amount ?? 1 });
        // What was held and used up has most likely done its part.
        const served = need.amount === undefined && weight < 1 && lack?.atoms.some(({ highest }) => highest > 0);
        if (lack && !served && (lack.atoms.length > 0 || needs.listedFor(need.words).length > 0))
          this.means.obtain(lack, 0.9 * weight ** 2, new Map());
      }
    }
  }

  private doWhatIsNamed(): void {
    const { relevance, atlas, done } = this.experience;
    const doneHabits = new Set([...done].flatMap(({ habit }) => (habit.carried ? [habit] : [])));
    for (const option of new Set(relevance.centralWords(CENTRAL).flatMap((word) => [...atlas.about(word)]))) {
      const { habit } = option;
      const byAlias = habit.aliases.length > 0 ? 0.9 * relevance.central(habit.verbs, habit.aliases, []) : 0;
      const weight = Math.max(relevance.central(habit.verbs, habit.nouns, habit.topics), byAlias);
      const byChance =
        habit.nouns.length === 0 && !habit.verbs.some((verb) => relevance.inGoal(verb) || relevance.inAims(verb));
      // Its words fit the goal, but all that it has done is set it back.
      const misleads = option.scoreChange < 0 && option.payoffs === 0;
      if (misleads || weight < CENTRAL * 0.8 || byChance || option.leadsTo || this.experience.squanders(habit))
        continue;
      this.means.pursue(
        option,
        undefined,
        0.9 * weight ** 2.5 * (done.has(option) || doneHabits.has(habit) ? this.worthRepeating(option) : 1),
        new Map(),
      );
    }
  }

  /** Keeps away from a fight that went badly until it has prepared. */
  private recover(): void {
    const wary = this.experience.now - this.experience.danger.setbackAt < 40 * this.experience.danger.setbacks;
    const unready = this.experience.place === this.experience.danger.setbackPlace ? false : this.prepare();
    for (const [option, weight] of wary && unready ? this.means.ready : []) {
      if (option.habit.damage > 0 && option.place === this.experience.danger.setbackPlace)
        this.means.ready.set(option, weight * 0.05);
    }
  }

  /** With no known way to the goal, have more of whatever is scarce: it may unlock something, or tip a fight. */
  private grow(adrift: boolean): void {
    const { atlas, stock, now } = this.experience;
    const { defeats } = this.experience.danger;
    for (const [atom, sources] of atlas.sources) {
      if (!atom.numeric || atom.foe || !stock.lasts(atom)) continue;
      const made = [...sources].filter((option) => !this.experience.squanders(option.habit) && !option.settings);
      if (made.length === 0) continue;
      const costly = made.some(({ habit }) => [...(habit.carried?.values() ?? [])].some((change) => change < 0));
      if (!costly && !adrift) continue;
      const dry = Math.min(...made.map((option) => Math.min(option.dry, now - option.triedAt < 5 ? Infinity : 10)));
      const staleness = atom.records / 8 + (dry + this.experience.sinceProgress) / 20;
      const weight = (costly ? 0.3 : 0.15) / (1 + (defeats > 0 && costly && !atom.held ? 0 : staleness));
      this.means.obtain({ words: [], amount: atom.amount + 1, atoms: [atom] }, weight, new Map());
    }
  }

  /** After a fight that had to be broken off, stock up on what heals, and grow stronger. */
  private prepare(): boolean {
    const { atlas, stock } = this.experience;
    const { setbacks } = this.experience.danger;
    if (setbacks === 0) return false;
    let short = false;
    const cures = [...atlas.habits.values()].filter((habit) => potency(habit) > REGENERATION && habit.nouns.length > 0);
    const strongest = Math.max(0, ...cures.map(potency));
    for (const { carried } of cures.filter((habit) => potency(habit) >= strongest / 2)) {
      for (const [atom, change] of carried ?? []) {
        const remedy = change < 0 && atom.numeric && atom !== this.experience.currency && !names('money', atom.leaf);
        const lack = remedy
          ? this.means.shortages.lackOf({ words: atom.words, amount: Math.min(8, 1 + 2 * setbacks) })
          : undefined;
        if (lack) this.means.obtain(lack, 0.7, new Map());
        short ||= lack !== undefined;
      }
    }
    const practice = stock.holdings.filter(({ leaf, numeric }) => numeric && isNamed('practice', leaf));
    if (setbacks > 1 && this.experience.now - this.experience.danger.setbackAt < 30)
      this.means.obtain({ words: [], amount: Number.POSITIVE_INFINITY, atoms: practice }, 0.15, new Map());
    return short;
  }

  /** With nothing better to do, whatever was refused for a stated reason is a small goal of its own. */
  private removeObstacles(): void {
    for (const option of this.experience.refusals.refused) {
      const { habit } = option;
      if (habit.uses > 0 || this.experience.squanders(habit)) continue;
      // Behind a locked door there is a whole place, so any hint at its key will do.
      const locked = habit.travels && option.departures === 0;
      if (!this.means.shortages.told(option).some((need) => locked || this.means.shortages.obtainable(need))) continue;
      const weight = locked ? 0.35 : habit.acquires ? 0.1 : 0.2;
      this.means.pursue(option, undefined, weight / (1 + option.failures / (locked ? 15 : 5)), new Map());
    }
  }

  /** Blows and toggles are for repeating. Other things are worth doing again once the goal has come nearer. */
  private worthRepeating(option: Option): number {
    const { habit, triedAt, dry, unpaid } = option;
    if (option.settings) return this.means.worthSwitching(option);
    if (habit.wasteful || this.means.shortages.lacks(option).length > 0) return 0;
    if (habit.damage > 0) return 1 / (1 + (unpaid / 12) ** 2);
    const [effect = []] = option.effects;
    const stands =
      habit.acquires &&
      [...effect].every(([atom, change]) => change < 0 || !atom.held || (!atom.numeric && atom.amount > 0));
    if (stands && habit.carried) return 0;
    const stocked = Math.max(
      0,
      ...[...(habit.carried ?? [])].map(([atom, change]) => (habit.acquires && change > 0 ? atom.amount / change : 0)),
    );
    if (habit.pays && stocked > 0) return 0.3 / (1 + stocked) ** 2;
    return Math.max(this.experience.nearerAt, this.experience.aimsChangedAt) > triedAt
      ? 0.7
      : this.means.hasLastingEffect(option)
        ? 0.4 / (1 + dry / 3)
        : 0;
  }

  /** Falls once an option has gone unpaid for longer than it usually takes to pay. */
  private patience({ unpaid, payoffs, tries, failures }: Option): number {
    return (failures > 0 ? 0.7 : 1) / (1 + ((unpaid * payoffs) / Math.max(1, tries - unpaid) / 2) ** 3);
  }
}

/** The most that it has ever restored of a vital. */
function potency({ vitals, damage }: ActionStats): number {
  return damage > 0 ? 0 : Math.max(0, ...[...vitals.values()].map(({ sum, best }) => (sum > 0 ? best : 0)));
}
