import type { Json } from '../../contract/game.ts';
import { isRecord, type JsonRecord, type Key, valueAt } from '../../lib/paths.ts';
import { verbGroup } from '../../perception/english/verbs.ts';
import { wordsIn } from '../../perception/english/words.ts';
import type { Label } from '../search/labels.ts';
import { itemNameOf, namingWords, type Variable } from '../search/variables.ts';

/** A record in the state, such as a quest or a recipe: what it is called, and what it speaks of. */
export interface Entry {
  value: JsonRecord;
  key: string;
  names: string[][];
  mentions: string[];
  /** The amounts that it lists, by the words of what they are amounts of. */
  amounts: { words: string[]; amount: number; listed?: boolean }[];
}

/** What the game said of an action that it has never allowed. */
export interface Refusal {
  label: Label;
  said: readonly string[];
}

const PASSED_ON = 0.8;
const NEEDED = 0.95;
const CURIOSITY = 0.55;
const ROUNDS = 6;
const MOST_ENTRIES = 400;
const MOST_MENTIONS = 30;
const FAINTEST = 0.3;

/**
 * How much each word bears on the goal. Weight spreads from the goal to the records of the state that it names, and
 * on to what those mention. Words are only ever compared with each other, so any language will do.
 */
export class Relevance {
  entries: Entry[] = [];
  /** How much of each thing the relevant records and texts ask for. */
  readonly amounts = new Map<string, number>();

  /** The keys under which the player's goods are. What is merely owned is not what a record speaks of. */
  readonly bags = new Set<string>();

  /** What actions that changed nothing have told, as reading a note does. */
  readonly readings: Refusal[] = [];

  private weights = new Map<string, number>();
  private readonly lasting = new Map<string, number>();
  private readonly outermost = new Set<string>();
  private readonly known = new Set<string>();
  private readonly read = new WeakMap<object, Entry[]>();
  private readonly cache = new Map<object, number>();

  /** Words that the game uses in its actions and its state. */
  learnNames(words: readonly string[]): void {
    for (const word of words) this.known.add(word);
    for (const word of [words[0], words.at(-1)]) if (word) this.outermost.add(word);
  }

  add(text: string, weight: number): void {
    for (const word of namingWords(text)) this.lasting.set(word, Math.max(weight, this.lasting.get(word) ?? 0));
  }

  /** `needed` are the words of what stands in the way just now. */
  spread(
    state: Json,
    reads: readonly Key[][],
    needed: ReadonlyMap<string, number>,
    refusals: readonly Refusal[],
  ): void {
    this.cache.clear();
    this.amounts.clear();
    this.weights = new Map();
    this.entries = this.entriesOf(state);
    const counts = new Map<string, number>();
    for (const { mentions } of this.entries) for (const word of mentions) counts.set(word, (counts.get(word) ?? 0) + 1);
    // A key that many records have, such as `inputs`, names none of them.
    const bearers = new Map<string, number>();
    for (const { key } of this.entries) bearers.set(key, (bearers.get(key) ?? 0) + 1);
    const named = this.entries.filter(({ key }) => key === '' || (bearers.get(key) as number) <= 2);
    const sayers = new Map<string, number>();
    for (const { said } of refusals) for (const word of said) sayers.set(word, (sayers.get(word) ?? 0) + 1);
    for (const [word, weight] of [...this.lasting, ...needed]) this.raise(word, weight);
    // A search through a list reads a little of every item, but goes further only into the one that it wants.
    const depths = new Map<Json | undefined, number>();
    for (const keys of reads)
      if (keys.length > 1)
        depths.set(valueAt(state, keys.slice(0, -1)), (depths.get(valueAt(state, keys.slice(0, -1))) ?? 0) + 1);
    const listed = reads
      .filter((keys) => typeof keys.at(-2) === 'number')
      .map((keys) => valueAt(state, keys.slice(0, -1)));
    const skimmed = new Set(listed).size > 1 ? Math.min(...listed.map((item) => depths.get(item) as number)) : 1;
    const askedWith = new Map<string, number>();
    const lent = new Map<Entry, number>();
    for (let round = 0; round < ROUNDS; round++) {
      for (const { label, said } of refusals) {
        // Whatever stands in the way of anything is of some interest, since it may hide what the goal needs.
        const weight = Math.max(CURIOSITY, this.ofName(label.nouns.length > 0 ? label.nouns : label.verbWords));
        for (const word of said.slice(0, 12))
          if (this.known.has(this.baseOf(word)) && !label.nouns.includes(word))
            this.raise(word, (weight * NEEDED) / Math.max(1, (sayers.get(word) as number) / 3) ** 0.5);
      }
      for (const { label, said } of this.readings) {
        const told = said.filter((word) => this.known.has(word) && !label.nouns.includes(word));
        const weight = Math.max(0, ...told.map((word) => this.lasting.get(word) ?? 0));
        for (const word of label.nouns) this.raise(word, weight * PASSED_ON);
      }
      for (const entry of named) {
        const isRead = (depths.get(entry.value) ?? 0) > (listed.includes(entry.value) ? skimmed : 0);
        const weight = isRead ? 1 : Math.max(0, ...entry.names.map((name) => this.ofName(name)));
        if (weight < FAINTEST || weight <= (lent.get(entry) ?? 0)) continue;
        lent.set(entry, weight);
        const breadth = entry.mentions.length > MOST_MENTIONS ? 0.5 : 1;
        for (const word of entry.mentions)
          this.raise(word, (weight * PASSED_ON * breadth) / Math.max(1, (counts.get(word) ?? 0) / 4) ** 0.5);
        if (isRead) for (const word of entry.names.flat()) this.raise(word, PASSED_ON);
        for (const { words, amount, listed } of entry.amounts) {
          for (const word of words.map((each) => this.baseOf(each))) {
            // What a recipe lists is needed as much as what it makes.
            if (listed && amount <= 12 && !isRead)
              this.raise(word, (weight * NEEDED * breadth) / Math.max(1, (counts.get(word) ?? 0) / 6) ** 0.5);
            if (weight > (askedWith.get(word) ?? 0) && (listed ? amount <= 12 : true))
              [askedWith.set(word, weight), this.amounts.set(word, amount)];
          }
        }
      }
    }
  }

  entriesOf(state: Json): Entry[] {
    return this.entriesIn(state, '', 0).slice(0, MOST_ENTRIES);
  }

  ofLabel(label: Label): number {
    let weight = this.cache.get(label);
    if (weight === undefined) {
      const verb = Math.max(0, ...label.verbWords.map((word) => this.weight(word)));
      // A word that only ever stands between others, as `in` does, names nothing.
      const noun = this.ofName(
        label.nouns.filter(
          (word) =>
            label.nouns.length < 3 ||
            this.outermost.has(word) ||
            word === label.nouns[0] ||
            word === label.nouns.at(-1),
        ),
      );
      weight = label.nouns.length === 0 ? 0.8 * verb : noun * (0.75 + 0.25 * verb) + 0.2 * verb * (1 - noun);
      this.cache.set(label, weight);
    }
    return weight;
  }

  ofVariable(variable: Variable): number {
    let weight = this.cache.get(variable);
    if (weight === undefined) {
      weight = Math.max(0, ...variable.subject.map((word) => this.weight(word)));
      this.cache.set(variable, weight);
    }
    return weight;
  }

  ofPlace(place: { words: readonly string[] }): number {
    let weight = this.cache.get(place);
    if (weight === undefined) {
      weight = Math.max(0, ...place.words.slice(0, 3).map((word) => this.weight(word)));
      this.cache.set(place, weight);
    }
    return weight;
  }

  /** The last word is the thing itself, and those before it only say which. */
  ofName(words: readonly string[]): number {
    if (words.length === 0) return 0;
    const weights = words.map((word) => this.weight(word));
    const mean = weights.reduce((sum, each) => sum + each) / weights.length;
    return Math.max(words.length > 3 ? 0 : 0.85 * (weights.at(-1) as number), (Math.max(...weights) + mean) / 2);
  }

  /** A word of prose may be a name with an ending. */
  baseOf(word: string): string {
    if (this.known.has(word)) return word;
    for (const cut of [1, 2])
      if (word.length - cut >= (/^[\p{sc=Hangul}]/u.test(word) ? 1 : 3) && this.known.has(word.slice(0, -cut)))
        return word.slice(0, -cut);
    return word;
  }

  private weight(word: string): number {
    return this.weights.get(verbGroup(word)) ?? 0;
  }

  private raise(word: string, weight: number): void {
    const key = verbGroup(this.baseOf(word));
    if (weight > (this.weights.get(key) ?? 0)) this.weights.set(key, weight);
  }

  private entriesIn(value: Json | undefined, key: string, depth: number): Entry[] {
    if (typeof value !== 'object' || value === null || depth > 4) return [];
    let entries = this.read.get(value);
    if (entries) return entries;
    const parts = Object.entries(value).slice(0, 100);
    entries = parts.flatMap(([own, part]) => this.entriesIn(part, Array.isArray(value) ? '' : own, depth + 1));
    if (
      (isRecord(value) && depth > 1) ||
      (isRecord(value) && depth === 1 && parts.some(([, part]) => typeof part === 'string'))
    )
      entries.unshift(entryOf(value, key, this.bags));
    this.read.set(value, entries);
    return entries;
  }
}

function entryOf(value: JsonRecord, key: string, bags: ReadonlySet<string>): Entry {
  const id = Object.values(value).find((part) => typeof part === 'string') ?? '';
  const names = (key ? [key] : [itemNameOf(value) ?? '', id.slice(0, 40)])
    .map(namingWords)
    .filter((words) => words.length > 0);
  const mentions = new Set<string>();
  const amounts: Entry['amounts'] = [];
  const visit = (part: Json, own: string, depth: number): void => {
    if (bags.has(own)) return;
    if (typeof part === 'string') {
      for (const word of namingWords(part.slice(0, 300))) mentions.add(word);
      amounts.push(...amountsIn(part));
    } else if (typeof part === 'number') {
      if (part > 0) amounts.push({ words: namingWords(own), amount: part, listed: depth > 1 });
      if (depth > 1 && part > 0 && part <= 12) for (const word of namingWords(own)) mentions.add(word);
    } else if (typeof part === 'object' && part !== null && depth < 3) {
      for (const [inner, child] of Object.entries(part).slice(0, 20))
        visit(child, Array.isArray(part) ? own : inner, depth + 1);
    }
  };
  visit(value, key, 0);
  return { value, key, names, mentions: [...mentions], amounts };
}

/** Each number in a text, with the words on either side of it, since languages differ in which comes first. */
export function amountsIn(text: string): Entry['amounts'] {
  if (!/\d/.test(text)) return [];
  const words = wordsIn(text.slice(0, 300).replace(/\p{L}+:(?=\p{L})|\b[x×](?=\d)/gu, ''));
  return words.flatMap((word, index) =>
    /^\d/.test(word)
      ? [
          {
            words: [...words.slice(index + 1, index + 3), ...words.slice(Math.max(0, index - 1), index)].filter(
              (near) => !/^\d/.test(near),
            ),
            amount: Number(word),
          },
        ]
      : [],
  );
}
