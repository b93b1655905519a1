import type { Json } from '../contract/game.ts';
import type { Change } from '../lib/snapshot.ts';
import { startOf } from '../lib/text.ts';

const VALUE_LENGTH = 60;
const MOST_CHANGES = 4;

export function shown(value: Json | undefined): string {
  if (value === undefined) return 'nothing';
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > VALUE_LENGTH ? `${startOf(text, VALUE_LENGTH)}...` : text;
}

/** `player.gold 10 -> 5, quest.status "active" -> "complete"`. */
export function changesText(changes: readonly Pick<Change, 'path' | 'before' | 'after'>[]): string {
  const told = changes
    .slice(0, MOST_CHANGES)
    .map(({ path, before, after }) => `${path} ${shown(before)} -> ${shown(after)}`);
  if (changes.length > MOST_CHANGES) told.push(`and ${changes.length - MOST_CHANGES} more`);
  return told.join(', ') || 'no change';
}
