import { fileURLToPath } from 'node:url';
import type { Action, ActionPattern, Connect, Json } from './game.ts';
import type { Profile } from './profile.ts';
import type { SettingsInput } from './settings/schema.ts';

/** What a template may look at besides the state. */
export interface Scene {
  text: string;
  /** The things that the text has named at this place, which the state may not list. */
  nouns: string[];
}

export type ParamValues<State> = readonly Json[] | ((state: State, scene: Scene) => readonly Json[]);

/** `{ kind: 'take', params: { item: (s) => s.room.items } }` offers one action an item. A string is a bare kind. */
export type ActionTemplate<State> =
  | string
  | {
      kind: string;
      params?: Record<string, ParamValues<State>>;
      /** The feasibility rule: only actions that pass it are offered. */
      when?: (state: State, action: Action) => boolean;
      /** Shown to the model. */
      description?: string;
    };

/** A user's relevance rule: in such a state, lean to these actions or away from them. */
export interface Advice<State> {
  when?: (state: State) => boolean;
  prefer?: ActionPattern<State>;
  avoid?: ActionPattern<State>;
}

export interface GameDefinition<State> extends SettingsInput<State> {
  name: string;
  connect: Connect<State>;
  /** Files or globs that say how the game works, from this file's folder or else the project's. */
  docs?: string[];
  /** What a player can do, for games whose observations list no actions. */
  actions?: ActionTemplate<State>[];
  /** Your own rules about which actions suit a state. */
  advice?: Advice<State>[];
  /** Overrides what is inferred about the state. */
  profile?: Profile<State>;
  /**
   * `exact` (default): one seed gives one game. `fresh`: a new game, but not the same one.
   * `impossible`: `reset` only joins a world that goes on.
   */
  reset?: 'exact' | 'fresh' | 'impossible';
  /** The file that defines the game, which `defineGame` fills in so that a repro can find it again. */
  source?: string;
}

/** A mistake in the definition is reported by the task that uses it, as its `error` verdict. */
// biome-ignore lint/suspicious/noExplicitAny: a game over the wire has no type until its user writes one
export function defineGame<State = any>(definition: GameDefinition<State>): GameDefinition<State> {
  return { source: callerFile(), ...definition };
}

function callerFile(): string | undefined {
  const site: { stack?: string } = {};
  Error.captureStackTrace(site, defineGame);
  const file = site.stack?.split('\n')[1]?.match(/at (?:async )?(?:[^(/]* \()?(.+?):\d+:\d+\)?$/)?.[1];
  return file?.startsWith('file:') ? fileURLToPath(file) : file;
}
