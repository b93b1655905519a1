import type { Json } from './json.ts';

export type Key = string | number;
export type JsonRecord = { [key: string]: Json };

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What tells a list item from its neighbours. */
export function identityOf(item: unknown): Key | undefined {
  if (!isRecord(item)) return undefined;
  const identity = item.id ?? item.uid ?? item.uuid ?? item.key ?? item.name;
  return typeof identity === 'string' || typeof identity === 'number' ? identity : undefined;
}

const GENERATED_KEY = /\d\d|[-_#:,]\d|^\d/;

/** Objects are often tables keyed by generated ids, whose rows are all one field. */
export function fieldKey(key: string): string {
  return GENERATED_KEY.test(key) ? '*' : key;
}

export function valueAt(state: unknown, keys: readonly Key[]): Json | undefined {
  let value = state as Json | undefined;
  for (const key of keys) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonRecord)[key];
  }
  return value;
}

/** Whether a key or a value anywhere in a subtree is this one: a quick way to rule out a slower search. */
export function holds(subtree: Json | undefined, wanted: Key): boolean {
  if (typeof subtree !== 'object' || subtree === null) return subtree === wanted;
  if (Array.isArray(subtree)) {
    for (let index = 0; index < subtree.length; index++) if (holds(subtree[index], wanted)) return true;
  } else for (const key in subtree) if (key === wanted || holds(subtree[key], wanted)) return true;
  return false;
}

/**
 * Tests whether a path or field lies at or under one of the patterns, such as `player.gold`, `npcs[].hp` or
 * `quests.*.status`. `*` and `[]` each stand for any one key or list item.
 */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const sources = patterns.map((pattern) =>
    splitPath(pattern)
      .map((key) => (key === '*' ? '[^\\n]*' : key.replace(/[^\w\s]/g, '\\$&')))
      .join('\\n'),
  );
  const expression = new RegExp(`^(?:${sources.join('|')})(?:\\n|$)`);
  return (path) => expression.test(splitPath(path).join('\n'));
}

export function splitPath(path: string): string[] {
  return [...path.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([whole, item]) => (item === undefined ? whole : item || '*'));
}

/** `npcs[b7]` for `npcs[b7].hp`, and the empty path for one at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf(path.endsWith(']') ? '[' : '.')));
}
