import { parentOf } from '../../lib/paths.ts';
import { names } from '../../perception/english/names.ts';
import { verbGroup } from '../../perception/english/verbs.ts';
import type { PlacedAction, ResourceChanges } from './action-stats.ts';
import type { Need } from './needs.ts';
import { concerns, type Resource } from './resources.ts';
import type { WorldModel } from './world-model.ts';

/** A need, with the resources that would meet it. */
export interface Lack extends Need {
  resources: Resource[];
}

const STOCK_PHRASE = 5;

/** What an option takes that the player does not have, going by its refusal, the state's lists and what it used up before. */
export class Shortages<State> {
  private readonly world: WorldModel<State>;
  private readonly lacking = new Map<PlacedAction | ResourceChanges, Lack[]>();

  constructor(world: WorldModel<State>) {
    this.world = world;
  }

  /** Answers hold for one step. */
  forget(): void {
    this.lacking.clear();
  }

  /** What an option is known to take and the player lacks. */
  lacks(option: PlacedAction, effect?: ResourceChanges): Lack[] {
    if (!this.lacking.has(effect ?? option)) this.lacking.set(effect ?? option, this.findLacks(option, effect));
    return this.lacking.get(effect ?? option) as Lack[];
  }

  private findLacks(option: PlacedAction, effect?: ResourceChanges): Lack[] {
    const { resources, offered, step } = this.world;
    const { stats, failures } = option;
    // A counted name with no known source, as in "after 3 nights", may not be a resource.
    const lacks = this.told(option).flatMap((need) => {
      const lack = need.amount === undefined ? undefined : this.lackOf(need, option);
      return lack && (lack.resources.length > 0 || this.obtainable(lack)) ? [lack] : [];
    });
    // A game that lists an action allows it, but it may then do less than it did before.
    if (option.settings) return lacks;
    if (!effect && step.actions && failures === 0 && offered.includes(option)) return lacks;
    // After progress the same action may have another effect, as talking opens a quest and later closes it.
    const mayDiffer = !effect && option.seenAt >= option.triedAt && this.world.nearerAt > option.triedAt;
    const usedUp = (known: ResourceChanges): Lack[] => {
      const short: Lack[] = [];
      for (const [resource, change] of known) {
        // Making or fetching a thing may move a quest on, but does not depend on the quest.
        const incidental =
          resource.foe ||
          (!resource.held &&
            (stats.acquires ? names('objective', resource.field) : stats.damage > 0 && !resource.numeric));
        if (
          resource.amount < -change &&
          !incidental &&
          !(mayDiffer && !resource.held && !resource.numeric) &&
          resources.lasts(resource)
        )
          short.push({ words: resource.held ? resource.words : [], amount: -change, resources: [resource] });
      }
      return short;
    };
    const effects = effect
      ? [effect]
      : option.effects.length > 0
        ? option.effects
        : stats.carried
          ? [stats.carried]
          : [];
    const [fewest = []] = effects.map(usedUp).sort((a, b) => a.length - b.length);
    return [
      ...lacks,
      ...fewest,
      ...(failures > 0 && stats.uses === 0 && stats.verb.toll ? usedUp(stats.verb.toll) : []),
    ];
  }

  /** It used up something that nothing is known to bring back, as accepting a quest does. */
  isSpent({ stats }: PlacedAction, lacks: Lack[], depth = 2): boolean {
    return lacks.some(({ resources: [resource] }) => {
      if (!resource || resource.held || (resource.numeric && (stats.acquires || !concerns(resource, stats.nouns))))
        return false;
      return [...this.world.map.sourcesOf(resource)].every(
        (source) => source.stats.wasteful || (depth > 0 && this.isSpent(source, this.lacks(source), depth - 1)),
      );
    });
  }

  /** What the refusal of an option and the state's lists say that it takes. */
  told(option: PlacedAction): Need[] {
    const { stats, failures, refusal } = option;
    if (failures === 0 || this.isOutdated(option)) return [];
    const { needs } = this.world;
    const listed = stats.acquires
      ? needs.listedFor(stats.nouns).filter(({ words }) => (words.length === 0) === stats.pays)
      : [];
    return [
      ...needs
        .inText(refusal)
        .filter(
          ({ words, amount }) =>
            words.join() !== stats.nouns.join() &&
            (amount !== undefined || this.world.refusals.sharing(option) < STOCK_PHRASE),
        ),
      ...listed,
    ];
  }

  /** A recipe stays as it is, but what a quest asked for at one stage says nothing of the next. */
  isOutdated({ stats, triedAt }: PlacedAction): boolean {
    return !stats.acquires && !stats.travels && triedAt < this.world.restatedAt;
  }

  obtainable({ words }: Need): boolean {
    const name = words.join();
    return [...this.world.map.about(words[0] ?? '')].some(
      ({ stats, failures }) =>
        stats.acquires &&
        stats.nouns.join() === name &&
        (failures === 0 || stats.uses > 0 || verbGroup(stats.verbs[0] ?? '') !== 'take'),
    );
  }

  /** Whether an effect only turns back into `resource` what was made of it, or bought with it, in the first place. */
  reverses(effect: ResourceChanges, resource: Resource): boolean {
    const gain = effect.get(resource) ?? 0;
    return [...effect].some(([input, change]) => {
      const sources = change < 0 && input.held ? [...this.world.map.sourcesOf(input)] : [];
      return (
        sources.length > 0 &&
        input.amount <= 2 * -change &&
        sources.every(({ effects }) => effects.every((made) => -(made.get(resource) ?? 0) >= gain))
      );
    });
  }

  lackOf(need: Need, option?: PlacedAction): Lack | undefined {
    const resources = this.resourcesFor(need, option);
    return resources.some(({ amount }) => amount >= (need.amount ?? 1)) ||
      (resources.length === 0 && need.words.length === 0)
      ? undefined
      : { ...need, resources };
  }

  resourcesFor({ words }: Need, option?: PlacedAction): Resource[] {
    if (words.length === 0) return this.money(option);
    const name = words.join();
    return this.world.resources.holdings.filter((resource) => resource.words.join() === name);
  }

  /** What buying has been seen to use up, or else what is named as money, or else the player's only number. */
  money(option?: PlacedAction): Resource[] {
    const { resources, currency } = this.world;
    if (currency && (option?.stats.pays ?? true)) return [currency];
    const numbers = resources.holdings.filter(({ numeric }) => numeric);
    const named = numbers.find(({ leaf }) => names('money', leaf));
    if (named) return [named];
    const own = numbers.filter(({ path }) => parentOf(path) === resources.player);
    return own.length === 1 ? own : [];
  }
}
