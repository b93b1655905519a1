import { fieldKey, type Key } from './paths.ts';

/** Where a value is in a state. The same few come by on every step, so their texts are built and hashed only once. */
export interface PathNode {
  /** `npcs[b7].hp` */
  readonly path: string;
  /** `npcs[].hp` */
  readonly field: string;
  properties: Map<string, PathNode> | undefined;
  items: Map<Key, PathNode> | undefined;
}

const MOST_CACHED_PATHS = 30_000;
const fields = new Map<string, string>();
let cachedPaths = 0;
const top = place('', '');

export function topPlace(): PathNode {
  if (cachedPaths > MOST_CACHED_PATHS) {
    top.properties = top.items = undefined;
    fields.clear();
    cachedPaths = 0;
  }
  return top;
}

export function propertyOf(holder: PathNode, key: string): PathNode {
  holder.properties ??= new Map();
  const known = holder.properties.get(key);
  if (known) return known;
  const dot = holder === top ? '' : '.';
  const made = place(holder.path + dot + key, holder.field + dot + fieldKey(key));
  holder.properties.set(key, made);
  return made;
}

export function itemOf(list: PathNode, name: Key): PathNode {
  list.items ??= new Map();
  const known = list.items.get(name);
  if (known) return known;
  const made = place(`${list.path}[${name}]`, `${list.field}[]`);
  list.items.set(name, made);
  return made;
}

function place(path: string, field: string): PathNode {
  cachedPaths++;
  if (!fields.has(field)) fields.set(field, field);
  return { path, field: fields.get(field) as string, properties: undefined, items: undefined };
}
