// An id drawn at random may happen to have no digit. Its spelling then says nothing, but the other ids of its list do.
import type { Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { isRecord, type JsonRecord, type Key, valueAt } from '../lib/paths.ts';
import { ID_KEYS } from './english/keys.ts';

/** A list or table whose things have random ids, but for a few that a person chose. */
export interface RandomIdList {
  list: string;
  except: string[];
}

/** An id with no digit. */
interface PlainId {
  seed: number;
  /** It came under two seeds, or its thing's own texts repeat it. */
  chosen: boolean;
}

/** Counters and chosen ids put their digits in one or two ways. */
const FEWEST_PATTERNS = 3;
const SCATTERED_DIGITS = /^(?=[\w-]{6,}$).*\d[a-z]+\d/i;
/** Where no id has a digit, so many must have been given to things that are otherwise described alike. */
const FEWEST_NAMESAKES = 24;
const MOST_KEPT = 5000;
const MOST_LISTS = 200;

/** What has been seen of the ids in the lists of one name. */
class IdList {
  readonly plain = new Map<string, PlainId>();
  private readonly patterns = new Set<string>();
  private readonly lengths = new Set<number>();
  private readonly namesakes = new Map<string, number>();
  isRandom = false;

  see(id: string, thing: JsonRecord, seed: number): void {
    if (!/\d/.test(id)) this.seePlain(id, thing, seed);
    else if (SCATTERED_DIGITS.test(id)) {
      this.lengths.add(id.length);
      if (!this.isRandom) this.patterns.add(id.replace(/\D/g, 'a').replace(/\d/g, '0'));
      this.isRandom ||= this.patterns.size >= FEWEST_PATTERNS;
    }
  }

  fits(id: string): boolean {
    return this.isRandom && this.lengths.has(id.length) && this.plain.get(id)?.chosen === false;
  }

  private seePlain(id: string, thing: JsonRecord, seed: number): void {
    const known = this.plain.get(id);
    if (known) {
      known.chosen ||= known.seed !== seed;
      return;
    }
    const texts = Object.values(thing).filter((value) => typeof value === 'string');
    const chosen = texts.filter((text) => bareLetters(text).includes(bareLetters(id))).length > 1;
    if (this.plain.size >= MOST_KEPT) this.forgetOldest();
    this.plain.set(id, { seed, chosen });
    if (chosen || this.isRandom || texts.length < 2 || id.length < 6 || this.namesakes.size >= MOST_KEPT) return;
    const sort = `${id.length} ${texts.filter((text) => text !== id)}`;
    const count = (this.namesakes.get(sort) ?? 0) + 1;
    this.namesakes.set(sort, count);
    if (count < FEWEST_NAMESAKES) return;
    this.isRandom = true;
    this.lengths.add(id.length);
  }

  private forgetOldest(): void {
    for (const id of [...this.plain.keys()].slice(0, MOST_KEPT / 2)) if (this.fits(id)) this.plain.delete(id);
  }
}

const bareLetters = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, '');

/** By state, and by thing, the session that saw it. So code that reads a state needs no session. */
const seenBy = new WeakMap<object, RandomIds>();

/** Whether an id with no digit was drawn at random. `within` is the state, or the thing that has the id. */
export function isRandomId(id: string, within: unknown): boolean {
  return typeof within === 'object' && within !== null && (seenBy.get(within)?.has(id) ?? false);
}

/** Learns which lists have random ids. */
export class RandomIds {
  private readonly lists = new Map<string, IdList>();
  private assumed: RandomIdList[] | undefined;
  /** The names of the lists that count as random. */
  private random: string[] = [];

  learn({ state, before, changes, seed }: Step<unknown>): void {
    const met: JsonRecord[] = [];
    const see = (thing: JsonRecord, id: string, list: string): void => {
      if (!this.lists.has(list) && this.lists.size < MOST_LISTS) this.lists.set(list, new IdList());
      const known = this.lists.get(list);
      known?.see(id, thing, seed);
      if (known?.isRandom && !this.assumed && !this.random.includes(list)) this.random.push(list);
      met.push(thing);
    };
    if (!before) eachThing(state as Json, [], see);
    for (const { keys, after } of before ? changes : []) {
      const isNewId = typeof after === 'string' && ID_KEYS.includes(keys.at(-1) as string);
      if (isNewId) eachThing(valueAt(state, keys.slice(0, -1)), keys.slice(0, -1), see);
      else if (typeof after === 'object') eachThing(after, [...keys], see);
      // A thing that has changed is a new object.
      let holder = this.random.length > 0 ? (state as Json | undefined) : undefined;
      for (let depth = 0; holder && depth < keys.length - 1; depth++) {
        holder = valueAt(holder, [keys[depth] as Key]);
        if (isRecord(holder)) met.push(holder);
      }
    }
    if (this.random.length === 0) return;
    for (const thing of met) if (this.has(textIdOf(thing) ?? '')) seenBy.set(thing, this);
    if (typeof state === 'object' && state !== null) seenBy.set(state, this);
  }

  has(id: string): boolean {
    if (!this.assumed) return this.random.some((list) => this.lists.get(list)?.fits(id));
    return this.assumed.some(({ list, except }) => this.lists.get(list)?.plain.has(id) && !except.includes(id));
  }

  /** Whether the thing at these keys of a state is in a list with random ids. */
  covers(thing: JsonRecord, keys: Key[]): boolean {
    const id = textIdOf(thing);
    return id !== undefined && this.random.includes(listNameAt(id, keys)) && (/\d/.test(id) || this.has(id));
  }

  /** What it has learned, in a form that can be stored. */
  learned(): RandomIdList[] {
    return [...this.lists].flatMap(([list, ids]) =>
      ids.isRandom ? { list, except: [...ids.plain.keys()].filter((id) => !ids.fits(id)) } : [],
    );
  }

  /** Goes by these lists alone, so that two sessions read alike whatever each has seen. With none, by its own again. */
  assume(lists: RandomIdList[] | undefined): void {
    this.assumed = lists;
    this.random = (lists ?? this.learned()).map(({ list }) => list);
  }
}

function textIdOf(thing: JsonRecord): string | undefined {
  for (const key of ID_KEYS) if (typeof thing[key] === 'string') return thing[key];
  return undefined;
}

/** The nearest key above a thing that is neither its index nor its id. */
const listNameAt = (id: string, keys: Key[]): string =>
  String(keys.findLast((key) => typeof key === 'string' && key !== id) ?? '');

function eachThing(
  value: Json | undefined,
  keys: Key[],
  see: (thing: JsonRecord, id: string, list: string) => void,
): void {
  if (typeof value !== 'object' || value === null) return;
  if (Array.isArray(value)) {
    for (const item of value) eachThing(item, keys, see);
    return;
  }
  const id = textIdOf(value);
  if (id !== undefined) see(value, id, listNameAt(id, keys));
  for (const key in value) {
    if (typeof value[key] !== 'object') continue;
    keys.push(key);
    eachThing(value[key], keys, see);
    keys.pop();
  }
}
