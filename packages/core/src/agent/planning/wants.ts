import { verbGroup } from '../../actions/verbs.ts';
import { wordsIn } from '../../perception/words.ts';
import type { Habit, Option } from './atlas.ts';
import type { Experience } from './experience.ts';
import type { Atom } from './stock.ts';

const DEPTH = 6;
const PASSED_ON = 0.93;
const WORTH_CHASING = 0.3;
const QUANTITY =
  /(\d+) ?x? +(\p{L}[\p{L} _-]*?)(?= and | or | to | for | but | first|[^\p{L} _-]|$)|(\p{L}[\p{L}_-]*) ?(?:x|: |\(\d+\/)(\d+)/gu;

/**
 * Works backwards from what is wanted to what it takes. A relevant action that was refused makes the words of the
 * refusal relevant, and one that is known to use things up makes those things wanted, and so on down a crafting chain.
 */
export class Wants<State> {
  private readonly experience: Experience<State>;
  private readonly chained = new Map<Atom, number>();
  private readonly demands = new Map<string, { words: string[]; amount: number }[]>();

  constructor(experience: Experience<State>) {
    this.experience = experience;
  }

  update(): void {
    const { relevance, blocked, now } = this.experience;
    const needed = new Map<string, number>();
    relevance.need(needed, now);
    this.chained.clear();
    const makers = [...this.experience.atlas.habits.values()].filter(({ effects }) => effects.size > 0);
    const payers = this.experience.payers;
    for (let round = 0, size = -1; round < DEPTH && size < needed.size + this.chained.size; round++) {
      size = needed.size + this.chained.size;
      for (const option of blocked) {
        const { habit } = option;
        const weight =
          Math.max(habit.uses === 0 ? relevance.of(habit.verbs, habit.nouns) : 0, this.chainedGain(habit)) * PASSED_ON;
        if (weight < WORTH_CHASING || habit.wasteful) continue;
        const met = this.demandsOf(option).filter((demand) =>
          this.held(demand.words).some(({ amount }) => amount >= demand.amount),
        );
        for (const word of option.refusalWords) {
          if (habit.nouns.includes(word) || met.some(({ words }) => words.includes(word))) continue;
          needed.set(verbGroup(word), Math.max(weight / (1 + option.failures / 10), needed.get(verbGroup(word)) ?? 0));
        }
        for (const atom of this.lacking(option)) this.raise(atom, weight);
      }
      for (const habit of makers) {
        const weight = Math.max(this.chainedGain(habit), payers.has(habit) ? 1 : 0) * PASSED_ON;
        if (weight >= WORTH_CHASING) for (const atom of this.shortOf(habit)) this.raise(atom, weight);
      }
    }
  }

  /** What the game asked for in refusing this option, and the player still has too little of. */
  lacking(option: Option): Atom[] {
    return this.demandsOf(option).flatMap(({ words, amount }) => {
      const atoms = this.held(words);
      return atoms.some((atom) => atom.amount >= amount) ? [] : atoms;
    });
  }

  /** What this habit uses up, and the player has too little of. */
  shortOf({ effects, uses }: Habit): Atom[] {
    const short: Atom[] = [];
    for (const [atom, sum] of effects) if (atom.held && sum < 0 && atom.amount < -sum / uses - 1e-9) short.push(atom);
    return short;
  }

  /** How badly something that this habit yields is needed for something else. */
  chainedGain({ effects }: Habit): number {
    let gain = 0;
    for (const [atom, weight] of this.chained) if ((effects.get(atom) ?? 0) > 0) gain = Math.max(gain, weight);
    return gain;
  }

  /** The worth of having more in store, which falls with how much there is already. */
  hoardingGain({ effects, uses }: Habit): number {
    let gain = 0;
    let loss = 0;
    for (const [atom, sum] of effects) {
      if (!atom.held || sum === 0) continue;
      const worth = 0.12 + 0.9 * this.experience.relevance.of([], atom.words);
      const batches = Math.max(0, atom.amount) / Math.max(1, Math.abs(sum) / uses);
      if (sum > 0) gain = Math.max(gain, worth / (1 + batches / 2) ** 1.3);
      else loss = Math.max(loss, worth / (1 + batches) ** 1.3);
    }
    return Math.max(0, gain - loss / 2);
  }

  private raise(atom: Atom, weight: number): void {
    this.chained.set(atom, Math.max(weight, this.chained.get(atom) ?? 0));
  }

  private held(words: string[]): Atom[] {
    return this.experience.stock.holdings.filter(
      (atom) => atom.words.length > 0 && atom.words.every((word) => words.includes(word)),
    );
  }

  private demandsOf({ refusal }: Option): { words: string[]; amount: number }[] {
    if (!this.demands.has(refusal)) {
      const found = [...refusal.matchAll(QUANTITY)].map(([, before, name, nameFirst, after]) => ({
        words: wordsIn(name ?? nameFirst ?? ''),
        amount: Number(before ?? after),
      }));
      this.demands.set(refusal, found);
    }
    return this.demands.get(refusal) ?? [];
  }
}
