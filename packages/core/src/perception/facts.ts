import type { Json } from '../contract/game.ts';
import { hashText, scramble } from '../lib/hash.ts';
import { memoize } from '../lib/memoize.ts';
import { fieldKey, identityOf, isRecord, type JsonRecord, type Key, valueAt } from '../lib/paths.ts';
import { ID_KEYS } from './english/keys.ts';
import { isGeneratedId, nameOf } from './meaning.ts';
import type { Noise } from './noise.ts';

/** One plain value in a state. Things go by name, not by generated id: `npcs[Bandit].hp`. */
export interface Fact {
  path: string;
  field: string;
  value: string | number | boolean | null;
  /** The object that holds it, if it is not a list's item. */
  holder: JsonRecord | undefined;
}

/** Any value in a state, plain or not, and where it is. */
export interface Part {
  key: Key;
  value: Json;
  path: string;
  field: string;
}

interface Cached<Value> {
  version: number;
  path: string;
  value: Value;
}

/** A list as it was last keyed at its path. */
interface KeyedList {
  version: number;
  items: Json[];
  keys: number[];
}

const MOST_CACHED_FACTS = 200_000;

/** Reads states into facts and keys. Steps share unchanged subtrees, so each subtree is read once. */
export class Facts {
  private readonly noise: Pick<Noise, 'version' | 'covers'>;
  private readonly hidden: (path: string) => boolean;
  private readonly keys = new WeakMap<object, Cached<number>>();
  private readonly lastKeyed = memoize((_path): KeyedList => ({ version: -1, items: [], keys: [] }));
  /** Started afresh when it is full, since old steps keep their states alive. */
  private facts = new WeakMap<object, Cached<Fact[]>>();
  private cachedFacts = 0;

  constructor(noise: Pick<Noise, 'version' | 'covers'>, hidden: (path: string) => boolean) {
    this.noise = noise;
    this.hidden = hidden;
  }

  key(state: unknown): number {
    return this.keyOf(state as Json, '', '');
  }

  list(state: unknown): Fact[] {
    return this.factsOf(state as Json, '', '', undefined);
  }

  /** What lies directly inside a part, without what is noise or hidden. */
  parts(whole: Part): Part[] {
    const parts: Part[] = [];
    if (typeof whole.value !== 'object' || whole.value === null) return parts;
    this.eachChild(whole.value, whole.path, whole.field, (value, path, field, key) => {
      if (!this.hidden(path)) parts.push({ key, value, path, field });
    });
    return parts;
  }

  /** The facts of the parts that differ, on each side. Its cost follows the change, not the state. */
  differences(before: unknown, after: unknown): { lost: Fact[]; gained: Fact[] } {
    const lost: Fact[] = [];
    const gained: Fact[] = [];
    const compare = (old: Json, fresh: Json, path: string, field: string): void => {
      const descended = new Set<Json>();
      const side = (own: Json, other: Json, into: Fact[]): void => {
        const twin = (key: Key): Json | undefined => valueAt(other, [key]);
        const visit = (child: Json, childPath: string, childField: string, key: Key): void => {
          const partner = twin(key);
          if (descended.has(child) || this.hidden(childPath)) return;
          if (
            typeof key === 'string' &&
            isTable(child, key) &&
            isTable(partner, key) &&
            Array.isArray(child) === Array.isArray(partner)
          ) {
            descended.add(partner);
            compare(child, partner, childPath, childField);
          } else
            for (const fact of this.factsOf(child, childPath, childField, isRecord(own) ? own : undefined))
              into.push(fact);
        };
        if (typeof own === 'object' && own !== null) this.eachChild(own, path, field, visit, twin);
        else into.push({ path, field, value: own, holder: undefined });
      };
      if (old === fresh) return;
      side(old, fresh, lost);
      side(fresh, old, gained);
    };
    compare(before as Json, after as Json, '', '');
    return { lost, gained };
  }

  private keyOf(value: Json, path: string, field: string): number {
    if (typeof value !== 'object' || value === null) return this.workOutKey(value, path, field);
    const known = this.keys.get(value);
    if (known?.version === this.noise.version && known.path === path) return known.value;
    const key = this.workOutKey(value, path, field);
    this.keys.set(value, { version: this.noise.version, path, value: key });
    return key;
  }

  private workOutKey(value: Json, path: string, field: string): number {
    if (typeof value !== 'object' || value === null) return hashText(`${path}=${value}`);
    // A sum, so that the order of keys and of named things does not count.
    let key = 0;
    if (Array.isArray(value)) key = this.keyOfItems([...value], path, `${field}[]`);
    else {
      this.eachChild(value, path, field, (child, childPath, childField) => {
        key = addHash(key, this.keyOf(child, childPath, childField));
      });
    }
    return addHash(key, scramble(key) * 2 ** 19);
  }

  /** One changed item makes a list new, so the rest are recognised by their place in the last one. */
  private keyOfItems(items: Json[], list: string, field: string): number {
    if (this.noise.covers(field)) return 0;
    const last = this.lastKeyed(list);
    const known = last.version === this.noise.version ? last.items : [];
    let key = 0;
    for (let index = 0; index < items.length; index++) {
      const item = items[index] as Json;
      if (item !== known[index]) last.keys[index] = this.workOutKey(item, `${list}[${itemName(item, index)}]`, field);
      key = addHash(key, last.keys[index] as number);
    }
    last.version = this.noise.version;
    last.items = items;
    return key;
  }

  private factsOf(value: Json, path: string, field: string, holder: JsonRecord | undefined): Fact[] {
    if (this.hidden(path)) return [];
    if (typeof value !== 'object' || value === null) return [{ path, field, value, holder }];
    const known = this.facts.get(value);
    if (known?.version === this.noise.version && known.path === path) return known.value;
    const facts: Fact[] = [];
    this.eachChild(value, path, field, (child, childPath, childField) => {
      for (const fact of this.factsOf(child, childPath, childField, isRecord(value) ? value : undefined))
        facts.push(fact);
    });
    if (this.cachedFacts > MOST_CACHED_FACTS) {
      this.facts = new WeakMap();
      this.cachedFacts = 0;
    }
    this.cachedFacts += facts.length;
    this.facts.set(value, { version: this.noise.version, path, value: facts });
    return facts;
  }

  /** Visits the children that are not noise, and not the very same value as their `twin`. */
  private eachChild(
    value: Json[] | JsonRecord,
    path: string,
    field: string,
    visit: (child: Json, path: string, field: string, key: Key) => void,
    twin?: (key: Key) => Json | undefined,
  ): void {
    if (Array.isArray(value)) {
      const itemField = `${field}[]`;
      if (this.noise.covers(itemField)) return;
      value.forEach((item, index) => {
        if (item !== twin?.(index)) visit(item, `${path}[${itemName(item, index)}]`, itemField, index);
      });
      return;
    }
    const dot = field === '' ? '' : '.';
    for (const key of Object.keys(value)) {
      const child = value[key] as Json;
      if (child === twin?.(key)) continue;
      const generic = fieldKey(key);
      if (ID_KEYS.includes(key) && isGeneratedId(child, value) && nameOf(value) !== undefined) continue;
      if (!this.noise.covers(field + dot + generic))
        visit(child, path + dot + keyName(child, key), field + dot + generic, key);
    }
  }
}

const KEYS = 2 ** 52;

/** Modulo 2 ** 52, and exact, so that the order of adding does not count. `%` is slow on numbers this large. */
function addHash(key: number, hash: number): number {
  const sum = key + (hash >= KEYS ? hash - KEYS : hash);
  return sum >= KEYS ? sum - KEYS : sum;
}

function isTable(value: Json | undefined, key: string): value is Json[] | JsonRecord {
  return typeof value === 'object' && value !== null && keyName(value, key) === key;
}

/** The order of a row of marks is the state; the order of a list of names hardly ever is. */
export function itemName(item: unknown, index: Key): Key {
  if (typeof item === 'string') return item.length > 2 ? item : index;
  const id = identityOf(item);
  return (isRecord(item) && (id === undefined || isGeneratedId(id, item)) ? (nameOf(item) ?? id) : id) ?? index;
}

export function keyName(child: unknown, key: string): string {
  return (isRecord(child) && fieldKey(key) === '*' && nameOf(child)) || key;
}
