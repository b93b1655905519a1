import type { Json } from '../contract/game.ts';
import type { RouteStep } from '../replay/route.ts';
import type { Session } from '../session/session.ts';
import type { Noisy } from './fact-reader.ts';
import type { StepFacts } from './facts.ts';

/** An action, with what is needed to take it again where ids and dice are different. */
export interface PlayMove extends Pick<RouteStep, 'do' | 'means' | 'mayMean' | 'nth' | 'unlisted'> {
  /** After it, it was no longer on offer, as with the blow that ends a fight. */
  last?: boolean;
}

export interface PlayStep {
  move: PlayMove;
  label: string;
  facts: StepFacts;
  /**
   * What came out differently under other seeds: keys of `facts`, and the sorts of key that only those games had.
   * Absent if too few of them got here to tell.
   */
  varies?: Set<string>;
}

/** Where play begins. */
export interface Start {
  setup?: Json;
  seed: number;
}

/** Its first step is the reset. */
export interface StoredPlay extends Start {
  steps: PlayStep[];
}

/** How one step of a play came out in many games. */
export interface Odds {
  play: StoredPlay;
  step: number;
  /** Games played, and those of them that got to the step. */
  games: number;
  reached: number;
  /** A hash of the first few games. While that holds, the dice are the same and the rest need not be played. */
  opening: string;
  /** By key and value, in how many games it came. */
  counts: Record<string, Record<string, number>>;
}

/** The screen after one step of a play. Cells are squares of the picture, listed as in `3-5 9`. */
export interface Picture {
  play: StoredPlay;
  step: number;
  /** The cells that differed between two games with one seed. */
  unsteady: string;
  /** Those that another seed changed. Absent if that game did not get here. */
  byChance?: string;
  /** How many random numbers had been drawn, if the adapter tells. While that holds, the dice are the same. */
  rolls?: number;
  draws?: number;
  /** By place, the texts that have numbers. */
  shows: Record<string, string>;
  /** In base64. */
  webp: string;
}

export interface Baseline extends Noisy {
  /** By verb, the sorts of difference of which chance always makes at least one. */
  dice: Record<string, string[]>;
  odds: Odds[];
  plays: StoredPlay[];
  pictures?: Picture[];
  /** How many more plays the file has, whose setup no task declares any more. */
  lost?: number;
  /** A hash of the routes that were explored from. */
  routes: string;
}

/** A session has one setup, so plays with another need another. Only the latest one's game is open. */
export type SessionFor<State> = (setup: Json | undefined) => Promise<Session<State>>;
