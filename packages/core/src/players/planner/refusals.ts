import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import { sentencesIn, wordsIn } from '../../perception/english/words.ts';
import type { ActionStats, PlacedAction } from './action-stats.ts';

/** One wording of a refusal. */
interface RefusalWording {
  readonly givenTo: Set<ActionStats>;
  /** Those that worked later on. */
  readonly laterAccepted: Set<ActionStats>;
}

/** Added to a noun's failed tries when a parser says that it does not know the word. */
export const UNKNOWN_WORD = 100;
const LONGEST_REFUSAL = 400;
const FEWEST_LATER_ACCEPTED = 3;
const MOST_BLANKET_REFUSALS = 4;

/** What the game says when an action does nothing. */
export class Refusals {
  readonly refused = new Set<PlacedAction>();
  private readonly wordings = new Map<number, RefusalWording>();
  private readonly lastWording = new WeakMap<PlacedAction, RefusalWording>();
  /** The sentences that were said on arriving somewhere. */
  private readonly scenery = new Set<number>();
  /** Blanket refusals since it last worked. After a few, they count as its own failures. */
  private readonly blanketRefusals = new WeakMap<PlacedAction, number>();
  private blanket: RefusalWording | undefined;

  note<State>(option: PlacedAction, step: Step<State>, { worked, moved }: { worked: boolean; moved: boolean }): void {
    const { stats, action } = option;
    if (worked) {
      this.lastWording.get(option)?.laterAccepted.add(stats);
      this.blanketRefusals.delete(option);
      this.lift();
    }
    if (moved) for (const sentence of sentencesIn(step.text)) this.scenery.add(hashText(sentence));
    const idle = !step.rejected && step.actions && stats.nouns.length === 0;
    option.refusal = worked || idle ? '' : this.newIn(step.text);
    option.refusalWords = wordsIn(option.refusal).filter(
      (word) => !stats.verbs.includes(word) && !stats.nouns.includes(word) && !/^\d/.test(word),
    );
    this.refused[option.refusal ? 'add' : 'delete'](option);
    if (!option.refusal) return;
    const key = replyHash(option.refusal, action);
    const wording = this.wordings.get(key) ?? { givenTo: new Set(), laterAccepted: new Set() };
    this.wordings.set(key, wording);
    this.lastWording.set(option, wording);
    wording.givenTo.add(stats);
    // A parser quotes the word that it does not know.
    if (Object.values(action).some((value) => option.refusal.includes(`"${value}"`))) stats.noun.tries += UNKNOWN_WORD;
  }

  /** "No moves are left this turn" is said to all sorts of actions for a while, and tells nothing about this one. */
  isBlanket<State>(option: PlacedAction, { text, rejected }: Step<State>): boolean {
    const { stats, action } = option;
    const blanketRefusals = this.blanketRefusals.get(option) ?? 0;
    if (blanketRefusals >= MOST_BLANKET_REFUSALS) return false;
    const wording = rejected ? this.wordings.get(replyHash(this.newIn(text), action)) : undefined;
    if (!wording || wording.laterAccepted.size < Math.max(FEWEST_LATER_ACCEPTED, wording.givenTo.size / 3))
      return false;
    if (new Set([...wording.laterAccepted].map(({ verb }) => verb)).size < FEWEST_LATER_ACCEPTED) return false;
    wording.givenTo.add(stats);
    this.blanket = wording;
    this.blanketRefusals.set(option, blanketRefusals + 1);
    return true;
  }

  /** Whether a blanket refusal that it has met before is in force. */
  bars(stats: ActionStats): boolean {
    return this.blanket?.givenTo.has(stats) ?? false;
  }

  lift(): void {
    this.blanket = undefined;
  }

  /** How many different actions have been refused in these words. A stock phrase says nothing of what is missing. */
  sharing({ refusal, action }: PlacedAction): number {
    return this.wordings.get(replyHash(refusal, action))?.givenTo.size ?? 1;
  }

  /** Leaves out the sentences that only describe the place again. */
  private newIn(text: string): string {
    const sentences = sentencesIn(text.slice(0, LONGEST_REFUSAL));
    return sentences.filter((sentence) => !this.scenery.has(hashText(sentence))).join(' ');
  }
}

/** A text without its numbers and the words of the action that it answers. */
export function replyHash(text: string, action: Action): number {
  const bare = Object.values(action).reduce<string>(
    (rest, value) => (typeof value === 'string' && value.length > 2 ? rest.replaceAll(value, '') : rest),
    text,
  );
  return hashText(bare.replace(/\d+/g, ''));
}
