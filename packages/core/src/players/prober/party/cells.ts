import type { Json } from '../../../contract/game.ts';
import { canonical } from '../../../lib/hash.ts';
import { identityOf, isRecord, type JsonRecord } from '../../../lib/paths.ts';

/**
 * A cell is a value that two views can be compared on: a plain one, or a list whose items have no names. Its keys are
 * property names, `[id]` for an item of any other list, and `length`, which is all that others see of a hidden hand.
 */
export type Cell = readonly string[];

const MOST_CELLS = 200;

function childrenOf(value: Json | undefined): JsonRecord | undefined {
  if (isRecord(value)) return value;
  if (!Array.isArray(value)) return undefined;
  const ids = value.map(identityOf);
  if (ids.includes(undefined) || new Set(ids).size < ids.length) return undefined;
  return Object.fromEntries(value.map((item, index) => [`[${ids[index]}]`, item]));
}

/** Null, nothing and an empty list are the same, and so are lists in another order. */
function plainText(value: Json | undefined): string {
  if (value == null || childrenOf(value)) return '';
  return Array.isArray(value) ? `[${value.map(canonical).sort()}]` : JSON.stringify(value);
}

export function cellText(view: Json | undefined, cell: Cell): string {
  let value = view;
  for (const key of cell) {
    if (Array.isArray(value))
      value = key === 'length' ? value.length : value.find((item) => `[${identityOf(item)}]` === key);
    else value = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return plainText(value);
}

export function cellsChanged(
  before: Json | undefined,
  after: Json | undefined,
  at: Cell = [],
  found: Cell[] = [],
): Cell[] {
  if (before === after || found.length >= MOST_CELLS) return found;
  if (plainText(before) !== plainText(after)) found.push(at);
  if (Array.isArray(before) && Array.isArray(after) && before.length !== after.length) found.push([...at, 'length']);
  const [old = {}, now = {}] = [childrenOf(before), childrenOf(after)];
  for (const key of new Set([...Object.keys(old), ...Object.keys(now)]))
    cellsChanged(old[key], now[key], [...at, key], found);
  return found;
}

export function cellPath(seat: string, cell: Cell): string {
  return seat + cell.map((key) => (key.startsWith('[') ? key : `.${key}`)).join('');
}
