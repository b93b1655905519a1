import { memoize } from '../../../lib/memoize.ts';
import { isHealth } from '../../../perception/english/lexicon.ts';
import { stemOf, tokensIn } from '../../../perception/english/words.ts';
import { wordsOfName } from './deed.ts';
import type { Entry } from './entries.ts';

/** A number with the words that follow it: `10 gold`, `3 iron ore`. */
export interface Quantity {
  amount: number;
  /** Stems, nearest first. */
  unit: string[];
  /** Where the number stands in its sentence. */
  at: number;
  sign: number;
}

const QUANTITY =
  /(?<![\w./:#-])([+-]?)(\$?)(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?)(?![\d/%:]|-\w)(?:x? ?((?:[\p{L}][\p{L}\d_-]* ?){0,3}))/gu;
const ENDS_UNIT = /^(?:and|or|for|to|from|at|in|on|with|but|each|per|a|the|when|if|as|is|are|of)$/;

export const quantitiesIn: (sentence: string) => Quantity[] = memoize((sentence) =>
  [...sentence.matchAll(QUANTITY)].map(({ 1: sign, 2: dollar, 3: digits = '', 4: after = '', index }) => {
    const tokens = tokensIn(after);
    const end = tokens.findIndex((token) => ENDS_UNIT.test(token));
    const unit = dollar ? ['money'] : tokens.slice(0, end < 0 ? undefined : end).map(stemOf);
    return { amount: Number(digits.replaceAll(',', '')), unit, at: index, sign: sign === '-' ? -1 : sign ? 1 : 0 };
  }),
);

const SYNONYMS = [
  'hp health hit life hitpoints',
  'xp exp experience',
  'mp mana',
  'o2 oxygen air',
  'gold coin gp g money',
  'money cash dollar',
].map((group) => group.split(' ').map(stemOf));

/** Whether a unit in prose names a thing in the state. */
export function measures(unit: readonly string[], thing: string): boolean {
  const words = wordsOfName(thing).filter((word) => !/^(?:player|count|point|current)$/.test(word));
  const [first] = unit;
  if (first === undefined || words.length === 0) return false;
  // "5 max HP" is not about HP.
  if (unit.some((word) => /^max/.test(word)) !== words.some((word) => /^max/.test(word))) return false;
  if (words.every((word) => unit.includes(word))) return true;
  return SYNONYMS.some(
    (group) => group.includes(first) && (group.includes(words.join('')) || group.includes(stemOf(thing.toLowerCase()))),
  );
}

const MOST_TERMS = 8;

/** Whether the observed change is the claimed one, give or take any of the other amounts that were in play. */
export function addsUp(observed: number, claimed: number, others: readonly number[]): boolean {
  // Prose rounds what the state holds exactly.
  const slack = Number.isInteger(observed) ? 1e-6 : 1;
  const reaches = (sum: number, from: number): boolean =>
    Math.abs(Math.abs(sum) - Math.abs(observed)) < slack ||
    others
      .slice(from, MOST_TERMS)
      .some((other, at) => reaches(sum + other, from + at + 1) || reaches(sum - other, from + at + 1));
  return reaches(claimed, 0);
}

/** A gauge that is full or empty may have taken less than it was given. */
export function isClamped(entry: Entry, limit: number | undefined, claimed: number): boolean {
  if (Math.abs(entry.amount) > claimed) return false;
  if (entry.amount <= 0 && entry.after <= 0) return true;
  if (limit === undefined) return entry.role === 'vital' || isHealth(entry.thing);
  return entry.after - entry.amount + claimed > limit;
}
