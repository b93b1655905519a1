// What a step did, as facts that mean the same in another build: no ids, no order of keys or offers, no noise.
import { memoize } from '../lib/memoize.ts';

/**
 * By key, what happened to it. A key is a path of the state, or starts with one of the marks below.
 * `player.gold` may map to `-10`, `$offers buy sword` to `+1`, and `$says You pay #.` to `You pay 10.`
 */
export type StepFacts = Map<string, string>;

export const SAYS = '$says ';
export const OFFERS = '$offers ';
export const REFUSED = '$refused';
export const OVER = '$over';
export const FAULT = '$fault';
/** The action was not on offer, so it was not sent. */
export const MISSING = '$missing';

const NUMERAL = /(?<![\p{L}\d])-?\d+(?:[.,]\d+)*|\d+/gu;
const SENTENCE_BREAK = /(?<=[.!?]["')\]]?)\s+|(?<=[。！？])|\s*\n\s*/u;

export const splitSentences = (text: string): string[] => text.trim().split(SENTENCE_BREAK).filter(Boolean);

export const isPath = (key: string): boolean => !key.startsWith('$');

export const sentenceKey = memoize((sentence: string): string => SAYS + sentence.replace(NUMERAL, '#'));

export const numeralsIn = (text: string): string[] => text.match(NUMERAL) ?? [];

/** Keys of one sort: `bag[]` for `bag[potion]`, and one for all sentences and one for all offers. */
export const sortOfKey = memoize((key: string): string =>
  isPath(key) ? key.replace(/\[[^\]]*\]/g, '[]') : (key.split(' ')[0] as string),
);

export function differingKeys(one: StepFacts, other: StepFacts): string[] {
  const keys: string[] = [];
  for (const [key, value] of one) if (other.get(key) !== value) keys.push(key);
  for (const key of other.keys()) if (!one.has(key)) keys.push(key);
  return keys;
}

/**
 * The sorts of some differing keys: those of the state, since text and offers mostly tell of it, or else the rest.
 * A sentence that only has other numbers is told apart from one that came or went.
 */
export function tellingSorts(keys: string[], one: StepFacts, other: StepFacts): string[] {
  const sortOf = (key: string): string =>
    key.startsWith(SAYS) && one.has(key) && other.has(key) ? key : sortOfKey(key);
  return [...new Set((keys.some(isPath) ? keys.filter(isPath) : keys).map(sortOf))];
}

/** Whether the game took the action in both, or refused it in both. Only then can the rest be compared. */
export function answeredAlike(one: StepFacts, other: StepFacts): boolean {
  return one.has(MISSING) === other.has(MISSING) && one.has(REFUSED) === other.has(REFUSED);
}

export const isAnswer = (key: string): boolean => key === MISSING || key === REFUSED;

/** Such as `gold -10`, or `gold unchanged`. `other` is the value that it is set against. */
export function factText(key: string, value: string | undefined, other = '+'): string {
  if (key.startsWith(SAYS)) return value ? `"${value.replaceAll('\n', ' ')}"` : `no "${key.slice(SAYS.length)}"`;
  if (key.startsWith(OFFERS)) {
    const label = `"${key.slice(OFFERS.length)}"`;
    if (!value) return `does not ${other.startsWith('+') ? 'offer' : 'withdraw'} ${label}`;
    const times = Math.abs(Number(value));
    return `${value.startsWith('+') ? 'offers' : 'withdraws'} ${label}${times > 1 ? ` x${times}` : ''}`;
  }
  if (key === REFUSED) return value ? 'refused' : 'accepted';
  if (key === MISSING) return value ? 'not on offer' : 'on offer';
  if (key === OVER) return value ? 'the game ends' : 'the game goes on';
  if (key === FAULT) return value ? `a ${value}` : 'an answer';
  return value ? `${key} ${value}` : `${key} unchanged`;
}
