import { isNamed, names } from '../../perception/english/names.ts';
import type { ActionStats, PlacedAction } from './action-stats.ts';
import type { GoalRegression } from './goal-regression.ts';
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
  private readonly world: WorldModel<State>;
  private readonly regression: GoalRegression<State>;

  constructor(world: WorldModel<State>, regression: GoalRegression<State>) {
    this.world = world;
    this.regression = regression;
  }

  update(): void {
    const { map, danger, now, nearerAt, sinceProgress } = this.world;
    this.regression.forget();
    this.repeatWhatPaid();
    this.gatherWhatIsNamed();
    this.doWhatIsNamed();
    this.recover();
    if (sinceProgress > 5) this.removeObstacles();
    this.hasAim = this.regression.ready.size > 0;
    const adrift = now - Math.max(nearerAt, danger.struckAt) > ADRIFT && map.actionStats.size < SMALL_GAME;
    if (danger.defeats > 0 || adrift) this.grow(adrift);
  }

  private repeatWhatPaid(): void {
    const { map, done } = this.world;
    for (const [option, effect] of this.world.rewarded) {
      const weight = this.patience(option);
      const gains = new Map([...effect].filter(([resource, change]) => resource.held && change > 0));
      this.regression.pursue(option, effect, weight, gains);
      if (this.regression.shortages.money().some((resource) => gains.has(resource)))
        this.regression.stockUp(option, effect, Infinity, weight, gains, 0);
      // The same verb on similar things may pay too.
      for (const kin of map.about(option.stats.nouns.at(-1) ?? '')) {
        if (kin.stats.verb === option.stats.verb && !done.has(kin))
          this.regression.pursue(kin, undefined, 0.9 * Math.max(weight, 0.3), new Map());
      }
    }
  }

  private gatherWhatIsNamed(): void {
    const { relevance, needs } = this.world;
    for (const [text, weight] of relevance.aims) {
      for (const need of needs.inText(text)) {
        const lack = this.regression.shortages.lackOf({ ...need, amount: need.amount ?? 1 });
        // A thing that was held and then used up is probably not needed again.
        const served = need.amount === undefined && weight < 1 && lack?.resources.some(({ highest }) => highest > 0);
        if (lack && !served && (lack.resources.length > 0 || needs.listedFor(need.words).length > 0))
          this.regression.obtain(lack, 0.9 * weight ** 2, new Map());
      }
    }
  }

  private doWhatIsNamed(): void {
    const { relevance, map, done } = this.world;
    const doneActions = new Set([...done].flatMap(({ stats }) => (stats.carried ? [stats] : [])));
    for (const option of new Set(relevance.centralWords(CENTRAL).flatMap((word) => [...map.about(word)]))) {
      const { stats } = option;
      const byAlias = stats.aliases.length > 0 ? 0.9 * relevance.central(stats.verbs, stats.aliases, []) : 0;
      const weight = Math.max(relevance.central(stats.verbs, stats.nouns, stats.topics), byAlias);
      const byChance =
        stats.nouns.length === 0 && !stats.verbs.some((verb) => relevance.inGoal(verb) || relevance.inAims(verb));
      // Its words fit the goal, but all that it has done is set it back.
      const misleads = option.scoreChange < 0 && option.payoffs === 0;
      if (misleads || weight < CENTRAL * 0.8 || byChance || option.leadsTo || this.world.wastes(stats)) continue;
      this.regression.pursue(
        option,
        undefined,
        0.9 * weight ** 2.5 * (done.has(option) || doneActions.has(stats) ? this.worthRepeating(option) : 1),
        new Map(),
      );
    }
  }

  /** Keeps away from a fight that went badly until it has prepared. */
  private recover(): void {
    const wary = this.world.now - this.world.danger.setbackAt < 40 * this.world.danger.setbacks;
    const unready = this.world.place === this.world.danger.setbackPlace ? false : this.prepare();
    for (const [option, weight] of wary && unready ? this.regression.ready : []) {
      if (option.stats.damage > 0 && option.place === this.world.danger.setbackPlace)
        this.regression.ready.set(option, weight * 0.05);
    }
  }

  /** With no known way to the goal, have more of whatever is scarce: it may unlock something, or tip a fight. */
  private grow(adrift: boolean): void {
    const { map, resources, now } = this.world;
    const { defeats } = this.world.danger;
    for (const [resource, sources] of map.sources) {
      if (!resource.numeric || resource.foe || !resources.lasts(resource)) continue;
      const made = [...sources].filter((option) => !this.world.wastes(option.stats) && !option.settings);
      if (made.length === 0) continue;
      const costly = made.some(({ stats }) => [...(stats.carried?.values() ?? [])].some((change) => change < 0));
      if (!costly && !adrift) continue;
      const staleTries = Math.min(
        ...made.map((option) => Math.min(option.staleTries, now - option.triedAt < 5 ? Infinity : 10)),
      );
      const staleness = resource.records / 8 + (staleTries + this.world.sinceProgress) / 20;
      const weight = (costly ? 0.3 : 0.15) / (1 + (defeats > 0 && costly && !resource.held ? 0 : staleness));
      this.regression.obtain({ words: [], amount: resource.amount + 1, resources: [resource] }, weight, new Map());
    }
  }

  /** After a fight that had to be broken off, stock up on what heals, and grow stronger. */
  private prepare(): boolean {
    const { map, resources } = this.world;
    const { setbacks } = this.world.danger;
    if (setbacks === 0) return false;
    let short = false;
    const cures = [...map.actionStats.values()].filter(
      (stats) => potency(stats) > REGENERATION && stats.nouns.length > 0,
    );
    const strongest = Math.max(0, ...cures.map(potency));
    for (const { carried } of cures.filter((stats) => potency(stats) >= strongest / 2)) {
      for (const [resource, change] of carried ?? []) {
        const remedy =
          change < 0 && resource.numeric && resource !== this.world.currency && !names('money', resource.leaf);
        const lack = remedy
          ? this.regression.shortages.lackOf({ words: resource.words, amount: Math.min(8, 1 + 2 * setbacks) })
          : undefined;
        if (lack) this.regression.obtain(lack, 0.7, new Map());
        short ||= lack !== undefined;
      }
    }
    const practice = resources.holdings.filter(({ leaf, numeric }) => numeric && isNamed('practice', leaf));
    if (setbacks > 1 && this.world.now - this.world.danger.setbackAt < 30)
      this.regression.obtain({ words: [], amount: Number.POSITIVE_INFINITY, resources: practice }, 0.15, new Map());
    return short;
  }

  /** With nothing better to do, whatever was refused for a stated reason is a small goal of its own. */
  private removeObstacles(): void {
    for (const option of this.world.refusals.refused) {
      const { stats } = option;
      if (stats.uses > 0 || this.world.wastes(stats)) continue;
      // Behind a locked door there is a whole place, so any hint at its key will do.
      const locked = stats.travels && option.departures === 0;
      if (!this.regression.shortages.told(option).some((need) => locked || this.regression.shortages.obtainable(need)))
        continue;
      const weight = locked ? 0.35 : stats.acquires ? 0.1 : 0.2;
      this.regression.pursue(option, undefined, weight / (1 + option.failures / (locked ? 15 : 5)), new Map());
    }
  }

  /** Attacks and switches are worth repeating at once, and other actions after progress. */
  private worthRepeating(option: PlacedAction): number {
    const { stats, triedAt, staleTries, unpaid } = option;
    if (option.settings) return this.regression.worthSwitching(option);
    if (stats.wasteful || this.regression.shortages.lacks(option).length > 0) return 0;
    if (stats.damage > 0) return 1 / (1 + (unpaid / 12) ** 2);
    const [effect = []] = option.effects;
    const stands =
      stats.acquires &&
      [...effect].every(
        ([resource, change]) => change < 0 || !resource.held || (!resource.numeric && resource.amount > 0),
      );
    if (stands && stats.carried) return 0;
    const stocked = Math.max(
      0,
      ...[...(stats.carried ?? [])].map(([resource, change]) =>
        stats.acquires && change > 0 ? resource.amount / change : 0,
      ),
    );
    if (stats.pays && stocked > 0) return 0.3 / (1 + stocked) ** 2;
    return Math.max(this.world.nearerAt, this.world.aimsChangedAt) > triedAt
      ? 0.7
      : this.regression.hasLastingEffect(option)
        ? 0.4 / (1 + staleTries / 3)
        : 0;
  }

  /** Falls once an option has gone without progress for longer than it usually does. */
  private patience({ unpaid, payoffs, tries, failures }: PlacedAction): number {
    return (failures > 0 ? 0.7 : 1) / (1 + ((unpaid * payoffs) / Math.max(1, tries - unpaid) / 2) ** 3);
  }
}

/** The most that it has ever restored of a vital. */
function potency({ vitals, damage }: ActionStats): number {
  return damage > 0 ? 0 : Math.max(0, ...[...vitals.values()].map(({ sum, best }) => (sum > 0 ? best : 0)));
}
