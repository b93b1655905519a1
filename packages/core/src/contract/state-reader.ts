import type { Change } from '../lib/snapshot.ts';
import type { Action } from './game.ts';
import type { Step } from './step.ts';

/** Something that the player must not run out of. For hunger and the like, `value` is the room that is left. */
export interface Vital {
  path: string;
  value: number;
  max: number;
}

/** Where the player is, and how it fares. */
export interface Body {
  /** The top-level key of the object that is the player, if there is one. */
  owner: string | undefined;
  place: string | undefined;
  position: number[] | undefined;
  /** What is in hand, where that decides what a click does. */
  tool: string | undefined;
  vitals: Vital[];
  /** The paths that all of the above was read from. */
  paths: string[];
}

/** What an oracle may ask about a state. The answers sharpen as play goes on. A field is a path such as `npcs[].hp`. */
export interface StateReader<State> {
  /** Whether a field moves by itself, as a clock does. */
  isNoise(field: string): boolean;
  /** Whether a field changes whatever is done, so that no one action is to blame for it. */
  isAmbient(field: string): boolean;
  /** Whether a field shows the player's surroundings, and so changes as they walk. */
  isScenery(field: string): boolean;
  /** A step's changes, without the noise. */
  meaningful(step: Step<State>): Change[];
  /** Equal for states that differ only in noise and generated ids. */
  key(step: Step<State>): number;
  body(step: Step<State>): Body;
  vitals(step: Step<State>): Vital[];
  /** The action with each id replaced by the name or type of what it points to. */
  meaning(action: Action, at: Step<State>): Action;
  /** The same in words. */
  label(action: Action, at: Step<State>): string;
}
