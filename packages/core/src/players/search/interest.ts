import type { Passage } from '../../perception/doc-index.ts';
import { isWasteful, verbGroup } from '../../perception/english/verbs.ts';
import { wordsIn } from '../../perception/english/words.ts';
import type { Operator } from '../world/operator.ts';
import type { Variable } from '../world/variables.ts';

const DOCS_WEIGHT = 0.45;

const wordKey = (word: string): string => verbGroup(word).slice(0, 5);

/** How much names have to do with the goal. It only orders what is tried first. */
export class Interest {
  private readonly weights = new Map<string, number>();
  private readonly cache = new Map<object, number>();

  add(text: string, weight: number): void {
    for (const word of wordsIn(text).map(wordKey)) {
      if (weight <= (this.weights.get(word) ?? 0)) continue;
      this.weights.set(word, weight);
      this.cache.clear();
    }
  }

  addPassages(passages: readonly Passage[]): void {
    for (const [rank, { text }] of passages.entries()) this.add(text, DOCS_WEIGHT / (1 + rank / 4));
  }

  /** What stands in the way of an action matters nearly as much as the action. */
  addRefusal({ label }: Operator, text: string): void {
    this.add(
      text,
      0.93 *
        Math.max(
          0,
          ...wordsIn(label)
            .slice(label.includes(' ') ? 1 : 0)
            .map((word) => this.weightOf(word)),
        ),
    );
  }

  /** A factor around 1. */
  inAction(operator: Operator): number {
    if (!this.cache.has(operator)) {
      const words = wordsIn(operator.label);
      const isWaste = words.slice(0, 2).some((word) => isWasteful(word) && this.weightOf(word) < 0.8);
      this.cache.set(operator, (isWaste ? 0.3 : 1) * (0.7 + 3 * this.share(words)));
    }
    return this.cache.get(operator) as number;
  }

  inText(text: string): number {
    return text.length > 60 ? 0 : this.share(wordsIn(text));
  }

  /** From 0 to 1. */
  inVariable(variable: Variable): number {
    if (!this.cache.has(variable)) this.cache.set(variable, this.share(wordsIn(variable.path).slice(-2)));
    return this.cache.get(variable) as number;
  }

  private weightOf(word: string): number {
    return /^\d/.test(word) ? 0 : (this.weights.get(wordKey(word)) ?? 0);
  }

  /** Half for the best word, and half for all of them. */
  private share(words: readonly string[]): number {
    const weights = words.map((word) => this.weightOf(word) ** 2);
    return words.length === 0 ? 0 : (Math.max(...weights) + weights.reduce((a, b) => a + b) / weights.length) / 2;
  }
}
