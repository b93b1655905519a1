import type { Awaitable } from '@gametask/core/base';
import type { GameLog } from '../process/log.ts';
import type { Replies } from './replies.ts';

/** The way to a text game: a pseudo-terminal or a socket. */
export interface Line {
  /** What messages call the game. */
  readonly name: string;
  readonly replies: Replies;
  /** Set once the game is gone. `how` completes "the game ...", and an end with no `fault` is the game's own. */
  readonly ended: { how: string; fault?(shown: GameLog): Error } | undefined;
  /** Types a line, if given, and returns the reply. An `action` lets a virtual clock's time pass after it. */
  exchange(line?: string, isAction?: boolean): Promise<string>;
  /** Called when the game is ready to play. */
  ready(): void;
  /** What a server has logged apart from what it shows. */
  errors(): Awaitable<string[]>;
  close(): Promise<unknown>;
}
