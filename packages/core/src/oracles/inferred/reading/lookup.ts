import type { Json } from '../../../contract/game.ts';
import { holds, isRecord } from '../../../lib/paths.ts';

/** Something in a state that goes by a name: stored under it, or a record that holds it as its id or name. */
export interface Hit {
  /** From the state's root, with list items as `[]`. */
  path: string;
  value: Json;
}

const NAMING = ['id', 'name', 'key', 'ref', 'item', 'to', 'uid', 'title', 'itemId'];
const MOST_HITS = 16;
const MAX_DEPTH = 6;
/** Deeper and shorter subtrees are cheaper to search than to remember. */
const CACHED_DEPTH = 2;
const CACHED_LENGTH = 50;
const NONE: readonly Hit[] = [];
const found = new WeakMap<object, Map<string, readonly Hit[]>>();

/** Steps share the subtrees that did not change, so a search costs little more than what did. */
export function lookUp(state: unknown, names: readonly string[]): Hit[] {
  return names.flatMap((name) => search(state as Json, name, 0));
}

function search(value: Json, name: string, depth: number): readonly Hit[] {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return NONE;
  const cached = depth <= CACHED_DEPTH ? found.get(value)?.get(name) : undefined;
  if (cached) return cached;
  let hits = NONE;
  const listed = Array.isArray(value);
  const keys = listed ? undefined : Object.keys(value);
  const { length } = keys ?? (value as Json[]);
  for (let index = 0; index < length && hits.length < MOST_HITS; index++) {
    const key = keys?.[index];
    const child = (value as Record<string, Json>)[key ?? index] as Json;
    if (key === name) hits = [...hits, { path: key, value: child }];
    else if (typeof child !== 'object' || ((listed || depth >= CACHED_DEPTH) && !holds(child, name))) continue;
    else if (isRecord(child) && NAMING.some((field) => child[field] === name)) {
      hits = [...hits, { path: key ?? '[]', value: child }];
    } else {
      const inner = search(child, name, depth + 1);
      if (inner.length > 0)
        hits = [...hits, ...inner.map(({ path, value }) => ({ path: `${key ?? '[]'}.${path}`, value }))];
    }
  }
  if (depth <= CACHED_DEPTH && length >= CACHED_LENGTH) {
    if (!found.get(value)?.set(name, hits)) found.set(value, new Map([[name, hits]]));
  }
  return hits;
}

/** Calls `visit` on every value in a subtree, the subtree included. */
export function eachValue(
  value: Json | undefined,
  path: string,
  visit: (value: Json, path: string, key: string) => void,
  key = '',
): void {
  if (value === undefined) return;
  visit(value, path, key);
  if (Array.isArray(value)) for (const item of value) eachValue(item, `${path}[]`, visit, key);
  else if (isRecord(value))
    for (const name in value) eachValue(value[name], path ? `${path}.${name}` : name, visit, name);
}
