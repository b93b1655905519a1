import { stemmer } from 'stemmer';
import { memoize } from '../../lib/memoize.ts';

const STOP_WORDS = new Set(
  `a about after again all also an and any are as at be been before being but by can cannot could did do does for from had
  has have he her here him his how i if into is it its just let ll may me more must my no not now of off once one only or our
  re s she should so some t than that the their them then there these they this those to too until ve very was we were what
  when where which while who will with would you your yours true false null`.split(/\s+/),
);

const KOREAN_PARTICLE = /(?<=\p{sc=Hangul}{2})(?:에게|에서|으로|하기|[은는을를])$/u;

/** Splits prose and identifiers (`turnIn`, `iron_ore`) alike. Scripts written without spaces go by the character. */
export function tokensIn(text: string): string[] {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  return spaced.match(/[\p{sc=Han}\p{sc=Katakana}]|[^\P{L}\p{sc=Han}\p{sc=Katakana}]+|\d+/gu) ?? [];
}

export const stemOf: (token: string) => string = memoize((token) =>
  stemmer(token.replace(/([lr])ves$/, '$1f').replace(KOREAN_PARTICLE, '')),
);

/** The stems of the words that carry meaning, in order. */
export function wordsIn(text: string): string[] {
  return tokensIn(text)
    .filter((token) => !STOP_WORDS.has(token))
    .map(stemOf);
}

const NOUN_PHRASE = /\b(?:an?|the|some|your|several|two|three)((?: +[\p{L}-]+){1,4})/giu;
const ENDS_PHRASE = /^(?:in|on|near|under|behind|over|inside|nearby|below|above|beside|through|.+ly)$/;

const LONGEST_NAME = 3;

/** The words that follow each article, up to one that cannot be part of a name. */
function nounPhrasesIn(text: string): string[][] {
  return [...text.replace(/\s+/g, ' ').matchAll(NOUN_PHRASE)].map(([, phrase = '']) => {
    const words = phrase.trim().toLowerCase().split(' ');
    const end = words.findIndex((word) => STOP_WORDS.has(word) || ENDS_PHRASE.test(word));
    return end < 0 ? words : words.slice(0, end);
  });
}

/** Guesses at the things that a text names, by single words: `small` and `key` for "a small key". */
export function nounsIn(text: string): string[] {
  return [...new Set(nounPhrasesIn(text).flat())];
}

/** Guesses at names of several words. "A small key lies here" gives `small key`, and also `small key lies`. */
export function compoundNounsIn(text: string): string[] {
  const starts = (words: string[]): string[] =>
    words.slice(1, LONGEST_NAME).map((_, index) => words.slice(0, index + 2).join(' '));
  return [...new Set(nounPhrasesIn(text).flatMap(starts))];
}

export function sentencesIn(text: string): string[] {
  return text
    .split(/(?<=[.!?。])\s+|\n\s*(?=[\n|#*-]|\d+\.)/)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}
