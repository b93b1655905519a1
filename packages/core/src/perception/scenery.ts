import type { Change } from '../lib/snapshot.ts';

interface FieldOnMoves {
  moves: number;
  lastMove: number;
  rose: boolean;
  fell: boolean;
  /** The texts that it has given up, each with its path. */
  left: Set<string>;
}

const MAX_SCENERY_FIELDS = 5000;
const MAX_TEXTS = 64;
const ENOUGH_MOVES = 3;

/** Finds the fields that show the player's surroundings: as the player walks about, they change back and forth. */
export class Scenery {
  private readonly fields = new Map<string, FieldOnMoves>();
  private moves = 0;

  /** Whether a field, or the list item or object that it lies in, is part of the surroundings. */
  covers(field: string): boolean {
    const seen = this.fields.get(field);
    if (
      seen &&
      ((seen.rose && seen.fell) || (seen.left.size > 0 && seen.moves >= Math.max(ENOUGH_MOVES, this.moves / 2)))
    )
      return true;
    const item = field.lastIndexOf('[].');
    return item >= 0 && this.covers(field.slice(0, item + 2));
  }

  /** Takes the changes of a step on which the player moved. */
  learn(changes: readonly Change[]): void {
    this.moves++;
    for (const { field, path, before, after } of changes) {
      const seen = this.fields.get(field) ?? { moves: 0, lastMove: 0, rose: false, fell: false, left: new Set() };
      if (this.fields.size < MAX_SCENERY_FIELDS) this.fields.set(field, seen);
      if (seen.lastMove !== this.moves) seen.moves++;
      seen.lastMove = this.moves;
      if (typeof before === 'string' && typeof after === 'string') {
        if (field.endsWith('[]') || seen.left.has(`${path}=${after}`)) seen.rose = seen.fell = true;
        if (seen.left.size < MAX_TEXTS) seen.left.add(`${path}=${before}`);
      } else if (typeof before === 'number' && typeof after === 'number' ? after > before : !before) seen.rose = true;
      else seen.fell = true;
    }
  }
}
