import type { GameDefinition } from 'gametask';
import type { browser } from 'gametask/adapters';

/** Replaces the first `from` in a file of the game. With no `from`, it deletes the file. */
export type Edit = [file: string, from?: string, to?: string];

/** The default export of a module that `SCREEN_GAMES` names. The game itself needs no change. */
export interface ScreenGame {
  /** The healthy build, which is copied before it is edited. */
  folder: string | URL;
  options: Parameters<typeof browser>[0];
  definition?: Partial<GameDefinition<unknown>>;
  /** The baseline's `budget.actions`, of which a hunt gets a quarter. The default is 300. */
  actions?: number;
  /** By name, edits that change what is seen and leave the state alone. */
  bugs: Record<string, Edit[]>;
  /** By name, edits that nobody should be told of. */
  harmless?: Record<string, Edit[]>;
}
