import type { GameLog } from './process/log.ts';

/** An error whose stack is the game's own evidence and holds none of our frames. */
export function gameCrash(message: string, stack: string = message): Error {
  const crash = new Error(message);
  crash.stack = stack;
  return crash;
}

export function describeExit(code: number | null, signal: string | null | undefined): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}

/** `how` completes "the game ...". The error that it logged last usually says why. */
export function deathOf(how: string, log: GameLog): Error {
  const [headline, ...frames] = log.takeErrors().at(-1)?.split('\n') ?? [];
  const message = `the game ${how}${headline ? `: ${headline}` : ''}`;
  return gameCrash(message, frames.length > 0 ? [message, ...frames].join('\n') : message + log.lastLines());
}
