import { percent } from '../table.ts';

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Such as `3/4 (75.0%)`. */
export function shareOf<Item>(items: Item[], counts: (item: Item) => unknown): string {
  const part = items.filter(counts).length;
  return items.length > 0 ? `${part}/${items.length} (${percent(part, items.length)})` : '-';
}

/** In the order in which the keys first appear. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  return [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);
}

/** Whether a route or a repro is at most 1.5 times as long as its author's. */
export const isShort = (length: number, reference: number): boolean => length <= 1.5 * reference;
