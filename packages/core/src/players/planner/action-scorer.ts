import type { Vital } from '../../contract/state-reader.ts';
import { hashText, scramble } from '../../lib/hash.ts';
import { isNamed } from '../../perception/english/names.ts';
import { edgeKey } from '../../session/memory-store.ts';
import type { Session } from '../../session/session.ts';
import type { ActionStats, KnownPlace, PlacedAction, SuccessRate } from './action-stats.ts';
import { FEW_LIVES } from './danger.ts';
import type { GoalRegression } from './goal-regression.ts';
import { UNKNOWN_WORD } from './refusals.ts';
import { type Score, strongest } from './score.ts';
import { Subgoals } from './subgoals.ts';
import type { WorldModel } from './world-model.ts';

interface Weights {
  relevance: number;
  /** Below 1 for an action that wastes, or spends what is being saved. */
  manner: number;
  /** `manner`, raised by relevance. */
  interest: number;
  /** Its worth as a step towards the goal. */
  serves: number;
}

/** How another try is likely to go. */
interface Outlook {
  /** Whether the player has gained something that its refusal named. */
  mentioned: boolean;
  failedAt: number;
  /** That it works this time. */
  chance: number;
  /** The worth of trying it because the world has changed. */
  retry: number;
}

const SCORE_LIFE = 12;
const FEW_ACTIONS = 20;
const SERVES_THE_GOAL = 5;
const RELEVANCE_BOOST = 5;

/** Scores an option or a place, and says why. A life, here, is the play between two resets or loads. */
export class ActionScorer<State> {
  private readonly session: Session<State>;
  private readonly world: WorldModel<State>;
  private readonly regression: GoalRegression<State>;
  private readonly subgoals: Subgoals<State>;
  private readonly remembers: boolean;
  private readonly relevances = new Map<ActionStats, number>();
  private readonly labelHashes = new WeakMap<ActionStats, number>();
  private readonly cached = new WeakMap<PlacedAction, { at: number; lives: number; score: Score }>();
  private vitals: Vital[] = [];

  constructor(
    session: Session<State>,
    world: WorldModel<State>,
    regression: GoalRegression<State>,
    remembers: boolean,
  ) {
    this.session = session;
    this.world = world;
    this.regression = regression;
    this.subgoals = new Subgoals(world, regression);
    this.remembers = remembers;
  }

  update(): void {
    if (this.session.settings.agent.shortlist) this.subgoals.update();
    this.relevances.clear();
    this.vitals = this.session.perception.vitals(this.world.step);
  }

  /** Distant options that serve no subgoal are many and change slowly, so their scores are cached. */
  cachedScore(option: PlacedAction): Score {
    const { now, news, lives } = this.world;
    const known = this.cached.get(option);
    const since = Math.max(now - SCORE_LIFE, option.stats.triedAt, news.at(-1) ?? 0);
    if (known && known.at >= since && known.lives === lives) return known.score;
    const score = this.score(option);
    this.cached.set(option, { at: now, lives, score });
    return score;
  }

  isLow({ path, value, max }: Vital): boolean {
    return max > FEW_LIVES
      ? value < max * this.world.danger.caution || value <= 1.5 * (this.world.danger.worstBlows.get(path) ?? 0)
      : value < max && value <= 1;
  }

  score(option: PlacedAction): Score {
    const { stats, tries, leadsTo } = option;
    const { world } = this;
    const weights = this.weights(option);
    // A text parser rejected the noun, and will do so again.
    if (stats.noun.tries >= UNKNOWN_WORD && stats.noun.hits < 1 && !stats.travels) return [0, 'unknownWord'];
    if (world.map.toolbelt.picks(option.control)) return [0.001, 'picksTool'];
    if (leadsTo) return [(tries === 0 ? 0.02 : 0.001) * weights.interest, 'untriedExit'];
    return tries === 0 && stats.uses === 0 ? this.firstTry(option, weights) : this.laterTry(option, weights);
  }

  private weights(option: PlacedAction): Weights {
    const { stats, tries } = option;
    const { world, regression } = this;
    const relevance = this.relevance(stats);
    const spends =
      [...(stats.carried ?? [])].some(([resource, change]) => change < 0 && regression.reserved.has(resource)) ||
      (stats.pays && world.currency !== undefined && regression.reserved.has(world.currency));
    const manner =
      (world.wastes(stats) ? (stats.verb.tries === 0 ? 0.15 : 0.05) : 1) *
      (spends ? 0.3 : 1) *
      (stats.pays && relevance < 0.5 && world.danger.setbacks < 2 && world.danger.defeats === 0 ? 0.15 : 1) *
      (stats.namedAsHealing && relevance < 0.5 && this.vitals.length > 0 ? 0.2 : 1) *
      this.tieBreak(stats);
    const interest =
      (world.wastes(stats) ? 1 - relevance : 1 + RELEVANCE_BOOST * relevance ** 1.5) *
      manner *
      (tries === 0 && regression.obstacles.has(option.place) && !stats.acquires ? 3 : 1);
    const serves = SERVES_THE_GOAL * (regression.ready.get(option) ?? 0) * this.tieBreak(stats) ** 0.2;
    return { relevance, manner, interest, serves };
  }

  private firstTry(option: PlacedAction, { relevance, interest, serves }: Weights): Score {
    const { stats } = option;
    const { world } = this;
    const noveltyChance = this.noveltyChance(option);
    // The longer the known ways yield nothing, the better an unlikely one looks.
    const boredom = stats.tries === 0 ? Math.min(0.3 / noveltyChance + 1, 1 + (world.sinceProgress / 12) ** 2) : 1;
    return strongest(
      [noveltyChance * interest * boredom, 'untried'],
      [option.tool === undefined ? 0 : SERVES_THE_GOAL * relevance ** 2, 'untriedTool'],
      [
        serves *
          (stats.failures === 0
            ? Math.min(1, 2 * noveltyChance)
            : Math.max(this.placeRelevance(option.place) ** 3, noveltyChance / (1 + stats.failures) ** 2)),
        'mayServeGoal',
      ],
      this.healing(option),
    );
  }

  private laterTry(option: PlacedAction, weights: Weights): Score {
    const { stats, tries, failures } = option;
    const { world } = this;
    const { serves } = weights;
    const feasible = this.regression.shortages.lacks(option).length === 0;
    const outlook = this.outlook(option, feasible, serves);
    const { mentioned, failedAt, chance } = outlook;
    const [value, reason] = this.sideBenefit(option, weights, outlook);
    const setback = (option.scoreChange < -0.01 * tries ? 0.3 : 1) * (strengthGain(stats) < 0 ? 0.05 : 1);
    const [healing, why] = this.healing(option);
    const possible = feasible ? 1 : 0.03;
    return strongest(
      [value * setback * possible, reason],
      [
        serves *
          chance *
          (failures > 0 && world.refusals.sharing(option) > 5 && !mentioned && world.restatedAt < failedAt ? 0.2 : 1) *
          (tries === 0 && stats.failures > 0 ? 0.1 / stats.failures : 1),
        'servesGoal',
      ],
      [healing * possible * (failures > 0 ? chance : 1), why],
    );
  }

  private outlook(option: PlacedAction, feasible: boolean, serves: number): Outlook {
    const { stats, failures, staleTries } = option;
    const { world } = this;
    const news = world.newsSince(option.triedAt);
    const named = (word: string): boolean => (world.wordNews.get(word) ?? -1) > option.triedAt;
    const affordable = stats.pays && feasible && world.currency?.words.some(named);
    const mentioned =
      failures > 0 &&
      (affordable ||
        option.refusalWords.some(named) ||
        [...(stats.verb.toll?.keys() ?? [])].some(({ words }) => words.some(named)) ||
        stats.nouns.some((noun) => (world.firstNews.get(noun) ?? -1) > option.triedAt));
    // An action that did nothing last time gets another chance only once something has changed.
    const failedAt = Math.max(stats.failedAt, failures > 0 ? option.triedAt : -1);
    const nearer = Math.max(world.nearerAt, world.restatedAt) > failedAt && serves > 0;
    const lately = world.newsSince(failedAt) > 0 ? 1 : 0.3;
    const chance =
      failures === 0
        ? 1
        : nearer
          ? 0.9
          : ((mentioned ? 1 : news > 0 ? 0.2 : 0.01) * lately) / Math.max(failures, stats.failures) ** 0.7;
    // Where there is little to choose from, another try costs little.
    const few = world.map.actionStats.size <= FEW_ACTIONS && !stats.travels && !stats.stride;
    const retry =
      (mentioned
        ? stats.uses === 0 || stats.travels || stats.stride
          ? 0.3 + this.noveltyChance(option)
          : 0.1
        : 0.04 * news * (failures > 0 && few ? 2 : this.noveltyChance(option))) /
      (1 + staleTries) ** (mentioned || few ? 0.6 : 1.2);
    return { mentioned: Boolean(mentioned), failedAt, chance, retry };
  }

  /** The best reason to repeat an option, other than serving the goal or healing. */
  private sideBenefit(option: PlacedAction, { manner, interest }: Weights, { chance, retry }: Outlook): Score {
    const { stats, tries, failures, staleTries } = option;
    const { world } = this;
    const strikes =
      stats.damage > 0 ? Math.min(1, 0.3 + (3 * stats.damage) / stats.uses) / (1 + staleTries / 10) ** 2 : 0;
    return strongest(
      [tries === 0 ? this.noveltyChance(option) * interest : 0, 'untriedHere'],
      [strengthGain(stats) > 0 && !stats.pays ? chance / (1 + staleTries / 3) : 0, 'strengthens'],
      [(retry * interest) / (failures > 0 ? world.refusals.sharing(option) : 1), 'worldChanged'],
      [(this.stockpileValue(stats) * chance * manner) / (1 + staleTries / 10), 'stockpiles'],
      [stats.endsDay && world.workedAt > stats.triedAt ? 1 / (1 + option.unpaid / 2) : 0, 'passesTime'],
      [strikes * (world.relevance.inGoal('attack') && !this.subgoals.hasAim ? 1 : 0.15) * chance * interest, 'damages'],
      [0.25 * option.lastNovelty * interest * (stats.carried ? 0.3 : 1), 'stillChanging'],
      [
        option.productive && !world.done.has(option) ? 0.4 * interest * chance * this.tieBreak(stats) ** 6 : 0,
        'helpedBefore',
      ],
      [
        world.telling.has(option) && !world.done.has(option) && world.refusals.sharing(option) === 1 ? 0.1 / tries : 0,
        'hiddenEffect',
      ],
      [stats.travels ? (option.departures > 0 ? 0.03 : 0.005) / (1 + failures) : 0, 'retryExit'],
      [(0.004 * interest) / (1 + staleTries + tries / 4), 'lastResort'],
    );
  }

  /** The worth of having more in store, which falls with how much there is already. */
  private stockpileValue({ carried }: ActionStats): number {
    let [gain, loss] = [0, 0];
    for (const [resource, change] of carried ?? []) {
      const worth = 0.08 + 0.3 * this.world.relevance.of([], resource.words);
      const batches = Math.max(0, resource.amount) / Math.max(1, Math.abs(change));
      if (change > 0 && !resource.numeric && resource.highest <= 1) continue;
      if (change > 0) gain = Math.max(gain, worth / (1 + batches / 2));
      else loss = Math.max(loss, worth / (1 + batches));
    }
    return Math.max(0, gain - loss / 2);
  }

  /** The chance that a first try turns up something, going by its verb, its noun and the same action elsewhere. */
  private noveltyChance({ stats, place }: PlacedAction): number {
    const rate = ({ hits, tries }: SuccessRate, prior: number, weight: number): number =>
      (hits + prior * weight) / (tries + weight);
    const byWords = rate(stats.verb, 0.6, 3) * (rate(stats.noun, 0.6, 2) / 0.6) ** 0.7;
    // Exits differ by place, so failures elsewhere count for little.
    const noveltyChance =
      stats.travels || stats.stride
        ? Math.max(0.3, rate(stats, byWords, 2))
        : rate(stats, Math.max(byWords, 0.005), 0.6) / (1 + stats.tries / 3) / (1 + stats.failures / 2);
    if (!this.remembers) return noveltyChance;
    const earlier = this.session.memory.earlier.edges.get(edgeKey(place.area ?? '', stats.label));
    if (!earlier?.tries) return noveltyChance;
    const deadEnd = earlier.effects === 0 || (earlier.endings === earlier.tries && !this.session.goal);
    return noveltyChance * (deadEnd ? 0.1 : this.session.goal ? 1 : 0.6);
  }

  private healing({ stats, triesWhenLow }: PlacedAction): Score {
    let value = 0;
    for (const vital of this.vitals) {
      const share = vital.value / vital.max;
      if (!this.isLow(vital)) continue;
      const record = stats.vitals.get(vital.path);
      const urgency = 30 * (1 - share);
      // An attack that once refilled health by a level-up does not count as healing.
      const cures = record?.best && record.sum > 0 && (stats.damage === 0 || record.worst === 0);
      const heals = cures ? Math.min(1, (3 * record.best) / vital.max) ** 1.5 : 0;
      const sounds = stats.namedAsHealing && vital.max > FEW_LIVES;
      value = Math.max(value, (urgency * Math.max(heals, sounds ? 0.3 : 0)) / (1 + triesWhenLow) ** 3);
    }
    return [value, 'heals'];
  }

  /** A place may offer more once the world has changed, as a quest giver does. */
  revisit(place: KnownPlace): Score {
    const news = this.world.newsSince(place.seenAt);
    const idle = 0.002 * Math.min(1, (this.world.now - place.seenAt) / 50);
    if (news === 0 || place.position) return [idle, 'stalePlace'];
    const named = this.placeRelevance(place);
    let relevance = named;
    for (const { stats, leadsTo } of place.options.values())
      if (!leadsTo) relevance = Math.max(relevance, this.relevance(stats));
    const called = this.world.aimsChangedAt > place.seenAt ? SERVES_THE_GOAL * named ** 4 : 0;
    return [
      Math.max(called, 0.03 * news * (1 + RELEVANCE_BOOST * relevance)) / (1 + place.staleVisits) ** 1.3,
      'changedPlace',
    ];
  }

  private placeRelevance({ words }: KnownPlace): number {
    return words.length > 0 ? this.world.relevance.of([], words) / 0.7 : 0;
  }

  relevance(stats: ActionStats): number {
    if (!this.session.settings.agent.shortlist) return 0;
    let relevance = this.relevances.get(stats);
    if (relevance === undefined) {
      const { verbs, nouns, aliases } = stats;
      relevance = Math.max(
        this.world.relevance.of(verbs, nouns),
        aliases.length > 0 ? 0.9 * this.world.relevance.of(verbs, aliases) : 0,
      );
      this.relevances.set(stats, relevance);
    }
    return relevance;
  }

  /** A factor near 1 that differs by seed and life. It is fixed within a life, so that choices are stable. */
  private tieBreak(stats: ActionStats): number {
    if (!this.labelHashes.has(stats)) this.labelHashes.set(stats, hashText(stats.label) % 2 ** 31);
    const mixed = scramble(
      (this.labelHashes.get(stats) as number) ^ scramble(this.session.settings.seed * 7919 + this.world.lives),
    );
    return 0.85 + 0.3 * (mixed / 2 ** 32);
  }
}

function strengthGain({ damage, carried }: ActionStats): number {
  const gains = [...(carried ?? [])].filter(
    ([{ numeric, leaf }]) => damage === 0 && numeric && isNamed('strength', leaf) && leaf !== 'level',
  );
  return gains.reduce((sum, [, change]) => sum + change, 0);
}
