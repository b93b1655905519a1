import { distance } from 'fastest-levenshtein';
import type { Json } from '../../contract/game.ts';
import { identityOf, isRecord, splitPath } from '../../lib/paths.ts';
import { nameOf } from '../../perception/meaning.ts';

const MOST_PATHS_WEIGHED = 5000;
const MOST_PATHS_NAMED = 5;

/** The value at a path such as `npcs[Bandit].hp`, where a thing may go by its key, id, name or index. */
export function valueNamed(state: unknown, path: string): Json | undefined {
  return splitPath(path).reduce(childNamed, state as Json | undefined);
}

/** The paths of a state that are most like one that it lacks: misspelt, or with the right name in the wrong place. */
export function pathsLike(state: Json, wanted: string): string[] {
  const found: { path: string; value: Json }[] = [{ path: '', value: state }];
  for (const { path, value } of found) {
    const inside = typeof value === 'object' && value !== null ? Object.entries(value) : [];
    for (const [key, item] of inside.slice(0, Math.max(0, MOST_PATHS_WEIGHED - found.length))) {
      const label = (isRecord(item) ? (identityOf(item) ?? nameOf(item)) : undefined) ?? key;
      found.push({ path: Array.isArray(value) ? `${path}[${label}]` : `${path}${path && '.'}${key}`, value: item });
    }
  }
  const gap = (one = '', other = ''): number =>
    distance(one.toLowerCase(), other.toLowerCase()) / Math.max(1, one.length, other.length);
  const name = splitPath(wanted).at(-1);
  return found
    .slice(1)
    .map(({ path }) => ({ path, gap: gap(path, wanted) + gap(splitPath(path).at(-1), name) }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, MOST_PATHS_NAMED)
    .map(({ path }) => path);
}

function childNamed(parent: Json | undefined, name: string): Json | undefined {
  if (typeof parent !== 'object' || parent === null) return undefined;
  if (isRecord(parent) && Object.hasOwn(parent, name)) return parent[name];
  if (Array.isArray(parent) && name === 'length') return parent.length;
  const wanted = name.toLowerCase();
  const isIt = (label: unknown): boolean => label !== undefined && String(label).toLowerCase() === wanted;
  const found = Object.values(parent).find((item) =>
    isRecord(item)
      ? [identityOf(item), nameOf(item), `${nameOf(item)}#${identityOf(item)}`].some(isIt)
      : Array.isArray(parent) && item === name,
  );
  return found ?? (Array.isArray(parent) && /^\d+$/.test(name) ? parent[Number(name)] : undefined);
}
