import { append } from './groups.ts';
import type { Json } from './json.ts';
import { identityOf, type Key } from './paths.ts';

/** For each item of a new list, the index of the same item in the old one, or -1 if it is new. */
export type Partners = number[];

/** How many items in a row may come, go or change before the lists count as unrelated. */
const WIDEST_GAP = 16;
/** A board or a short row keeps its length while its values move about, and there the position is what matters. */
const FEWEST_SHIFTED = 9;

export function itemKey(item: unknown): Key | undefined {
  return typeof item === 'string' ? item : identityOf(item);
}

/** Pairs items by id, name or text. Undefined unless every item has one. */
export function pairByName(list: readonly unknown[], old: readonly Json[]): Partners | undefined {
  const places = new Map<Key, number[]>();
  for (let index = old.length - 1; index >= 0; index--) {
    const name = itemKey(old[index]);
    if (name === undefined) return undefined;
    append(places, name, index);
  }
  const partners: Partners = [];
  for (const item of list) {
    const name = itemKey(item);
    if (name === undefined) return undefined;
    partners.push(places.get(name)?.pop() ?? -1);
  }
  return partners;
}

/**
 * Pairs items by what they hold, for a list that has shifted, such as a hand of cards or a log with its newest line
 * first. Undefined where pairing by position explains the difference about as well.
 */
export function pairByContent(
  length: number,
  oldLength: number,
  equal: (index: number, oldIndex: number) => boolean,
): Partners | undefined {
  let byPosition = Math.abs(length - oldLength);
  for (let index = 0; index < Math.min(length, oldLength); index++) if (!equal(index, index)) byPosition++;
  if (length === oldLength && byPosition < FEWEST_SHIFTED) return undefined;
  const mostEdits = length === oldLength ? byPosition / 3 : byPosition - 1;

  /** The nearest place where the lists agree again, or where both end. */
  const gapAt = (index: number, oldIndex: number): [added: number, removed: number] => {
    const [left, oldLeft] = [length - index, oldLength - oldIndex];
    for (let width = 1; width <= WIDEST_GAP * 2 && width < left + oldLeft; width++) {
      for (let added = Math.max(0, width - oldLeft + 1); added <= Math.min(width, left - 1); added++)
        if (equal(index + added, oldIndex + width - added)) return [added, width - added];
    }
    // A long run that came or went at one place.
    const grown = left - oldLeft;
    const [added, removed] = [Math.max(0, grown), Math.max(0, -grown)];
    return left > 0 && oldLeft > 0 && grown !== 0 && equal(index + added, oldIndex + removed)
      ? [added, removed]
      : [left, oldLeft];
  };

  const partners: Partners = [];
  let edits = 0;
  for (let oldIndex = 0; partners.length < length || oldIndex < oldLength; ) {
    if (partners.length < length && oldIndex < oldLength && equal(partners.length, oldIndex)) {
      partners.push(oldIndex++);
      continue;
    }
    const [added, removed] = gapAt(partners.length, oldIndex);
    edits += Math.max(added, removed);
    if (edits > mostEdits) return undefined;
    // Items that stand where others stood are those others, changed.
    for (let offset = 0; offset < added; offset++) partners.push(offset < removed ? oldIndex + offset : -1);
    oldIndex += removed;
  }
  return partners;
}
