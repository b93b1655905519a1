import type { Json } from '../../contract/game.ts';
import { fieldKey, isRecord, type JsonRecord } from '../../lib/paths.ts';
import { wordsIn } from '../../perception/english/words.ts';

/** All the variables at one path, whichever list item or value they are about. */
export interface Field {
  readonly name: string;
  /** Steps that changed it, and those of them that also led to another place. */
  changes: number;
  changesOnMoves: number;
  /** Bit 1 if one of those raised it, and bit 2 if one lowered it. */
  directions: number;
  /** Values that it took for the first time. */
  firsts: number;
  lastChange: number;
  /** An action that named a thing has added it here, as to a bag. */
  held: boolean;
  /** It has changed by itself, and not only come and gone with the list item that it describes. */
  varies: boolean;
  /** It moves whatever is done, as a clock or the air left does. */
  restless: boolean | undefined;
}

/** One number that a state holds or implies. Whatever is absent counts as 0. */
export interface Variable {
  /** `player.gold`, `room=Hall` or `bag[key]`. */
  readonly name: string;
  readonly field: Field;
  /** `flag`: a text or boolean has this value. `count`: how many such items a list holds. */
  readonly kind: 'number' | 'flag' | 'count';
  /** The path of the value, which is also a flag's name without its value. */
  readonly path: string;
  /** The words of the whole name, and of its last parts, which say what it counts. */
  readonly words: string[];
  readonly subject: string[];
  /** The list item that it belongs to, or else its key. */
  readonly thing: string;
  readonly thingWords: string[];
  /** Its place in a sample. It has none until it first changes, and until then its value is `initial`. */
  index: number;
  initial: number;
  now: number;
  lowest: number;
  highest: number;
  /** How often it passed one of those two. */
  records: number;
}

export type Values = Float64Array;

/** Stands for every variable's first value. */
export const INITIAL_VALUES: Values = new Float64Array();

export interface Filter {
  /** Goes up when `skips` may answer differently. */
  readonly version: number;
  skips(path: string, field: string, value: Json): boolean;
}

interface Node {
  path: string;
  field: string;
  subject: string;
  children: Map<string, Node>;
  variables: Map<string, Variable>;
  skipped?: boolean;
  version: number;
}

const MOST_CHANGING = 3000;
const MOST_NODES = 100_000;
const LONGEST_LIST = 400;
const LONGEST_FLAG = 160;
const LONGEST_ITEM_NAME = 48;
const NOTHING: JsonRecord = {};
const NAMING_KEYS = ['id', 'key', 'name'];

/** Reads states as sparse vectors of numbers. Steps share what did not change, so a step costs only what it changed. */
export class Variables {
  /** Those that have changed, by index. */
  readonly changing: Variable[] = [];
  /** What each generated id stands for. */
  readonly names = new Map<string, string>();

  private readonly filter: Filter;
  private readonly root = newNode('', '', '');
  private readonly fields = new Map<string, Field>();
  private readonly deltas = new Map<Variable, number>();
  private nodes = 0;
  private state: Json | undefined;
  private version: number;

  constructor(filter: Filter) {
    this.filter = filter;
    this.version = filter.version;
  }

  moveTo(state: Json): void {
    const first = this.state === undefined;
    if (this.version !== this.filter.version) this.forgetValues();
    this.walk(this.root, this.state, state);
    this.state = state;
    for (const [variable, delta] of this.deltas) {
      const value = Math.round((variable.now + delta) * 1e6) / 1e6;
      if (first && this.changing.length === 0) variable.initial = variable.lowest = variable.highest = value;
      this.set(variable, value);
    }
    this.deltas.clear();
  }

  /** How the variables would differ in another state, which need not be a real one. */
  differences(from: Json, to: Json): Map<Variable, number> {
    this.walk(this.root, from, to);
    const differences = new Map([...this.deltas].filter(([, delta]) => delta !== 0));
    this.deltas.clear();
    return differences;
  }

  /** A number that is worked out from the state, such as a distance. */
  derived(field: string, subject: string, initial: number): Variable {
    const node = this.child(this.child(this.root, field, false), subject, true);
    const known = node.variables.has('');
    const variable = this.variable(node, '', 'number');
    if (!known) variable.initial = variable.now = variable.lowest = variable.highest = initial;
    return variable;
  }

  set(variable: Variable, value: number): void {
    variable.now = value;
    if (variable.index < 0 && value !== variable.initial && this.changing.length < MOST_CHANGING) {
      variable.index = this.changing.push(variable) - 1;
    }
  }

  values(): Values {
    const values = new Float64Array(this.changing.length);
    for (let index = 0; index < values.length; index++) values[index] = (this.changing[index] as Variable).now;
    return values;
  }

  /** The number at a path, if the state has had one there. */
  numberAt(keys: readonly string[]): Variable | undefined {
    return keys.reduce<Node | undefined>((node, key) => node?.children.get(key), this.root)?.variables.get('');
  }

  /** What is newly skipped keeps its last value, and what is no longer skipped is read afresh. */
  private forgetValues(): void {
    this.version = this.filter.version;
    const forget = (node: Node): void => {
      if (node !== this.root && node.version < 0) return;
      if (node.skipped !== undefined && this.filter.skips(node.path, node.field, node.variables.has('') ? 0 : ''))
        return;
      for (const variable of node.variables.values()) if (variable.now) this.deltas.set(variable, -variable.now);
      for (const child of node.children.values()) forget(child);
    };
    forget(this.root);
    this.walk(this.root, undefined, this.state);
  }

  private walk(node: Node, old: Json | undefined, fresh: Json | undefined, inPlace = false): void {
    if (old === fresh) return;
    if (node.version !== this.version + 1) {
      node.version = this.version + 1;
      node.skipped = node !== this.root && this.filter.skips(node.path, node.field, (fresh ?? old) as Json);
    }
    if (node.skipped) return;
    if (isRecord(old) || isRecord(fresh))
      this.record(node, isRecord(old) ? old : NOTHING, isRecord(fresh) ? fresh : NOTHING);
    if (Array.isArray(old) || Array.isArray(fresh)) {
      this.list(node, Array.isArray(old) ? old : [], Array.isArray(fresh) ? fresh : []);
    }
    this.leaf(node, old, -1, inPlace);
    this.leaf(node, fresh, 1, inPlace);
  }

  private record(node: Node, old: JsonRecord, fresh: JsonRecord): void {
    const inList = node.path.endsWith(']');
    const inPlace = old !== NOTHING && fresh !== NOTHING;
    for (const key in fresh) {
      if (inList && key === 'id') continue;
      const before = Object.hasOwn(old, key) ? old[key] : undefined;
      if (before !== fresh[key]) this.walk(this.child(node, key, false), before, fresh[key], inPlace);
    }
    for (const key in old)
      if (!Object.hasOwn(fresh, key) && !(inList && key === 'id'))
        this.walk(this.child(node, key, false), old[key], undefined, inPlace);
  }

  /** Items go by name, so their order does not count and items of one name add up. */
  private list(node: Node, old: Json[], fresh: Json[]): void {
    this.add(this.variable(node, '#', 'count'), fresh.length - old.length);
    const length = Math.min(LONGEST_LIST, Math.max(old.length, fresh.length));
    for (let index = 0; index < length; index++) {
      const [before, after] = [old[index], fresh[index]];
      if (before === after) continue;
      const [was, is] = [this.item(node, before, index, -1), this.item(node, after, index, 1)];
      if (was && was === is) this.walk(was, before, after);
      else {
        if (was) this.walk(was, before, undefined);
        if (is) this.walk(is, undefined, after);
      }
    }
  }

  /** Counts an item, and returns where its contents go, unless its name is all that there is to it. */
  private item(list: Node, item: Json | undefined, index: number, sign: number): Node | undefined {
    if (item === undefined) return undefined;
    const id = isRecord(item) ? generatedIdOf(item) : undefined;
    // Things that have only an id go by the name of their list.
    const name = itemNameOf(item) ?? (isRecord(item) && typeof item.id === 'number' ? list.subject : undefined);
    if (name === undefined) return this.child(list, String(index), true);
    const node = this.child(list, name, true);
    if (node.version !== this.version + 1) {
      node.version = this.version + 1;
      node.skipped = this.filter.skips(node.path, node.field, item);
    }
    if (node.skipped) return undefined;
    this.add(this.variable(node, '#', 'count'), sign);
    if (!isRecord(item)) return undefined;
    if (id !== undefined && id !== name && this.names.size < MOST_NODES) this.names.set(id, name);
    return node;
  }

  private leaf(node: Node, value: Json | undefined, sign: number, inPlace: boolean): void {
    const isNumber = typeof value === 'number' && Number.isFinite(value);
    if (!isNumber && value !== true && (typeof value !== 'string' || node.path.includes(`[${value}].`))) return;
    const variable = isNumber
      ? this.variable(node, '', 'number')
      : this.variable(node, `=${String(value).slice(0, LONGEST_FLAG)}`, 'flag');
    variable.field.varies ||= inPlace;
    this.add(variable, isNumber ? sign * value : sign);
  }

  private add(variable: Variable, delta: number): void {
    this.deltas.set(variable, (this.deltas.get(variable) ?? 0) + delta);
  }

  private child(parent: Node, key: string, isItem: boolean): Node {
    const slot = isItem ? `[${key}]` : key;
    let node = parent.children.get(slot);
    if (!node) {
      const dot = isItem || parent === this.root ? '' : '.';
      const field = parent.field + dot + (isItem ? '[]' : fieldKey(key));
      // In `bag[ore].count`, it is ore that is counted.
      const inItem = parent.path.endsWith(']') && !isItem;
      const subject = /^\d+$/.test(key) ? parent.subject : inItem ? `${parent.subject} ${key}` : key;
      node = newNode(parent.path + dot + slot, field, subject);
      if (this.nodes++ < MOST_NODES) parent.children.set(slot, node);
      else Object.assign(node, { skipped: true, version: this.version + 1 });
    }
    return node;
  }

  private variable(node: Node, slot: string, kind: Variable['kind']): Variable {
    let variable = node.variables.get(slot);
    if (!variable) {
      variable = new LazyVariable(node, slot, kind, this.fieldNamed(node.field + (kind === 'count' ? '#' : '')));
      if (this.nodes++ < MOST_NODES) node.variables.set(slot, variable);
    }
    return variable;
  }

  private fieldNamed(name: string): Field {
    let field = this.fields.get(name);
    if (!field) {
      field = {
        name,
        changes: 0,
        changesOnMoves: 0,
        directions: 0,
        firsts: 0,
        held: false,
        varies: !/\[\]\./.test(name),
        restless: undefined,
        lastChange: -1,
      };
      this.fields.set(name, field);
    }
    return field;
  }
}

/** Most variables never change, and their words are never asked for. */
class LazyVariable implements Variable {
  readonly name: string;
  readonly path: string;
  readonly thing: string;
  readonly kind: Variable['kind'];
  readonly field: Field;
  index = -1;
  initial = 0;
  now = 0;
  lowest = 0;
  highest = 0;
  records = 0;
  private readonly subjectText: string;
  private read: Pick<Variable, 'words' | 'subject' | 'thingWords'> | undefined;

  constructor({ path, subject }: Node, slot: string, kind: Variable['kind'], field: Field) {
    const value = kind === 'flag' ? slot : '';
    this.name = path + value;
    this.path = path;
    this.thing = path.includes('[') ? path.slice(path.lastIndexOf('[') + 1, path.lastIndexOf(']')) : subject;
    this.kind = kind;
    this.field = field;
    this.subjectText = value === '=true' ? subject : subject + value;
  }

  get words(): string[] {
    return this.readWords().words;
  }

  get subject(): string[] {
    return this.readWords().subject;
  }

  get thingWords(): string[] {
    return this.readWords().thingWords;
  }

  private readWords(): Pick<Variable, 'words' | 'subject' | 'thingWords'> {
    this.read ??= {
      words: namingWords(this.name),
      subject: namingWords(this.subjectText),
      thingWords: namingWords(this.thing),
    };
    return this.read;
  }
}

export function namingWords(text: string): string[] {
  // The namespace of an id such as `item:plank` names nothing.
  return [...new Set(wordsIn(text.replace(/\p{L}+:(?=\p{L})/gu, '')))].filter((word) => !/^\d/.test(word));
}

export function valueIn(values: Values, { index, initial }: Variable): number {
  return index >= 0 && index < values.length ? (values[index] as number) : initial;
}

/** A text is its own name, and a record goes by its first text that is not a generated id. Board squares have none. */
export function itemNameOf(item: Json): string | undefined {
  if (typeof item === 'string') return item.length > 1 ? item.slice(0, LONGEST_FLAG) : undefined;
  if (!isRecord(item)) return undefined;
  let id: string | undefined;
  for (const key of NAMING_KEYS) if (isName(item[key])) return item[key] as string;
  for (const key in item) {
    const value = item[key];
    if (typeof value !== 'string') continue;
    if (isName(value)) return value;
    id ??= value.slice(0, LONGEST_ITEM_NAME);
  }
  return id;
}

/** Ids come first in a record, and those that a game hands out hold digits. */
export function generatedIdOf(item: JsonRecord): string | undefined {
  for (const key in item) {
    const value = item.id ?? item[key];
    return typeof value === 'number' || (typeof value === 'string' && /\d/.test(value)) ? String(value) : undefined;
  }
  return undefined;
}

function isName(value: Json | undefined): boolean {
  return typeof value === 'string' && value !== '' && value.length <= LONGEST_ITEM_NAME && !/\d/.test(value);
}

function newNode(path: string, field: string, subject: string): Node {
  return { path, field, subject, children: new Map(), variables: new Map(), version: -1 };
}
