import type { GameLog } from './process/log.ts';

export interface Exit {
  /** With code 0. */
  clean: boolean;
  /** Completes "the game ...". */
  how: string;
}

const departures = new WeakMap<object, string[]>();

/** An error whose stack is the game's own evidence and holds none of our frames. */
export function gameCrash(message: string, stack: string = message): Error {
  const crash = new Error(message);
  crash.stack = stack;
  return crash;
}

export function exitOf(code: number | null, signal?: string | null): Exit {
  return { clean: code === 0 && !signal, how: signal ? `was killed by ${signal}` : `exited with code ${code}` };
}

/** The error that the game logged last usually says why. */
export function deathOf({ how, clean }: Exit, log: GameLog): Error {
  const errors = log.takeErrors();
  const [headline, ...frames] = errors.at(-1)?.split('\n') ?? [];
  const message = `the game ${how}${headline ? `: ${headline}` : ''}`;
  const death = gameCrash(message, frames.length > 0 ? [message, ...frames].join('\n') : message + log.lastLines());
  return clean ? asDeparture(death, errors) : death;
}

/** Marks a loss that is no fault if it comes at the end of a game. `errors` were logged before it. */
export function asDeparture(loss: Error, errors: string[]): Error {
  departures.set(loss, errors);
  return loss;
}

export function departureOf(error: unknown): string[] | undefined {
  return departures.get(error as object);
}
