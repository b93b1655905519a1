import type { GameDefinition } from '../contract/definition.ts';
import { sleep } from '../lib/clock.ts';
import { tryLock } from '../lib/lock.ts';
import type { Project } from './project.ts';

const RETRY_MS = 25;

/** Waits until no other test on this machine plays in a world that cannot be reset. Returns the way to end the turn. */
export async function takeTurn<State>(
  game: GameDefinition<State> | undefined,
  { root }: Project,
  signal: AbortSignal | undefined,
): Promise<() => void> {
  if (game?.reset !== 'impossible') return () => {};
  while (!signal?.aborted) {
    const release = await tryLock(`${root}\n${game.name}`);
    if (release) return release;
    await sleep(RETRY_MS);
  }
  return () => {};
}
