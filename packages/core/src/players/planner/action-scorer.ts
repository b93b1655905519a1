import { hashText, scramble } from '../../lib/hash.ts';
import type { Vital } from '../../perception/body.ts';
import { isNamed } from '../../perception/english/names.ts';
import { Memory } from '../../session/memory.ts';
import { edgeKey } from '../../session/memory-store.ts';
import type { Session } from '../../session/session.ts';
import { FEW_LIVES } from './danger.ts';
import type { GoalRegression } from './goal-regression.ts';
import type { ActionStats, Option, Place, SuccessRate } from './knowledge.ts';
import { UNKNOWN_WORD } from './refusals.ts';
import { Subgoals } from './subgoals.ts';
import type { WorldModel } from './world-model.ts';

export type Motive = [value: number, reason: string];

const MOTIVE_LIFE = 12;
const FEW_HABITS = 20;
const SERVES_THE_GOAL = 5;
const RELEVANCE_BOOST = 5;

/** Why an option or a place is worth something, and how much. The rules of relevance are here. */
export class ActionScorer<State> {
  private readonly session: Session<State>;
  private readonly experience: WorldModel<State>;
  private readonly means: GoalRegression<State>;
  private readonly aims: Subgoals<State>;
  private readonly remembers: boolean;
  private readonly relevances = new Map<ActionStats, number>();
  private readonly tastes = new WeakMap<ActionStats, number>();
  private readonly motives = new WeakMap<Option, { at: number; lives: number; motive: Motive }>();
  private vitals: Vital[] = [];

  constructor(
    session: Session<State>,
    experience: WorldModel<State>,
    means: GoalRegression<State>,
    remembers: boolean,
  ) {
    this.session = session;
    this.experience = experience;
    this.means = means;
    this.aims = new Subgoals(experience, means);
    this.remembers = remembers;
  }

  update(): void {
    if (this.session.settings.agent.shortlist) this.aims.update();
    this.relevances.clear();
    this.vitals = this.session.perception.vitals(this.experience.step);
  }

  /** What lies far off and serves no aim changes slowly in worth, and there is much of it. */
  recentMotive(option: Option): Motive {
    const { now, news, lives } = this.experience;
    const known = this.motives.get(option);
    const since = Math.max(now - MOTIVE_LIFE, option.habit.triedAt, news.at(-1) ?? 0);
    if (known && known.at >= since && known.lives === lives) return known.motive;
    const motive = this.motive(option);
    this.motives.set(option, { at: now, lives, motive });
    return motive;
  }

  isLow({ path, value, max }: Vital): boolean {
    return max > FEW_LIVES
      ? value < max * this.experience.danger.caution ||
          value <= 1.5 * (this.experience.danger.worstBlows.get(path) ?? 0)
      : value < max && value <= 1;
  }

  motive(option: Option): Motive {
    const { habit, tries, failures, dry, leadsTo } = option;
    const { experience, means } = this;
    const relevance = this.relevance(habit);
    const spends =
      [...(habit.carried ?? [])].some(([atom, change]) => change < 0 && means.reserved.has(atom)) ||
      (habit.pays && experience.currency !== undefined && means.reserved.has(experience.currency));
    const manner =
      (experience.squanders(habit) ? (habit.verb.tries === 0 ? 0.15 : 0.05) : 1) *
      (spends ? 0.3 : 1) *
      (habit.pays && relevance < 0.5 && experience.danger.setbacks < 2 && experience.danger.defeats === 0 ? 0.15 : 1) *
      (habit.soundsHealing && relevance < 0.5 && this.vitals.length > 0 ? 0.2 : 1) *
      this.taste(habit);
    const interest =
      (experience.squanders(habit) ? 1 - relevance : 1 + RELEVANCE_BOOST * relevance ** 1.5) *
      manner *
      (tries === 0 && means.obstacles.has(option.place) && !habit.acquires ? 3 : 1);
    // A parser that does not know a word will not learn it.
    if (habit.nounLuck.tries >= UNKNOWN_WORD && habit.nounLuck.hits < 1 && !habit.travels)
      return [0, 'the game does not know the word'];
    if (experience.atlas.toolbelt.picks(option.control)) return [0.001, 'it takes up a tool'];
    if (leadsTo) return [(tries === 0 ? 0.02 : 0.001) * interest, 'not tried from here'];
    const serves = SERVES_THE_GOAL * (means.ready.get(option) ?? 0) * this.taste(habit) ** 0.2;
    if (tries === 0 && habit.uses === 0) {
      const promise = this.promise(option);
      // The longer the known ways yield nothing, the better an unlikely one looks.
      const boredom = habit.tries === 0 ? Math.min(0.3 / promise + 1, 1 + (experience.sinceProgress / 12) ** 2) : 1;
      return strongest(
        [promise * interest * boredom, 'not tried yet'],
        [option.tool === undefined ? 0 : SERVES_THE_GOAL * relevance ** 2, 'this tool is not tried on it yet'],
        [
          serves *
            (habit.failures === 0
              ? Math.min(1, 2 * promise)
              : Math.max(this.placeRelevance(option.place) ** 3, promise / (1 + habit.failures) ** 2)),
          'it may serve the goal',
        ],
        this.healing(option),
      );
    }

    const feasible = means.shortages.lacks(option).length === 0;
    const news = experience.newsSince(option.triedAt);
    const named = (word: string): boolean => (experience.wordNews.get(word) ?? -1) > option.triedAt;
    const affordable = habit.pays && feasible && experience.currency?.words.some(named);
    const mentioned =
      failures > 0 &&
      (affordable ||
        option.refusalWords.some(named) ||
        [...(habit.verb.toll?.keys() ?? [])].some(({ words }) => words.some(named)) ||
        habit.nouns.some((noun) => (experience.firstNews.get(noun) ?? -1) > option.triedAt));
    // An action that did nothing last time gets another chance only once something has changed.
    const failedAt = Math.max(habit.failedAt, failures > 0 ? option.triedAt : -1);
    const nearer = Math.max(experience.nearerAt, experience.restatedAt) > failedAt && serves > 0;
    const lately = experience.newsSince(failedAt) > 0 ? 1 : 0.3;
    const chance =
      failures === 0
        ? 1
        : nearer
          ? 0.9
          : ((mentioned ? 1 : news > 0 ? 0.2 : 0.01) * lately) / Math.max(failures, habit.failures) ** 0.7;
    // Where there is little to choose from, another try costs little.
    const few = experience.atlas.habits.size <= FEW_HABITS && !habit.travels && !habit.stride;
    const retry =
      (mentioned
        ? habit.uses === 0 || habit.travels || habit.stride
          ? 0.3 + this.promise(option)
          : 0.1
        : 0.04 * news * (failures > 0 && few ? 2 : this.promise(option))) /
      (1 + dry) ** (mentioned || few ? 0.6 : 1.2);
    const strengthens =
      habit.damage > 0
        ? 0
        : [...(habit.carried ?? [])].reduce(
            (sum, [atom, change]) =>
              sum + (atom.numeric && isNamed('strength', atom.leaf) && atom.leaf !== 'level' ? change : 0),
            0,
          );
    const strikes = habit.damage > 0 ? Math.min(1, 0.3 + (3 * habit.damage) / habit.uses) / (1 + dry / 10) ** 2 : 0;
    const [value, reason] = strongest(
      [tries === 0 ? this.promise(option) * interest : 0, 'not tried here'],
      [strengthens > 0 && !habit.pays ? chance / (1 + dry / 3) : 0, 'it makes the player stronger'],
      [
        (retry * interest) / (failures > 0 ? experience.refusals.sharing(option) : 1),
        'things have changed since the last try',
      ],
      [(this.hoarding(habit) * chance * manner) / (1 + dry / 10), 'it adds to the stock'],
      [
        habit.endsDay && experience.workedAt > habit.triedAt ? 1 / (1 + option.unpaid / 2) : 0,
        'what was begun may need time',
      ],
      [
        strikes * (experience.relevance.inGoal('attack') && !this.aims.hasAim ? 1 : 0.15) * chance * interest,
        'it wears a foe down',
      ],
      [0.25 * option.lastNovelty * interest * (habit.carried ? 0.3 : 1), 'it is still changing things'],
      [
        option.productive && !experience.done.has(option) ? 0.4 * interest * chance * this.taste(habit) ** 6 : 0,
        'it helped before',
      ],
      [
        experience.telling.has(option) && !experience.done.has(option) && experience.refusals.sharing(option) === 1
          ? 0.1 / tries
          : 0,
        'it may have done something unseen',
      ],
      [habit.travels ? (option.departures > 0 ? 0.03 : 0.005) / (1 + failures) : 0, 'it may lead somewhere this time'],
      [(0.004 * interest) / (1 + dry + tries / 4), 'little else is left'],
    );
    const setback = (option.scoreChange < -0.01 * tries ? 0.3 : 1) * (strengthens < 0 ? 0.05 : 1);
    const [healing, why] = this.healing(option);
    const possible = feasible ? 1 : 0.03;
    return strongest(
      [value * setback * possible, reason],
      [
        serves *
          chance *
          (failures > 0 && experience.refusals.sharing(option) > 5 && !mentioned && experience.restatedAt < failedAt
            ? 0.2
            : 1) *
          (tries === 0 && habit.failures > 0 ? 0.1 / habit.failures : 1),
        'it serves the goal',
      ],
      [healing * possible * (failures > 0 ? chance : 1), why],
    );
  }

  /** The worth of having more in store, which falls with how much there is already. */
  private hoarding({ carried }: ActionStats): number {
    let [gain, loss] = [0, 0];
    for (const [atom, change] of carried ?? []) {
      const worth = 0.08 + 0.3 * this.experience.relevance.of([], atom.words);
      const batches = Math.max(0, atom.amount) / Math.max(1, Math.abs(change));
      if (change > 0 && !atom.numeric && atom.highest <= 1) continue;
      if (change > 0) gain = Math.max(gain, worth / (1 + batches / 2));
      else loss = Math.max(loss, worth / (1 + batches));
    }
    return Math.max(0, gain - loss / 2);
  }

  /** The chance that a first try turns up something, going by its verb, its noun and the same action elsewhere. */
  private promise({ habit, place }: Option): number {
    const rate = ({ hits, tries }: SuccessRate, prior: number, weight: number): number =>
      (hits + prior * weight) / (tries + weight);
    const byWords = rate(habit.verb, 0.6, 3) * (rate(habit.nounLuck, 0.6, 2) / 0.6) ** 0.7;
    // An exit is a matter of its place, so it is worth a try wherever else it has failed.
    const promise =
      habit.travels || habit.stride
        ? Math.max(0.3, rate(habit, byWords, 2))
        : rate(habit, Math.max(byWords, 0.005), 0.6) / (1 + habit.tries / 3) / (1 + habit.failures / 2);
    if (!this.remembers) return promise;
    const earlier = Memory.of(this.session).earlier.edges.get(edgeKey(place.area ?? '', habit.label));
    if (!earlier?.tries) return promise;
    const deadEnd = earlier.effects === 0 || (earlier.endings === earlier.tries && !this.session.goal);
    return promise * (deadEnd ? 0.1 : this.session.goal ? 1 : 0.6);
  }

  private healing({ habit, triesWhenLow }: Option): Motive {
    let value = 0;
    for (const vital of this.vitals) {
      const share = vital.value / vital.max;
      if (!this.isLow(vital)) continue;
      const record = habit.vitals.get(vital.path);
      const urgency = 30 * (1 - share);
      // A blow that once earned a new level is no cure.
      const cures = record?.best && record.sum > 0 && (habit.damage === 0 || record.worst === 0);
      const heals = cures ? Math.min(1, (3 * record.best) / vital.max) ** 1.5 : 0;
      const sounds = habit.soundsHealing && vital.max > FEW_LIVES;
      value = Math.max(value, (urgency * Math.max(heals, sounds ? 0.3 : 0)) / (1 + triesWhenLow) ** 3);
    }
    return [value, 'a vital is low'];
  }

  /** A place may offer more once the world has changed, as a quest giver does. */
  revisit(place: Place): Motive {
    const news = this.experience.newsSince(place.seenAt);
    const idle = 0.002 * Math.min(1, (this.experience.now - place.seenAt) / 50);
    if (news === 0 || place.position) return [idle, 'not seen for a while'];
    const named = this.placeRelevance(place);
    let relevance = named;
    for (const { habit, leadsTo } of place.options.values())
      if (!leadsTo) relevance = Math.max(relevance, this.relevance(habit));
    const called = this.experience.aimsChangedAt > place.seenAt ? SERVES_THE_GOAL * named ** 4 : 0;
    return [
      Math.max(called, 0.03 * news * (1 + RELEVANCE_BOOST * relevance)) / (1 + place.dryVisits) ** 1.3,
      'it may offer more now',
    ];
  }

  private placeRelevance({ words }: Place): number {
    return words.length > 0 ? this.experience.relevance.of([], words) / 0.7 : 0;
  }

  relevance(habit: ActionStats): number {
    if (!this.session.settings.agent.shortlist) return 0;
    let relevance = this.relevances.get(habit);
    if (relevance === undefined) {
      const { verbs, nouns, aliases } = habit;
      relevance = Math.max(
        this.experience.relevance.of(verbs, nouns),
        aliases.length > 0 ? 0.9 * this.experience.relevance.of(verbs, aliases) : 0,
      );
      this.relevances.set(habit, relevance);
    }
    return relevance;
  }

  /** Breaks ties, differently for each seed and life, and the same within one so that a chosen way is kept to. */
  private taste(habit: ActionStats): number {
    if (!this.tastes.has(habit)) this.tastes.set(habit, hashText(habit.label) % 2 ** 31);
    const mixed = scramble(
      (this.tastes.get(habit) as number) ^ scramble(this.session.settings.seed * 7919 + this.experience.lives),
    );
    return 0.85 + 0.3 * (mixed / 2 ** 32);
  }
}

export function strongest(...motives: Motive[]): Motive {
  return motives.reduce((best, motive) => (motive[0] > best[0] ? motive : best));
}
