import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { identityOf, isRecord, type JsonRecord, type Key, valueAt } from '../../lib/paths.ts';
import { suggestsMaximum, suggestsOptional, suggestsRequirement } from '../../perception/english/field-hints.ts';
import { ID_KEYS } from '../../perception/english/keys.ts';

/** A number that has risen from zero towards another that stood still, or a text such as "2/3". */
export interface Counter {
  /** The record that holds it, from the top of the state. */
  keys: Key[];
  key: string;
  value: number;
  required: number;
  /** Absent if only a text gives the number. */
  requiredKey?: string;
  /** The record's own text, or else the task's goal, that gives the number. */
  sentence?: string;
  /** Something besides its place in the record says that the number is a requirement. */
  isCorroborated: boolean;
}

export const FRACTION = /^(\d+) ?\/ ?(\d+)$/;
const MAX_STEPS_BACK = 400;
const MAX_NUMBERS = 8;
const MAX_PARTS = 12;

/** The record at `keys` and the records inside it, such as a quest's objectives, apart from optional ones. */
export function recordsUnder(value: Json | undefined, keys: Key[], depth: number): [Key[], JsonRecord][] {
  if (typeof value !== 'object' || value === null) return [];
  const parts = Object.entries(value);
  if (parts.some(([key, part]) => part === true && suggestsOptional(key))) return [];
  const own: [Key[], JsonRecord][] = isRecord(value) ? [[keys, value]] : [];
  const inner = depth === 0 ? [] : parts.filter(([key, part]) => typeof part === 'object' && !suggestsOptional(key));
  return [...own, ...inner.slice(0, MAX_PARTS).flatMap(([key, part]) => recordsUnder(part, [...keys, key], depth - 1))];
}

/** The one counter of a record. `paid` are the amounts that the step gave, which the record may list as its reward. */
export function counterIn(step: Step<unknown>, keys: Key[], paid: number[], goal?: string): Counter | undefined {
  const record = valueAt(step.state, keys) as JsonRecord;
  const history = counterHistory(step, keys);
  const fraction = Object.keys(record).find((key) => typeof record[key] === 'string' && FRACTION.test(record[key]));
  if (fraction !== undefined) {
    const [now, then] = history.slice(0, 2).map((one) => FRACTION.exec(String(one[fraction])) ?? []);
    const value = Math.max(Number(now?.[1]), Number(then?.[1] ?? 0));
    return { keys, key: fraction, value, required: Number(now?.[2]), requiredKey: fraction, isCorroborated: true };
  }
  const numbers = Object.keys(record).filter((key) => Number.isInteger(record[key]) && !ID_KEYS.includes(key));
  const risen = numbers.length > MAX_NUMBERS ? [] : numbers.filter((key) => hasRisenFromZero(history, key));
  // A tally of completions beside the counter rises only in the last step.
  const [key, rival] = risen.length > 1 ? risen.filter((one) => history[1]?.[one] !== 0 && record[one] !== 0) : risen;
  if (key === undefined || rival !== undefined) return undefined;
  // A game may clear the counter in the step that completes.
  const value = Math.max(record[key] as number, history[1]?.[key] as number);
  const counting = history.slice(0, history.findIndex((one, age) => age > 0 && one[key] === 0) + 1);
  const constants = numbers.filter((other) => other !== key && counting.every((one) => one[other] === record[other]));
  const texts = Object.values(record).filter((text) => typeof text === 'string' && text.includes(' ')) as string[];
  const sentences = goal === undefined ? texts : [...texts, goal];
  const candidates = constants
    .filter((other) => (record[other] as number) > 1 && !suggestsMaximum(other))
    .map((requiredKey): Counter => {
      const required = record[requiredKey] as number;
      const sentence = sentences.find((text) => numbersIn(text).includes(required));
      const isCorroborated = suggestsRequirement(requiredKey) || (sentence !== undefined && !paid.includes(required));
      return { keys, key, value, required, requiredKey, sentence, isCorroborated };
    })
    .filter(({ required, isCorroborated }) => isCorroborated || !paid.includes(required))
    .sort((a, b) => Number(b.isCorroborated) - Number(a.isCorroborated) || a.required - b.required);
  if (candidates[0]?.isCorroborated) return candidates[0];
  const sentence = sentences.find((text) => numbersIn(text).length === 1);
  const [required] = numbersIn(sentence ?? '');
  if (required === undefined || paid.includes(required)) return candidates[0];
  return constants.some((other) => record[other] === required)
    ? undefined
    : { keys, key, value, required, sentence, isCorroborated: true };
}

/** The record as it was at each step, latest first, for as long as it was the same record. */
function counterHistory(last: Step<unknown>, keys: Key[]): JsonRecord[] {
  const history: JsonRecord[] = [];
  const identity = identityOf(valueAt(last.state, keys));
  for (let step: Step<unknown> | undefined = last; step && history.length < MAX_STEPS_BACK; step = step.before) {
    const record = valueAt(step.state, keys);
    if (!isRecord(record) || identityOf(record) !== identity) break;
    history.push(record);
  }
  return history;
}

/** By ones, as what counts deeds does, and never down before the last step. */
function hasRisenFromZero(history: JsonRecord[], key: string): boolean {
  const values = history.map((record) => record[key] as number);
  const [now = 0, then] = values;
  if (then === undefined || (now === 0 && then === 0) || (now !== 0 && now !== then && now !== then + 1)) return false;
  for (let age = 1; values[age] !== 0; age++) {
    const rise = (values[age] as number) - (values[age + 1] as number);
    if (rise !== 0 && rise !== 1) return false;
  }
  return true;
}

function numbersIn(text: string): number[] {
  return (text.match(/\b\d+\b/g) ?? []).map(Number);
}
