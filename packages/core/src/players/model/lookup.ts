import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { identityOf, isRecord, splitPath } from '../../lib/paths.ts';
import { names } from '../../perception/english/names.ts';
import { tokensIn } from '../../perception/english/words.ts';
import type { Part } from '../../perception/facts.ts';
import { nameOf } from '../../perception/meaning.ts';
import type { Perception } from '../../perception/perception.ts';

/** The value at a path such as `npcs[Bandit].hp`, where a thing may go by its key, id, name or index. */
export function valueNamed(state: unknown, path: string): Json | undefined {
  return splitPath(path).reduce(childNamed, state as Json | undefined);
}

export function childNamed(parent: Json | undefined, name: string): Json | undefined {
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

/**
 * The state's own path for one that a model wrote, which may leave parts out: `kills` for `quests.cull.kills`.
 * Undefined if none of these steps has it, or if the profile hides it.
 */
export function resolvePath<State>(
  perception: Perception<State>,
  written: string,
  steps: readonly Step<State>[],
): string | undefined {
  const exact = [written, written.replace(/^(?:state|game)\./, '')].find((path) =>
    steps.some(({ state }) => valueNamed(state, path) !== undefined),
  );
  if (exact !== undefined) return perception.hidden(exact) ? undefined : exact;
  const words = tokensIn(written);
  const fits = (path: string): boolean => {
    if (!path.toLowerCase().includes(words.at(-1) ?? '\n')) return false;
    const own = tokensIn(path);
    return own.at(-1) === words.at(-1) && words.every((word) => own.includes(word));
  };
  // Level by level, so that `hp` is the player's before it is a foe's.
  let level: Part[] = steps.map(({ state }) => ({ key: '', value: state as Json, path: '', field: '' }));
  while (level.length > 0) {
    level = level.flatMap((part) => perception.literal.parts(part));
    const [found] = level
      .filter(({ path }) => fits(path))
      .sort((a, b) => isOwn(b) - isOwn(a) || a.path.length - b.path.length);
    if (found) return found.path;
  }
  return undefined;
}

const isOwn = ({ path }: Part): number => Number(names('self', path));
