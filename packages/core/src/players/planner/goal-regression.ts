import { names } from '../../perception/english/names.ts';
import { EARNING_VERBS, verbGroup } from '../../perception/english/verbs.ts';
import type { KnownPlace, PlacedAction, ResourceChanges } from './action-stats.ts';
import type { Resource } from './resources.ts';
import { type Lack, Shortages } from './shortages.ts';
import type { WorldModel } from './world-model.ts';

/** How much of each resource the steps further up are to yield. */
type Chain = Map<Resource, number>;

const MAX_REGRESSION_DEPTH = 12;
const WORTH_SAVING = 0.4;
/** Beyond this many repeats, a better source is looked for. `LOAD` is the most repeats to fetch inputs for at once. */
const LONG_HAUL = 12;
const LOAD = 6;
const PASSED_ON = 0.96;
const WORTH_CHASING = 0.06;
const RETRY_AFTER = 10;

/**
 * Backward chaining from the goal to something that can be done now. An action that is wanted but lacks something makes
 * whatever yields that thing wanted in turn, down a crafting chain or round a farm's cycle.
 */
export class GoalRegression<State> {
  /** The options that serve the goal and lack nothing, each with a weight up to 1. */
  readonly ready = new Map<PlacedAction, number>();
  /** Where something that serves the goal has been refused. */
  readonly obstacles = new Set<KnownPlace>();
  /** What is being saved up. */
  readonly reserved = new Set<Resource>();
  readonly shortages: Shortages<State>;
  private readonly world: WorldModel<State>;
  private readonly visited = new Map<PlacedAction | string, number>();
  private readonly neededWords = new Map<string, number>();

  constructor(world: WorldModel<State>) {
    this.world = world;
    this.shortages = new Shortages(world);
  }

  /** Starts the reasoning afresh, for a new step. */
  forget(): void {
    const { relevance, wanted, now } = this.world;
    for (const collection of [this.ready, this.obstacles, this.reserved, this.visited, this.neededWords, wanted])
      collection.clear();
    this.shortages.forget();
    relevance.need(this.neededWords, now);
  }

  worthSwitching(option: PlacedAction): number {
    const uses = option.settings?.get(this.world.map.panelOf(option)) ?? 0;
    return 0.9 / (1 + uses) ** 1.5 / (1 + option.staleTries / 50);
  }

  hasLastingEffect({ effects }: PlacedAction): boolean {
    return effects.some((effect) => [...effect.keys()].some((resource) => this.world.resources.lasts(resource)));
  }

  pursue(option: PlacedAction, effect: ResourceChanges | undefined, weight: number, chain: Chain, depth = 0): void {
    if (
      weight < WORTH_CHASING ||
      depth > MAX_REGRESSION_DEPTH ||
      weight <= (this.visited.get(option) ?? 0) ||
      option.stats.faults > 0
    )
      return;
    // Buying a thing in order to sell it for less is no way to make money.
    for (const [resource, change] of effect ?? [])
      if (-change >= (chain.get(resource) ?? Number.POSITIVE_INFINITY)) return;
    this.visited.set(option, weight);
    const { map, offered, place } = this.world;
    const passed = weight * PASSED_ON;
    const lacks = this.shortages.lacks(option, effect);
    // The inferred shortage may be wrong, so the option keeps a small weight.
    if (lacks.length > 0 && this.world.sinceProgress > RETRY_AFTER && option.failures < 3)
      this.ready.set(option, (0.05 * weight ** 2) / (1 + option.staleTries));
    if (this.shortages.isSpent(option, lacks)) return;
    for (const lack of lacks) this.obtain(lack, passed, chain, depth + 1);
    for (const [resource, change] of effect ?? [])
      if (change < 0 && resource.held && lacks.length > 0) this.reserved.add(resource);
    let doubt = map.pointsElsewhere(option) && !this.shortages.isOutdated(option) ? 0.1 : 1;
    for (const need of this.shortages.told(option)) {
      const resources = this.shortages.resourcesFor(need, option);
      for (const resource of resources) this.reserved.add(resource);
      if ((need.amount !== undefined && resources.length > 0) || resources.some(({ amount }) => amount > 0)) continue;
      this.obtain({ ...need, resources }, passed, chain, depth + 1);
      // A refusal may mention a thing without requiring it, so this only lowers the weight.
      if (this.shortages.obtainable(need)) doubt = 0.1;
    }
    for (const word of option.refusalWords) this.needWord(word, passed * 0.7);
    if (lacks.length > 0) return;
    this.ready.set(option, weight * doubt);
    if (option.failures > 0) this.obstacles.add(option.place);
    if (option.seenAt === option.place.seenAt || (option.place === place && offered.includes(option))) return;
    for (const opener of option.effects.length > 0 ? map.openersOf(option) : []) {
      if (this.hasLastingEffect(opener) && !this.world.wastes(opener.stats))
        this.pursue(
          opener,
          undefined,
          (passed * 0.7) / (1 + option.absences + opener.staleTries / 10),
          chain,
          depth + 1,
        );
    }
  }

  obtain({ words, amount, resources }: Lack, weight: number, chain: Chain, depth = 0): void {
    const key = `${words} ${resources.map(({ id }) => id)}`;
    if (weight <= (this.visited.get(key) ?? 0)) return;
    this.visited.set(key, weight);
    const { map, needs, done, wanted, now, savedAt } = this.world;
    for (const word of words) this.needWord(word, weight);
    let known = false;
    for (const resource of resources) {
      this.reserved.add(resource);
      const deficit = (amount ?? 1) - resource.amount;
      if (Number.isFinite(deficit) && weight > WORTH_SAVING) wanted.add(resource);
      const sources = [...map.sourcesOf(resource)].flatMap((option) => {
        const yielding = option.effects.filter(
          (effect) => (effect.get(resource) ?? 0) > 0 && !this.shortages.reverses(effect, resource),
        );
        const [effect] = yielding.sort(
          (a, b) => this.shortages.lacks(option, a).length - this.shortages.lacks(option, b).length,
        );
        // What is carried may be sold, but not what was built.
        const affordable = resource.held && [...(effect ?? [])].some(([other, change]) => change < 0 && other.held);
        return effect && (affordable || !this.world.wastes(option.stats))
          ? [{ option, effect, gain: effect.get(resource) as number }]
          : [];
      });
      const most = Math.min(deficit, Math.max(...sources.map(({ gain }) => gain)));
      for (const { option, effect, gain } of sources) {
        const spends = [...effect].some(
          ([other, change]) => change < 0 && other.held && (option.stats.pays || this.reserved.has(other)),
        );
        const merit =
          (0.6 + 0.4 * Math.min(1, gain / most)) *
          (spends ? 0.8 : 1) *
          (this.world.wastes(option.stats) && option.payoffs === 0 ? 0.5 : 1);
        known ||= option.failures === 0 && !this.shortages.isSpent(option, this.shortages.lacks(option, effect));
        const passed = (weight * merit) / (1 + Math.min(option.staleTries, now - savedAt) / 60);
        const longer = new Map(chain).set(resource, gain);
        this.pursue(option, effect, passed, longer, depth);
        this.stockUp(option, effect, Math.ceil(deficit / gain), passed, longer, depth);
      }
      const slow = Number.isFinite(deficit) && sources.length > 0 && deficit / most > LONG_HAUL;
      if (slow && this.shortages.money().includes(resource)) this.invest(resource, deficit, weight);
      for (const option of known && !slow ? [] : this.guessesFor(resource))
        this.pursue(option, undefined, weight * 0.2, chain, depth);
    }
    for (const option of words[0] === undefined ? [] : map.about(words.at(-1) as string)) {
      const { stats } = option;
      const named = words.every((word) => stats.nouns.includes(word))
        ? words.length / stats.nouns.length
        : words.every((word) => stats.topics.includes(word))
          ? 0.7
          : 0;
      const plausible = amount === undefined || resources.length === 0 ? !this.world.wastes(stats) : stats.acquires;
      if (!plausible || option.leadsTo || (option.effects.length > 0 && amount !== undefined && resources.length > 0))
        continue;
      const merit =
        (stats.acquires || resources.length === 0 ? 0.95 : 0.5) *
        (stats.pays ? 0.85 : 1) *
        (0.4 + 0.6 * named) *
        Math.sign(named);
      this.pursue(
        option,
        undefined,
        weight *
          merit *
          (option.settings ? this.worthSwitching(option) : done.has(option) ? 1 / (2 + option.staleTries / 6) : 1),
        chain,
        depth,
      );
    }
    for (const need of known ? [] : needs.listedFor(words)) {
      const lack = this.shortages.lackOf(need);
      if (lack) this.obtain(lack, weight * (need.words.length === 0 ? 0.6 : 0.9), chain, depth + 1);
    }
  }

  /** Gathers the inputs for several repeats before travelling to where they are used. */
  stockUp(
    option: PlacedAction,
    effect: ResourceChanges,
    times: number,
    weight: number,
    chain: Chain,
    depth: number,
  ): void {
    if (times < 2 || option.place === this.world.place || !this.ready.has(option)) return;
    for (const [resource, change] of effect) {
      const amount = -change * Math.min(times, LOAD);
      if (resource.held && resource.numeric && resource.amount < amount && !this.shortages.money().includes(resource))
        this.obtain({ words: [], amount, resources: [resource] }, weight * PASSED_ON, chain, depth + 1);
    }
  }

  /** When saving up is slow, something cheap that raises an income comes first. */
  private invest(money: Resource, deficit: number, weight: number): void {
    const { offered, needs } = this.world;
    const raisesIncome = ({ effects }: PlacedAction): boolean =>
      effects.some((effect) =>
        [...effect].some(([{ numeric, leaf }, change]) => numeric && change > 0 && names('rate', leaf)),
      );
    const proven = offered.filter((option) => option.stats.pays && raisesIncome(option));
    if (proven.length === 0) return;
    const boughtAt = Math.max(...proven.map(({ triedAt }) => triedAt));
    for (const option of offered) {
      const { stats, effects, failures, triedAt } = option;
      // An income may need time to pass.
      if (!stats.pays && stats.nouns.length === 0 && !stats.travels && !stats.wasteful && triedAt < boughtAt)
        this.ready.set(option, weight * 1.3);
      if (!stats.pays || (effects.length > 0 && !raisesIncome(option))) continue;
      const listed = needs.listedFor(stats.nouns).find(({ words }) => words.length === 0)?.amount;
      const price = listed ?? -(effects[0]?.get(money) ?? -Infinity) * (1 + failures);
      if (price <= Math.min(money.amount, deficit / 4)) this.ready.set(option, weight * 1.2);
    }
  }

  /** Untried options that may well yield a resource: money comes of selling, and a verb does what it did before. */
  private guessesFor(resource: Resource): PlacedAction[] {
    const { map } = this.world;
    const verbs = [...map.sourcesOf(resource)].flatMap(({ stats }) =>
      !resource.numeric || stats.nouns.join() === resource.words.join() ? [] : stats.verbs,
    );
    if (this.shortages.money().includes(resource)) verbs.push(...EARNING_VERBS);
    const untried = verbs
      .flatMap((verb) => [...map.about(verb)])
      .filter(({ tries, stats }) => tries === 0 && stats.verbs.some((verb) => verbs.includes(verb)));
    // A bare "bake" or "fish" does not say what it yields, and may have been unlucky so far.
    const makers = resource.held ? [...map.about('craft'), ...map.about('gather')] : [];
    return [...untried, ...makers.filter(({ stats }) => stats.acquires && stats.nouns.length === 0 && stats.uses < 5)];
  }

  private needWord(word: string, weight: number): void {
    this.neededWords.set(verbGroup(word), Math.max(weight, this.neededWords.get(verbGroup(word)) ?? 0));
  }
}
