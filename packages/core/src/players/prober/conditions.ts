import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { fieldKey, isRecord } from '../../lib/paths.ts';
import type { Perception } from '../../perception/perception.ts';
import { thingName } from '../../perception/quantities.ts';

type Level = string | number | boolean | null;

/** A part of the state, or of the line of play, that has been seen to take several values. */
export interface WatchedValue {
  id: number;
  /** The keys on the way to it. */
  words: string[];
  levels: Map<Level, Condition>;
  /** Each of many values says less than each of two. */
  weight: number;
  /** The steps that have changed it. */
  moves: number;
  parts: Map<string, WatchedValue>;
  low: number;
  high: number;
}

/** One value of one variable, such as an empty purse or a key in the bag. */
export interface Condition {
  id: number;
  variable: WatchedValue;
  level: Level;
}

/** The fields that play has changed. Only these are read, so scenery costs nothing. */
interface ConditionWatch {
  field: string;
  /** It has been replaced whole, so all that is in it may differ. */
  whole: boolean;
  inner: Map<string, ConditionWatch>;
}

export const MOST_CONDITIONS = 4096;
const MOST_A_STEP = 120;
const MOST_LEVELS = 48;
const MOST_ITEMS = 12;
const LONGEST_CONDITION_VALUE = 40;
const LIST_ITEM = '[]';

/** Splits at what is not a letter or a digit, in any script. */
export function conditionWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Reads a state as a short list of conditions, each with a small number for an id. */
export class Conditions<State> {
  /** How many different ones there have been. */
  count = 0;
  private readonly perception: Perception<State>;
  private readonly watched: ConditionWatch = { field: '', whole: false, inner: new Map() };
  private readonly byWord = new Map<string, Set<Condition>>();
  private variables = 0;
  private readonly state = this.newVariable([]);
  private readonly line = this.newVariable([]);

  constructor(perception: Perception<State>) {
    this.perception = perception;
  }

  /** From here on, reads what this step changed. */
  watch(step: Step<State>): void {
    for (const { keys } of this.perception.meaningful(step)) {
      let watch = this.watched;
      for (const key of keys) watch = innerOf(watch, typeof key === 'number' ? LIST_ITEM : fieldKey(key));
      watch.whole = true;
    }
  }

  at({ state }: Step<State>): Condition[] {
    const found = new Set<Condition>();
    this.read(state as Json, this.state, this.watched, found);
    return [...found];
  }

  /** A condition of the way here, such as the last action, which no state shows. */
  ofLine(name: string, level: Level): Condition | undefined {
    return this.conditionOf(this.partOf(this.line, name, []), level, []);
  }

  /** The conditions whose keys or value hold this word. The set grows as more are met. */
  naming(word: string): Set<Condition> {
    if (!this.byWord.has(word)) this.byWord.set(word, new Set());
    return this.byWord.get(word) as Set<Condition>;
  }

  private read(value: Json, variable: WatchedValue, watch: ConditionWatch, found: Set<Condition>): void {
    if (found.size >= MOST_A_STEP || this.perception.noise.covers(watch.field)) return;
    const add = (of: WatchedValue, level: Level): void => {
      const condition = this.conditionOf(of, level);
      if (condition) found.add(condition);
    };
    const descend = (part: Json, key: string, name: string): void => {
      const inner = watch.whole ? innerOf(watch, key) : watch.inner.get(key);
      if (!inner) return;
      inner.whole ||= watch.whole;
      this.read(part, this.partOf(variable, name), inner, found);
    };
    if (Array.isArray(value)) {
      this.read(value.length, variable, watch, found);
      for (const item of value.length > MOST_ITEMS * 2 ? [] : value.slice(0, MOST_ITEMS)) {
        const name = thingName(item)?.slice(0, LONGEST_CONDITION_VALUE);
        if (name !== undefined) add(this.partOf(variable, LIST_ITEM), name);
        if (isRecord(item)) descend(item, LIST_ITEM, `[${name ?? ' '}]`);
      }
    } else if (isRecord(value)) {
      if (watch.whole) add(variable, true);
      for (const key of Object.keys(value).slice(0, MOST_A_STEP))
        descend(value[key] as Json, fieldKey(key), fieldKey(key));
    } else if (typeof value === 'number') {
      add(this.partOf(variable, '%'), fullnessOf(value, variable));
      if (Number.isInteger(value)) add(variable, value);
    } else if (typeof value !== 'string' || value.length <= LONGEST_CONDITION_VALUE) add(variable, value);
  }

  private conditionOf(variable: WatchedValue, level: Level, words?: string[]): Condition | undefined {
    let condition = variable.levels.get(level);
    if (condition || variable.levels.size >= MOST_LEVELS || this.count >= MOST_CONDITIONS) return condition;
    condition = { id: this.count++, variable, level };
    variable.levels.set(level, condition);
    variable.weight = Math.max(1, variable.levels.size - 1) ** -0.75;
    words ??= [...variable.words, ...(typeof level === 'string' ? conditionWords(level) : [])];
    for (const word of words) this.naming(word).add(condition);
    return condition;
  }

  private partOf(whole: WatchedValue, name: string, words?: string[]): WatchedValue {
    let part = whole.parts.get(name);
    if (part) return part;
    if (this.variables >= MOST_CONDITIONS) return whole;
    part = this.newVariable(words ?? [...whole.words, ...conditionWords(name)]);
    whole.parts.set(name, part);
    return part;
  }

  private newVariable(words: string[]): WatchedValue {
    const [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    return { id: this.variables++, words, levels: new Map(), weight: 1, moves: 0, parts: new Map(), low, high };
  }
}

function innerOf(watch: ConditionWatch, key: string): ConditionWatch {
  let inner = watch.inner.get(key);
  if (!inner) {
    const field = key === LIST_ITEM || watch.field === '' ? watch.field + key : `${watch.field}.${key}`;
    inner = { field, whole: false, inner: new Map() };
    watch.inner.set(key, inner);
  }
  return inner;
}

/** Where a number stands in the range that it has had: -1 below zero, 0 at zero, and from 1 to 5 at its highest. */
function fullnessOf(value: number, range: WatchedValue): number {
  range.low = Math.min(range.low, value);
  range.high = Math.max(range.high, value);
  if (value <= 0) return Math.sign(value) + 0;
  if (value === range.high) return 5;
  return 1 + Math.floor((4 * (value - range.low)) / (range.high - range.low)) || 1;
}
