// The stock phrases of English parser games. Each function gets a paragraph of bounded length.

export interface Switch {
  thing: string;
  flag: string;
  on: boolean;
}

const REFUSAL =
  /\b(?:can ?not|can't|don't|do not|doesn't|won't|no way|unable|aren't|isn't|already|is locked|is closed|see no|have no|nothing happens|huh|what)\b/i;
const ASSENT = /^(?:ok(?:ay)?|done|taken|dropped|got it|opened|closed|unlocked|locked|thank you|delicious)\b/i;
// The parser speaks of itself in the first person, and no room does.
const ASIDE = /^(?:sorry\b|I(?:'m| am| will| don't)\b)|\?$|\byou don't have to\b/i;
const PRESENT = /\b(?:there (?:is|are)|you (?:can )?(?:also )?see) (?!no\b|nothing\b)([^.!?]+)/gi;
const LYING = /^(?:an?|some) ([^.!?]+?) (?:is|are|lies?|sits?|stands?)\b[^.!?]*\b(?:here|nearby)\b/gi;
const AFTER_THE_NOUN = / (?:here|nearby|on|in|at|of|with|near|under|beside|by|to|that|which)\b.*| ?\(.*/;
const PARTICIPLE = /^(?:\w{4,}ed|\w{3,}ing|lying)$/;
const STATE = /\b(?:the|your) ([\p{L} -]{1,40}?) (?:is|are) (?:now )?(open|closed|locked|unlocked|on|off|lit)[.!]/giu;

const FLAGS: Record<string, [flag: string, on: boolean]> = {
  open: ['open', true],
  close: ['open', false],
  closed: ['open', false],
  unlock: ['unlocked', true],
  unlocked: ['unlocked', true],
  lock: ['unlocked', false],
  locked: ['unlocked', false],
  light: ['lit', true],
  lit: ['lit', true],
  on: ['lit', true],
  extinguish: ['lit', false],
  off: ['lit', false],
};

export const isRefusal = (paragraph: string): boolean => REFUSAL.test(firstSentence(paragraph));

export const isAside = (paragraph: string): boolean => ASIDE.test(paragraph);

/** "Taken." or "You take the lamp." An unknown reply is no proof that the command worked. */
export function confirms(paragraph: string, verb: string): boolean {
  const told = /^you (?:have )?(\p{L}+)/iu.exec(paragraph)?.[1]?.toLowerCase() ?? '';
  const takes = (word: string): boolean => /^(?:take|taken|get|got|grab|pick)/.test(word);
  return ASSENT.test(paragraph) || told.startsWith(verb.split(' ')[0] as string) || (takes(told) && takes(verb));
}

export const firstSentence = (paragraph: string): string => paragraph.split(/(?<=[.!?])\s/, 1)[0] as string;

/** `bottle` for "a small bottle of water". */
export function nounOf(phrase: string): string {
  const words = phrase.toLowerCase().replace(AFTER_THE_NOUN, '').trim().split(' ');
  const [before = '', last = ''] = ['', ...words].slice(-2);
  // "A lamp shining" is a lamp, but "a building" is a building.
  return PARTICIPLE.test(last) && !/^(?:an?|the|some|)$/.test(before) && / (?:here|nearby)\b/.test(phrase)
    ? before
    : last;
}

export function thingsIn(paragraph: string): string[] {
  const lists = [...paragraph.matchAll(PRESENT), ...paragraph.matchAll(LYING)].map(([, list = '']) => list);
  return lists.flatMap((list) => list.split(/(?:,? and|,) (?=an? |some |the )/)).map(nounOf);
}

export function switchOf(thing: string, word: string): Switch[] {
  const [flag, on = false] = Object.hasOwn(FLAGS, word) ? (FLAGS[word] ?? []) : [];
  return flag ? [{ thing: nounOf(thing), flag, on }] : [];
}

export const switchesIn = (paragraph: string): Switch[] =>
  [...paragraph.matchAll(STATE)].flatMap(([, thing = '', word = '']) => switchOf(thing, word.toLowerCase()));
