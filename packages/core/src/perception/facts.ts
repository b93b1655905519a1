import type { Json } from '../game/contract.ts';
import { hashText, scramble } from '../game/hash.ts';
import { fieldKey, identityOf, isRecord, type JsonRecord } from '../game/paths.ts';
import { ID_KEYS, isGeneratedId, nameOf } from './meaning.ts';
import type { Noise } from './noise.ts';

/** One plain value in a state. Things go by name, not by generated id: `npcs[Bandit].hp`. */
export interface Fact {
  path: string;
  field: string;
  value: string | number | boolean | null;
  /** The object that holds it, if it is not a list's item. */
  holder: JsonRecord | undefined;
}

interface Reading {
  version: number;
  path: string;
  key: number;
  facts?: Fact[];
}

/** Reads states into facts and keys. Steps share unchanged subtrees, so each subtree is read once. */
export class Facts {
  private readonly noise: Pick<Noise, 'version' | 'covers'>;
  private readonly hidden: (path: string) => boolean;
  private readonly readings = new WeakMap<object, Reading>();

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

  private keyOf(value: Json, path: string, field: string): number {
    if (typeof value !== 'object' || value === null) return hashText(`${path}=${value}`);
    const known = this.readings.get(value);
    if (known?.version === this.noise.version && known.path === path) return known.key;
    // A sum, so that the order of keys and of named things does not count.
    let key = 0;
    this.eachChild(value, path, field, (child, childPath, childField, index) => {
      const part = this.keyOf(child, childPath, childField);
      key = (key + ((index < 0 ? part : part + scramble(index + part)) % 2 ** 52)) % 2 ** 52;
    });
    key = (key + scramble(key) * 2 ** 19) % 2 ** 52;
    this.readings.set(value, { version: this.noise.version, path, key });
    return key;
  }

  private factsOf(value: Json, path: string, field: string, holder: JsonRecord | undefined): Fact[] {
    if (this.hidden(path)) return [];
    if (typeof value !== 'object' || value === null) return [{ path, field, value, holder }];
    this.keyOf(value, path, field);
    const reading = this.readings.get(value) as Reading;
    if (reading.facts) return reading.facts;
    const facts: Fact[] = [];
    this.eachChild(value, path, field, (child, childPath, childField) => {
      for (const fact of this.factsOf(child, childPath, childField, isRecord(value) ? value : undefined))
        facts.push(fact);
    });
    reading.facts = facts;
    return facts;
  }

  private eachChild(
    value: Json[] | JsonRecord,
    path: string,
    field: string,
    visit: (child: Json, path: string, field: string, index: number) => void,
  ): void {
    if (Array.isArray(value)) {
      const itemField = `${field}[]`;
      if (this.noise.covers(itemField)) return;
      value.forEach((item, index) => {
        const name = typeof item === 'string' ? item : isRecord(item) ? stableName(item, identityOf(item)) : undefined;
        // The order of a row of marks is the state; the order of a list of names hardly ever is.
        visit(item, `${path}[${name ?? index}]`, itemField, typeof item === 'string' && item.length <= 2 ? index : -1);
      });
      return;
    }
    const dot = field === '' ? '' : '.';
    for (const key of Object.keys(value)) {
      const child = value[key] as Json;
      const generic = fieldKey(key);
      if (ID_KEYS.includes(key) && isGeneratedId(child) && nameOf(value) !== undefined) continue;
      if (this.noise.covers(field + dot + generic)) continue;
      const name = generic === '*' && isRecord(child) ? stableName(child, key) : key;
      visit(child, path + dot + name, field + dot + generic, -1);
    }
  }
}

export function stableName(entity: JsonRecord, id: string | number | undefined): string | number | undefined {
  return id === undefined || isGeneratedId(id) ? (nameOf(entity) ?? id) : id;
}
