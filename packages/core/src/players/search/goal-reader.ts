import type { Json } from '../../contract/game.ts';
import { TaskError } from '../../lib/errors.ts';
import { isRecord, type JsonRecord, type Key, valueAt } from '../../lib/paths.ts';
import { seededRandom } from '../../lib/random.ts';

/** What `done` made of one state. */
interface Reading {
  holds: boolean;
  /** The plain values that it read, the latest last. A list's `length` counts as one. */
  reads: Key[][];
}

/** Two states that differ in one thing, of which `done` prefers the first. */
export type Contrast = [better: Json, worse: Json];

export interface Wish {
  contrasts: Contrast[];
  /** A state was found in which `done` holds, so the contrasts are the whole goal. */
  isWhole: boolean;
  /** All that `done` was seen to read. */
  reads: Key[][];
}

/** Where this will do, `done` only wants the value to change. */
export const ANYTHING_ELSE = '\0';
const MOST_READS = 400;
const MOST_ALTERATIONS = 24;
const MOST_CALLS = 8000;
const MOST_DRAWS = 600;
const MOST_RECHECKED = 100;
const MOST_SPOILT = 80;
const LAST_READS = 6;
const HUGE = 1e9;
const SMALL_NUMBERS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -1];

/**
 * Learns what `done` wants by calling it on altered copies of the state, so that it makes no difference how the
 * function is written. A change is kept if `done` then holds, or reads something that it had not come to before.
 */
export class GoalReader {
  private readonly done: (state: Json) => boolean;
  private readonly texts: () => readonly string[];
  private readonly mayProbe: boolean;
  private calls = 0;
  /** The first answers of this wish, the real state's foremost. */
  private answers: { state: Json; answer: string }[] = [];

  /**
   * `texts` are the values worth trying where a text is read, the likeliest first.
   * Without `mayProbe`, `done` only sees real states.
   */
  constructor(done: (state: Json) => boolean, texts: () => readonly string[], mayProbe = true) {
    this.mayProbe = mayProbe;
    this.done = done;
    this.texts = texts;
  }

  wish(real: Json): Wish {
    this.answers = [];
    const { reads } = this.read(real);
    if (!this.mayProbe) return { contrasts: [], isWhole: false, reads };
    const wish = this.probe(real);
    if (this.answers.slice().some(({ state, answer }) => answerOf(this.read(state)) !== answer)) {
      const cause = 'done gave two answers for one state, so it must be keeping something between calls';
      throw new TaskError('predicate', `${cause}. Make it depend only on its arguments.`);
    }
    return wish;
  }

  private probe(real: Json): Wish {
    this.calls = 0;
    let [state, reading] = [real, this.read(real)];
    const seen = new Map(reading.reads.map((keys) => [keys.join('\n'), keys]));
    const altered = new Set<string>();
    const steps: Contrast[] = [];
    for (let count = 0; count < MOST_ALTERATIONS && !reading.holds; count++) {
      const better = this.improve(state, reading, seen, altered) ?? this.alterTogether(state, reading.reads);
      if (better === undefined) break;
      steps.push([better, state]);
      [state, reading] = [better, this.read(better)];
      for (const keys of reading.reads) seen.set(keys.join('\n'), keys);
    }
    const spoilt = reading.holds
      ? reading.reads.slice(-MOST_SPOILT).flatMap((keys) => this.spoil(state, real, keys))
      : [];
    const contrasts = reading.holds ? spoilt.map((worse): Contrast => [state, worse]) : steps;
    return { contrasts, isWhole: reading.holds, reads: [...seen.values()] };
  }

  /** The least changes of one value that make `done` fail. */
  private spoil(state: Json, real: Json, keys: Key[]): Json[] {
    const fails = (other: Json): boolean => !this.read(other).holds;
    const [holder, value] = [valueAt(state, keys.slice(0, -1)), valueAt(state, keys)];
    const put = (other: Json): Json => withValue(state, keys, other);
    if (keys.at(-1) === 'length' && Array.isArray(holder)) {
      const was = valueAt(real, keys.slice(0, -1));
      const more = (Array.isArray(was) ? was[holder.length] : undefined) ?? null;
      const lists = holder.length > 0 ? [holder.slice(0, -1), [...holder, more]] : [[more]];
      return lists.map((list) => withValue(state, keys.slice(0, -1), list)).filter(fails);
    }
    if (typeof value === 'number') {
      const ends = [HUGE, -HUGE].filter((far) => fails(put(far)));
      if (ends.length === 0) return [put(0)].filter(fails);
      return ends.map((far) => put(bisect(value, far, (middle) => fails(put(middle)))));
    }
    const others = [typeof value === 'boolean' ? !value : ANYTHING_ELSE, valueAt(real, keys) ?? null];
    return others.map(put).filter(fails).slice(0, 1);
  }

  /** A function that reads all its values before it tests any shows no progress, so several are drawn at once. */
  private alterTogether(state: Json, reads: Key[][]): Json | undefined {
    const leaves = reads.filter((keys) => keys.at(-1) !== 'length' && !isIdentity(state, keys)).slice(-LAST_READS);
    if (leaves.length < 2) return undefined;
    const numbers = this.numbers();
    const choices = leaves.map((keys): Json[] => {
      const value = valueAt(state, keys) ?? null;
      if (typeof value === 'boolean') return [value, !value];
      return typeof value === 'number' ? [value, HUGE, 0, -HUGE, ...numbers] : [value, ...this.texts()];
    });
    const random = seededRandom(leaves.length);
    for (let draw = 0; draw < MOST_DRAWS; draw++) {
      const pick = (values: Json[]): Json => values[Math.floor((values.length + 1) ** random()) - 1] as Json;
      const drawn = leaves.reduce<Json>(
        (made, keys, index) => withValue(made, keys, pick(choices[index] as Json[])),
        state,
      );
      if (this.read(drawn).holds)
        return leaves.reduce<Json>((made, keys) => this.restore(made, keys, valueAt(state, keys) ?? null), drawn);
    }
    return undefined;
  }

  /** Puts a value as far back as `done` allows. */
  private restore(state: Json, keys: Key[], real: Json): Json {
    const holds = (value: Json): boolean => this.read(withValue(state, keys, value)).holds;
    const drawn = valueAt(state, keys);
    if (holds(real)) return withValue(state, keys, real);
    return typeof real === 'number' && typeof drawn === 'number'
      ? withValue(state, keys, bisect(real, drawn, holds))
      : state;
  }

  private numbers(): number[] {
    const named = this.texts().filter((text) => /^-?\d+$/.test(text));
    return [...new Set([...named.map(Number), ...SMALL_NUMBERS])];
  }

  private improve(state: Json, { reads }: Reading, seen: Map<string, unknown>, altered: Set<string>): Json | undefined {
    const fields = new Set([...seen.keys()]);
    const isFurther = (candidate: Json): boolean => {
      const reading = this.read(candidate);
      return reading.holds || reading.reads.some((keys) => !fields.has(keys.join('\n')));
    };
    const latest = reads.slice(-LAST_READS).reverse();
    const lists = reads
      .filter((keys) => keys.at(-1) === 'length')
      .slice(-3)
      .sort((a, b) => a.length - b.length);
    // A value that settles it is better than one that only leads on, and a new item is better than a renamed one.
    for (const settles of [true, false]) {
      for (const keys of new Set([
        ...latest.filter((keys) => !isIdentity(state, keys) && !isInItem(state, keys)),
        ...lists,
        ...latest.filter((keys) => !isIdentity(state, keys)),
        ...latest.slice(0, settles ? 0 : 1),
      ])) {
        if (altered.has(keys.join('\n')) && keys.at(-1) !== 'length') continue;
        const accepts = (candidate: Json): boolean => (settles ? this.read(candidate).holds : isFurther(candidate));
        const found = this.alter(state, keys, accepts);
        if (found === undefined) continue;
        altered.add(keys.join('\n'));
        return found;
      }
    }
    return undefined;
  }

  private alter(state: Json, keys: Key[], accepts: (candidate: Json) => boolean): Json | undefined {
    const holder = valueAt(state, keys.slice(0, -1));
    if (keys.at(-1) === 'length' && Array.isArray(holder))
      return this.alterList(state, keys.slice(0, -1), holder, accepts);
    const value = valueAt(state, keys);
    const put = (other: Json): Json => withValue(state, keys, other);
    const first = (values: readonly Json[]): Json | undefined => {
      const found = values.find((other) => other !== value && this.calls < MOST_CALLS && accepts(put(other)));
      return found === undefined ? undefined : put(found);
    };
    if (typeof value === 'boolean') return first([!value]);
    const listed = value === undefined ? this.withTexts([], put) : undefined;
    if (listed !== undefined) return listed;
    if (typeof value !== 'string') {
      const from = typeof value === 'number' ? value : 0;
      for (const far of [HUGE, -HUGE]) {
        if (accepts(put(far)))
          return value === null && accepts(put(true))
            ? put(true)
            : put(bisect(from, far, (middle) => accepts(put(middle))));
      }
      const exact = first(this.numbers());
      if (exact !== undefined || typeof value === 'number') return exact;
    }
    return first([ANYTHING_ELSE, ...this.texts(), true, null, {}]);
  }

  private alterList(state: Json, keys: Key[], list: Json[], accepts: (candidate: Json) => boolean): Json | undefined {
    const put = (items: Json[]): Json => withValue(state, keys, items);
    const at = [...keys, list.length];
    if (list.length > 0 && accepts(put([]))) return put([]);
    // What `done` reads of a blank item shows what an item must have.
    const [key, ...others] = this.read(put([...list, {}])).reads.flatMap((read) =>
      read.length > at.length && at.every((step, index) => read[index] === step) ? [read[at.length] as Key] : [],
    );
    if (key === undefined) {
      for (const text of this.texts())
        if (this.calls < MOST_CALLS && accepts(put([...list, text]))) return put([...list, text]);
      for (const filler of [null, ...list.slice(-1)]) {
        const several = this.withTexts(list, put);
        if (several !== undefined) return several;
        for (let more = 1; more <= 64; more++) {
          const longer = put([...list, ...new Array<Json>(more).fill(filler)]);
          if (this.calls < MOST_CALLS && accepts(longer)) return longer;
        }
      }
      return undefined;
    }
    const blank = this.read(put([...list, { [key]: '' }])).reads.length;
    for (const value of [...this.texts(), true, HUGE]) {
      if (this.calls >= MOST_CALLS) break;
      const candidate = put([...list, { [key]: value }]);
      const reading = this.read(candidate);
      if (reading.holds) return candidate;
      // Where it reads all the parts of an item at once, reading further shows nothing, so they are all set at once.
      const filled = (amount: number): Json =>
        put([...list, { ...Object.fromEntries(others.map((other) => [other, amount])), [key]: value }]);
      const holds = (amount: number): boolean => this.read(filled(amount)).holds;
      if (others.length > 0 && holds(HUGE)) return filled(bisect(0, HUGE, holds));
      if (reading.reads.length > blank && accepts(candidate)) return candidate;
    }
    return undefined;
  }

  /** Adds the few texts that `done` wants in a list together, if there are such. */
  private withTexts(list: Json[], put: (items: Json[]) => Json): Json | undefined {
    const holds = (texts: readonly string[]): boolean => this.read(put([...list, ...texts])).holds;
    const all = this.texts();
    if (holds([]) || !holds(all)) return undefined;
    const kept: string[] = [];
    while (!holds(kept) && kept.length < MOST_ALTERATIONS)
      kept.push(all[bisect(0, all.length, (count) => holds([...kept, ...all.slice(0, count)])) - 1] as string);
    return holds(kept) && !holds(kept.map(() => ANYTHING_ELSE)) ? put([...list, ...kept]) : undefined;
  }

  private read(state: Json): Reading {
    this.calls++;
    const reads = new Map<string, Key[]>();
    const watch = (value: Json | undefined, keys: Key[]): unknown => {
      if (typeof value !== 'object' || value === null) {
        const path = keys.join('\n');
        reads.delete(path);
        if (reads.size < MOST_READS) reads.set(path, keys);
        return value;
      }
      const isList = Array.isArray(value);
      // The target is a blank, since a proxy may not contradict a frozen one.
      return new Proxy(isList ? [] : {}, {
        get: (_, key): unknown => {
          const child: unknown = Reflect.get(value, key);
          if (typeof key === 'symbol' || typeof child === 'function' || key === 'toJSON') return child;
          return watch(child as Json, [...keys, isList && key !== 'length' ? Number(key) : key]);
        },
        has: (_, key) => Reflect.has(value, key),
        ownKeys: () => Reflect.ownKeys(value),
        getOwnPropertyDescriptor: (blank, key) => {
          const own = Reflect.getOwnPropertyDescriptor(value, key);
          return own && { ...own, writable: true, configurable: !Object.hasOwn(blank, key) };
        },
      });
    };
    let holds = false;
    try {
      holds = Boolean(this.done(watch(state, []) as Json));
    } catch {
      // A made-up state need not make sense to it.
    }
    const reading = { holds, reads: [...reads.values()] };
    if (this.answers.length < MOST_RECHECKED) this.answers.push({ state, answer: answerOf(reading) });
    return reading;
  }
}

const answerOf = ({ holds, reads }: Reading): string => `${holds} ${reads.length}`;

/** A text that tells a list's item from its neighbours, which play does not change. */
function isIdentity(state: Json, keys: Key[]): boolean {
  if (typeof valueAt(state, keys) !== 'string') return false;
  if (typeof keys.at(-1) === 'number')
    return typeof keys.at(-2) !== 'number' && (valueAt(state, keys) as string).length > 1;
  const item = valueAt(state, keys.slice(0, -1));
  return (
    typeof keys.at(-2) === 'number' &&
    isRecord(item) &&
    Object.keys(item).find((key) => typeof item[key] === 'string') === keys.at(-1)
  );
}

/** A part that some item of a list lacks, or a list within one, which is seldom the simplest way to the goal. */
function isInItem(state: Json, keys: Key[]): boolean {
  return (
    keys.some((key) => typeof key === 'number') &&
    (keys.at(-1) === 'length' ||
      (valueAt(state, keys) === undefined &&
        Object.keys(valueAt(state, keys.slice(0, -1)) ?? {}).length > 0 &&
        keys.at(-2) !== (valueAt(state, keys.slice(0, -2)) as Json[]).length))
  );
}

function withValue(state: Json | undefined, [key, ...rest]: readonly Key[], value: Json): Json {
  if (key === undefined) return value;
  const inner = withValue(valueAt(state, [key]), rest, value);
  return Array.isArray(state)
    ? Object.assign([...state], { [key]: inner })
    : { ...(state as JsonRecord), [key]: inner };
}

/** The whole number nearest to `from` that passes, given that `far` does. */
function bisect(from: number, far: number, passes: (value: number) => boolean): number {
  let [fails, works] = [far > from ? Math.floor(from) : Math.ceil(from), far];
  while (Math.abs(works - fails) > 1) {
    const middle = Math.round((works + fails) / 2);
    if (passes(middle)) works = middle;
    else fails = middle;
  }
  return works;
}
