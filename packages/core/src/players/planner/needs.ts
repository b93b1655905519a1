import { splitPath } from '../../lib/paths.ts';
import { NOT_A_COST } from '../../perception/english/keys.ts';
import { isNamed, names } from '../../perception/english/names.ts';
import { numberOf, PHRASE_BREAK } from '../../perception/english/prose.ts';
import { stemOf, tokensIn, wordsIn } from '../../perception/english/words.ts';
import type { Fact } from '../../perception/facts.ts';
import { isGeneratedId } from '../../perception/meaning.ts';

/** So much of something, by name. No words stand for money, and no amount for a mere mention. */
export interface Need {
  words: string[];
  amount: number | undefined;
}

const LONGEST_NEED_NAME = 4;

/** Reads what things take, from what the game says ("needs 2 iron ore") and from price lists and recipes in its state. */
export class Needs {
  private readonly known = new Set<string>();
  private readonly aliases = new Map<string, string[]>();
  private readonly readings = new Map<string, { known: number; needs: Need[] }>();
  private readonly recipes = new Map<string, Map<string, Need>>();

  /** Text says "Iron Ore" where actions and inventories say `ore`. */
  private usual(words: string[]): string[] {
    return this.aliases.get(words.join(' ')) ?? words;
  }

  learnName(words: readonly string[]): void {
    if (words.length > 0 && !words.every((word) => /^\d/.test(word))) this.known.add(words.join(' '));
  }

  /** The things with known names that a text mentions. */
  inText(text: string): Need[] {
    const reading = this.readings.get(text);
    if (reading && reading.known === this.known.size) return reading.needs;
    const needs = new Map<string, Need>();
    for (const phrase of text.split(PHRASE_BREAK)) {
      for (const need of this.inPhrase(tokensIn(phrase))) {
        const name = need.words.join(' ');
        if (!needs.has(name) || (need.amount ?? 0) > (needs.get(name)?.amount ?? 0)) needs.set(name, need);
      }
    }
    this.readings.set(text, { known: this.known.size, needs: [...needs.values()] });
    return [...needs.values()];
  }

  private inPhrase(tokens: string[]): Need[] {
    const needs: Need[] = [];
    let count: { amount: number; at: number } | undefined;
    for (let index = 0, lastEnd = -1; index < tokens.length; index++) {
      const amount = numberOf(tokens[index]);
      if (amount !== undefined) count = { amount, at: index };
      for (let length = Math.min(LONGEST_NEED_NAME, tokens.length - index); length > 0; length--) {
        const words = tokens.slice(index, index + length).map(stemOf);
        if (!this.known.has(words.join(' '))) continue;
        // In "2 iron ingots", the first name only describes the second.
        if (lastEnd === index) needs.pop();
        const counted = count && index - count.at <= LONGEST_NEED_NAME - 1 ? count.amount : undefined;
        lastEnd = index + length;
        needs.push({
          words: this.usual(words),
          amount: tokens[lastEnd] === 'x' ? numberOf(tokens[lastEnd + 1]) : counted,
        });
        index = lastEnd - 1;
        break;
      }
    }
    return needs;
  }

  /** `shop[sword].price`, `prices.sword`, `recipes.sword.iron` and `recipes[sword].inputs[iron].count` all count. */
  see(facts: readonly Fact[]): void {
    for (const { path, value, holder } of facts) {
      const id = holder?.name === value ? (holder?.id ?? holder?.item) : undefined;
      if (typeof id !== 'string' || isGeneratedId(id) || names('objective', path)) continue;
      this.aliases.set(wordsIn(String(value)).join(' '), wordsIn(id));
      this.learnName(wordsIn(String(value)));
    }
    for (const { path, value } of facts) {
      if (
        typeof value !== 'number' ||
        !(names('price', path) || names('recipe', path)) ||
        names('inventory', splitPath(path)[0] ?? '')
      )
        continue;
      if (NOT_A_COST.test(path)) continue;
      const things = splitPath(path).filter(
        (key) =>
          !isNamed('quantity', key) &&
          !/^\d+$/.test(key) &&
          !(['price', 'recipe', 'trade', 'inventory'] as const).some((role) => names(role, key)),
      );
      const byMoney =
        !names('recipe', path) &&
        (things.length < 2 ||
          names('price', splitPath(path).at(-1) ?? '') ||
          names('price', splitPath(path).at(-2) ?? ''));
      const product = this.usual(wordsIn(things.at(byMoney ? -1 : -2) ?? ''));
      const words = byMoney ? [] : wordsIn(things.at(-1) ?? '');
      if (product.length === 0) continue;
      this.learnName(product);
      this.learnName(words);
      const recipe = this.recipes.get(product.join(' ')) ?? new Map<string, Need>();
      this.recipes.set(product.join(' '), recipe.set(words.join(' '), { words, amount: value }));
    }
  }

  /** What the state lists as the price or the ingredients of a thing. */
  listedFor(words: readonly string[]): Need[] {
    return [...(this.recipes.get(words.join(' '))?.values() ?? [])];
  }
}
