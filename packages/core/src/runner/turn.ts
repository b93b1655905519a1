import { once } from 'node:events';
import { createServer } from 'node:net';
import { sleep } from '../game/clock.ts';
import type { GameDefinition } from '../game/definition.ts';
import { hashText } from '../game/hash.ts';
import type { Project } from './project.ts';

const RETRY_MS = 25;

/**
 * Waits until no other test on this machine plays in a world that cannot be reset. Returns the way to end the turn.
 * The lock is a local socket's name, which the system frees however its holder dies.
 */
export async function takeTurn<State>(
  game: GameDefinition<State> | undefined,
  { root }: Project,
  signal: AbortSignal | undefined,
): Promise<() => void> {
  if (game?.reset !== 'impossible') return () => {};
  const hash = hashText(`${root}\n${game.name}`);
  while (!signal?.aborted) {
    const lock = createServer((visitor) => visitor.destroy()).unref();
    try {
      await once(lock.listen(address(hash)), 'listening');
      return () => void lock.close();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
      await sleep(RETRY_MS);
    }
  }
  return () => {};
}

function address(hash: number): { path: string } | { host: string; port: number } {
  if (process.platform === 'linux') return { path: `\0gametask-${hash}` };
  if (process.platform === 'win32') return { path: `\\\\.\\pipe\\gametask-${hash}` };
  return { host: '127.0.0.1', port: 20_000 + (hash % 10_000) };
}
