import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import { sentencesIn, wordsIn } from '../../perception/english/words.ts';
import type { ActionStats, Option } from './knowledge.ts';

/** One wording of a refusal. */
interface Excuse {
  readonly givenTo: Set<ActionStats>;
  /** Those that worked later on. */
  readonly relented: Set<ActionStats>;
}

/** So many fruitless tries is what it takes to be sure. */
export const UNKNOWN_WORD = 100;
const LONGEST_REFUSAL = 400;
const FEWEST_RELENTED = 3;
const MOST_EXCUSED = 4;

/** What the game says when an action does nothing. */
export class Refusals {
  readonly refused = new Set<Option>();
  private readonly excuses = new Map<number, Excuse>();
  private readonly lastExcuse = new WeakMap<Option, Excuse>();
  /** The sentences that were said on arriving somewhere. */
  private readonly scenery = new Set<number>();
  /** Blanket refusals since it last worked. Too many are about the option after all. */
  private readonly excused = new WeakMap<Option, number>();
  private blanket: Excuse | undefined;

  note<State>(option: Option, step: Step<State>, { worked, moved }: { worked: boolean; moved: boolean }): void {
    const { habit, action } = option;
    if (worked) {
      this.lastExcuse.get(option)?.relented.add(habit);
      this.excused.delete(option);
      this.lift();
    }
    if (moved) for (const sentence of sentencesIn(step.text)) this.scenery.add(hashText(sentence));
    const idle = !step.rejected && step.actions && habit.nouns.length === 0;
    option.refusal = worked || idle ? '' : this.newIn(step.text);
    option.refusalWords = wordsIn(option.refusal).filter(
      (word) => !habit.verbs.includes(word) && !habit.nouns.includes(word) && !/^\d/.test(word),
    );
    this.refused[option.refusal ? 'add' : 'delete'](option);
    if (!option.refusal) return;
    const key = gist(option.refusal, action);
    const excuse = this.excuses.get(key) ?? { givenTo: new Set(), relented: new Set() };
    this.excuses.set(key, excuse);
    this.lastExcuse.set(option, excuse);
    excuse.givenTo.add(habit);
    // A parser quotes the word that it does not know.
    if (Object.values(action).some((value) => option.refusal.includes(`"${value}"`)))
      habit.nounLuck.tries += UNKNOWN_WORD;
  }

  /** "No moves are left this turn" is said to all sorts of actions for a while, and tells nothing about this one. */
  isBlanket<State>(option: Option, { text, rejected }: Step<State>): boolean {
    const { habit, action } = option;
    const excused = this.excused.get(option) ?? 0;
    if (excused >= MOST_EXCUSED) return false;
    const excuse = rejected ? this.excuses.get(gist(this.newIn(text), action)) : undefined;
    if (!excuse || excuse.relented.size < Math.max(FEWEST_RELENTED, excuse.givenTo.size / 3)) return false;
    if (new Set([...excuse.relented].map(({ verb }) => verb)).size < FEWEST_RELENTED) return false;
    excuse.givenTo.add(habit);
    this.blanket = excuse;
    this.excused.set(option, excused + 1);
    return true;
  }

  /** Whether a blanket refusal that it has met before is in force. */
  bars(habit: ActionStats): boolean {
    return this.blanket?.givenTo.has(habit) ?? false;
  }

  lift(): void {
    this.blanket = undefined;
  }

  /** How many different actions have been refused in these words. A stock phrase says nothing of what is missing. */
  sharing({ refusal, action }: Option): number {
    return this.excuses.get(gist(refusal, action))?.givenTo.size ?? 1;
  }

  /** A refusal may describe the place again, and what is there is not what is missing. */
  private newIn(text: string): string {
    const sentences = sentencesIn(text.slice(0, LONGEST_REFUSAL));
    return sentences.filter((sentence) => !this.scenery.has(hashText(sentence))).join(' ');
  }
}

/** A text without its numbers and the words of the action that it answers. */
export function gist(text: string, action: Action): number {
  const bare = Object.values(action).reduce<string>(
    (rest, value) => (typeof value === 'string' && value.length > 2 ? rest.replaceAll(value, '') : rest),
    text,
  );
  return hashText(bare.replace(/\d+/g, ''));
}
