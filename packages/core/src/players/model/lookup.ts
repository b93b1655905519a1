import type { Json } from '../../contract/game.ts';
import { identityOf, isRecord, splitPath } from '../../lib/paths.ts';
import { nameOf } from '../../perception/meaning.ts';

/** The value at a path such as `npcs[Bandit].hp`, where a thing may go by its key, id, name or index. */
export function valueNamed(state: unknown, path: string): Json | undefined {
  return splitPath(path).reduce(childNamed, state as Json | undefined);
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
