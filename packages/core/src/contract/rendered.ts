import { isRecord } from '../lib/paths.ts';

/** What the player is given beyond the state, where an adapter can tell. */
export interface Rendered {
  /** Files that have failed to load since the reset. */
  missing: MissingFile[];
  numbers: ShownNumbers[];
  /** What the game keeps alive and draws, by names that complete "12 ...". `DRAWS` is one of them. */
  counts: Record<string, number>;
  /** The keys of the state that are themselves read off the screen. */
  echoes?: string[];
  /** How many random numbers the game has drawn. */
  rolls?: number;
  /** The game has no timer or frame to run, so what it shows now is final. */
  still: boolean;
}

export interface MissingFile {
  address: string;
  /** Such as `answered 404`. */
  reason: string;
  /** The game seems only to have asked whether it is there. */
  optional?: boolean;
}

/** One text on the screen that has numbers in it. */
export interface ShownNumbers {
  /** Where it stands. The same from step to step. */
  place: string;
  text: string;
  values: number[];
  /** What the markup calls it. */
  names?: string;
}

/** A game may have a field of its own by this name. */
export function isRendered(value: unknown): value is Rendered {
  return isRecord(value) && Array.isArray(value.missing) && Array.isArray(value.numbers) && isRecord(value.counts);
}

export const DRAWS = 'drawing calls a frame';
