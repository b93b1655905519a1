import type { Json } from '../../contract/game.ts';
import { fieldKey, identityOf, isRecord, type JsonRecord, type Key } from '../../lib/paths.ts';
import { isGeneratedId } from '../../perception/meaning.ts';

/** A place in the state. List items go by their names, so `bag[key]` is one leaf wherever the key lies. */
export interface Leaf {
  readonly path: string;
  /** The path without the names of items, such as `foes[].hp`. */
  readonly field: string;
  readonly key: string;
  readonly parent: Leaf | undefined;
  /** It is a named item of a list, or a part of one. */
  readonly isListed: boolean;
  readonly children: Map<string, Leaf>;
  /** A `count` says how many items have one name. A `symbol` is a text or a flag, as a number that stands for it. */
  type: 'number' | 'count' | 'symbol';
  isSkipped: boolean;
  list?: ListHistory;
}

interface ListHistory {
  last: readonly Json[];
  resized: boolean;
  slides: number;
  appends: number;
  edits: number;
}

/** A record that has a name, or lies in one that has. */
export interface Thing {
  name: string;
  record: JsonRecord;
}

export interface FlatState {
  /** A leaf that is not there counts as 0. Items of one name add up. */
  values: Map<Leaf, number>;
  things: Thing[];
  byId: Map<Key, Thing>;
  /** The names of each list's items, in order. */
  lists: Map<Leaf, string[]>;
}

const LONGEST_READ_LIST = 120;
const MOST_LEAVES = 2500;
const LONGEST_SLIDE = 3;
const LONG_LOG = 24;
/** Above any number that a game is likely to keep in a field that also holds texts. */
const FIRST_SYMBOL = 2 ** 40;

/** Turns states into numbers by leaf. It leaves out logs, which it knows by how they grow. */
export class Flattener {
  /** Every text that a state has held, in the order of first sight. */
  readonly symbols = new Map<string, number>();
  private readonly texts: string[] = [];
  private readonly root = leafOf(undefined, '', '', '', false);
  private readonly isHidden: (path: string) => boolean;
  private flat = emptyFlat();
  private isReal = true;

  constructor(isHidden: (path: string) => boolean) {
    this.isHidden = isHidden;
  }

  /** A state that is not `real` was made up, and teaches nothing. */
  flatten(state: Json, real = true): FlatState {
    [this.flat, this.isReal] = [emptyFlat(), real];
    this.visit(state, this.root, undefined);
    return this.flat;
  }

  textOf(value: number): string | undefined {
    return value >= FIRST_SYMBOL ? this.texts[value - FIRST_SYMBOL] : undefined;
  }

  private visit(value: Json | undefined, leaf: Leaf, owner: string | undefined): void {
    if (value === null || value === undefined || leaf.isSkipped || this.flat.values.size > MOST_LEAVES) return;
    if (Array.isArray(value)) this.visitList(value, leaf, owner);
    else if (typeof value === 'object') {
      if (leaf !== this.root) this.flat.things.push({ name: owner ?? leaf.key, record: value });
      const [id, own] = [generatedIdOf(value), firstNameIn(value)];
      const hasId = typeof id === 'string' && own !== undefined && own !== id && leaf !== this.root;
      if (hasId) this.flat.byId.set(id, { name: own, record: value });
      for (const key in value) {
        if (hasId && value[key] === id) continue;
        const child = value[key] as Json;
        const name = isRecord(child) ? firstNameIn(child) : undefined;
        if (name !== undefined && fieldKey(key) === '*') this.visitItem(child, name, leaf, key);
        else this.visit(child, this.child(leaf, key), name ?? owner);
      }
    } else if (typeof value === 'number') this.add(leaf, Number.isFinite(value) ? value : 0);
    else {
      leaf.type = 'symbol';
      this.flat.values.set(leaf, typeof value === 'string' ? this.symbol(value) : Number(value));
    }
  }

  private visitList(list: Json[], leaf: Leaf, owner: string | undefined): void {
    if (this.isReal) watchList(leaf, list);
    if (leaf.isSkipped) return;
    this.add(this.child(leaf, 'length'), list.length);
    if (list.length <= 3 && typeof list[0] === 'number')
      this.flat.things.push({ name: owner ?? leaf.key, record: { ...(list as object) } });
    // In a row of a grid, and in a list of numbers that keeps its length, the order is what matters.
    const isPositional = !leaf.list?.resized && (typeof list[0] !== 'string' || /\[\d+\]$/.test(leaf.path));
    const names: string[] = [];
    for (let index = 0; index < Math.min(list.length, LONGEST_READ_LIST); index++) {
      const item = list[index] as Json;
      // Records with no name are all of one sort, unless the list is a row of fixed slots.
      const sort = leaf.list?.resized || identityOf(item) !== undefined ? leaf.key : undefined;
      const name = isRecord(item)
        ? (firstNameIn(item) ?? sort)
        : isPositional || Array.isArray(item)
          ? undefined
          : String(item);
      if (name === undefined) this.visit(item, this.child(leaf, String(index), 'index'), owner);
      else this.visitItem(item, name, leaf, isRecord(item) ? generatedIdOf(item) : undefined);
      if (name !== undefined) names.push(name);
    }
    if (names.length === list.length) this.flat.lists.set(leaf, names);
  }

  private visitItem(item: Json, name: string, list: Leaf, id: Key | undefined): void {
    const leaf = this.child(list, name, 'name');
    this.symbol(name);
    this.add(leaf, 1);
    if (!isRecord(item)) return;
    const thing = { name, record: item };
    if (id !== undefined) this.flat.byId.set(id, thing);
    this.flat.things.push(thing);
    for (const key in item) {
      const part = item[key];
      if (part !== name && part !== id) this.visit(part, this.child(leaf, key), name);
    }
  }

  private add(leaf: Leaf, amount: number): void {
    if (!leaf.isSkipped) this.flat.values.set(leaf, (this.flat.values.get(leaf) ?? 0) + amount);
  }

  private symbol(text: string): number {
    if (!this.symbols.has(text)) this.symbols.set(text, FIRST_SYMBOL + this.texts.push(text) - 1);
    return this.symbols.get(text) as number;
  }

  private child(parent: Leaf, key: string, by: 'key' | 'index' | 'name' = 'key'): Leaf {
    let leaf = parent.children.get(key);
    if (leaf) return leaf;
    const part = by === 'key' ? `${parent === this.root ? '' : '.'}${key}` : `[${key}]`;
    const field = parent.field + (by === 'name' ? '[]' : part);
    leaf = leafOf(parent, key, parent.path + part, field, parent.isListed || by === 'name');
    if (by === 'name') leaf.type = 'count';
    leaf.isSkipped = this.isHidden(leaf.path);
    parent.children.set(key, leaf);
    return leaf;
  }
}

function leafOf(parent: Leaf | undefined, key: string, path: string, field: string, isListed: boolean): Leaf {
  return { path, field, key, parent, isListed, children: new Map(), type: 'number', isSkipped: false };
}

const emptyFlat = (): FlatState => ({ values: new Map(), things: [], byId: new Map(), lists: new Map() });

/** Its first text that is no generated id. */
function firstNameIn(item: JsonRecord): string | undefined {
  let generated: string | undefined;
  for (const key in item) {
    const value = item[key];
    if (typeof value === 'string' && !isGeneratedId(value)) return value;
    if (typeof value === 'string') generated ??= value;
  }
  return generated;
}

function generatedIdOf(item: JsonRecord): Key | undefined {
  const id = identityOf(item) ?? Object.values(item)[0];
  return isGeneratedId(id) ? (id as Key) : undefined;
}

/** A log gains entries at one end, may lose them at the other, and is never edited. */
function watchList(leaf: Leaf, list: readonly Json[]): void {
  leaf.list ??= { last: list, resized: false, slides: 0, appends: 0, edits: 0 };
  const history = leaf.list;
  const { last } = history;
  history.last = list;
  if (last === list || leaf.isListed) return;
  history.resized ||= last.length !== list.length;
  if (list.length < 4 || last.length < 3) return;
  const isGrowth = list.length > last.length;
  const keeps = (from: number, to: number, count: number): boolean =>
    count > 1 && [0, 1, count - 1].every((index) => isSameEntry(last[from + index], list[to + index]));
  const grown = list.length - last.length;
  if (isGrowth && (keeps(0, 0, last.length) || keeps(0, grown, last.length))) history.appends++;
  else if (grown === 0 && keeps(0, 0, last.length)) return;
  else if (grown >= 0 && slides(last.length, grown, keeps)) history.slides++;
  else history.edits++;
  const isLong = list.length > LONG_LOG && new Set(list).size > LONG_LOG / 2;
  leaf.isSkipped = (history.slides >= 2 || isLong) && history.slides + history.appends > 2 + 2 * history.edits;
}

function slides(length: number, grown: number, keeps: (from: number, to: number, count: number) => boolean): boolean {
  for (let lost = 1; lost <= LONGEST_SLIDE; lost++)
    if (keeps(lost, 0, length - lost) || keeps(0, lost + grown, length - lost)) return true;
  return false;
}

const isSameEntry = (one: Json | undefined, other: Json | undefined): boolean =>
  one === other || (typeof one === 'object' && JSON.stringify(one) === JSON.stringify(other));
