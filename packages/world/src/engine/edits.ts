import type { Json } from '@gametask/core/base';
import { canonical, isRecord, valueAt } from '@gametask/core/base';

export const OPS = ['set', 'add', 'remove', 'push', 'pull'] as const;

/** `add` adds to a number; `push` and `pull` put a value in a list and take one out. A path starts `type.id`. */
export interface Edit {
  op: (typeof OPS)[number];
  path: string;
  value?: Json;
}

export const MAX_DEPTH = 32;

export class BadEdit extends Error {}

export const isName = (key: string): boolean => /^[\p{L}\p{M}\p{N}_-]{1,100}$/u.test(key) && key !== '__proto__';

/** What an edit leaves at its path. */
export function edited({ op, value }: Edit, before: Json | undefined): Json | undefined {
  if (op === 'remove') {
    if (before === undefined) throw new BadEdit('there is nothing to remove');
    return undefined;
  }
  const given = frozenCopy(value);
  if (op === 'set') return given;
  if (op === 'add') {
    if (typeof before !== 'number' || typeof given !== 'number') throw new BadEdit('add needs two numbers');
    return frozenCopy(before + given);
  }
  if (!Array.isArray(before)) throw new BadEdit(`${op} needs a list`);
  if (op === 'push') return frozenCopy([...before, given]);
  const at = before.findIndex((item) => canonical(item) === canonical(given));
  if (at < 0) throw new BadEdit('the list does not hold that value');
  return frozenCopy(before.toSpliced(at, 1));
}

/** A copy of `holder` with `value` at `keys`, sharing all else. */
export function withValue(
  holder: Json | undefined,
  keys: readonly string[],
  value: Json | undefined,
): Json | undefined {
  const [key, ...rest] = keys;
  if (key === undefined) return value;
  if (!isRecord(holder) && !Array.isArray(holder)) throw new BadEdit(`nothing there can hold "${key}"`);
  const child = withValue(valueAt(holder, [key]), rest, value);
  if (Array.isArray(holder)) {
    if (key === 'length' || !Object.hasOwn(holder, key)) throw new BadEdit(`the list has no item ${key}`);
    if (child === undefined) throw new BadEdit('pull takes an item from a list');
    return Object.freeze(holder.with(Number(key), child)) as Json;
  }
  const { [key]: _, ...others } = holder;
  return Object.freeze(child === undefined ? others : { ...holder, [key]: child });
}

/** Refuses what JSON would not give back unchanged, since the stored state must be the one that was checked. */
export function frozenCopy(value: unknown, depth = 0): Json {
  if (depth > MAX_DEPTH) throw new BadEdit(`the value is nested deeper than ${MAX_DEPTH} levels`);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (Number.isFinite(value)) return (value as number) + 0;
  if (Array.isArray(value)) return Object.freeze(Array.from(value, (item) => frozenCopy(item, depth + 1))) as Json;
  if (!isRecord(value) || ![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    throw new BadEdit(value === undefined ? 'the value is missing' : 'the value is not JSON');
  }
  if (Object.hasOwn(value, '__proto__')) throw new BadEdit('a key may not be __proto__');
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.freeze(Object.fromEntries(entries.map(([key, item]) => [key, frozenCopy(item, depth + 1)])));
}
