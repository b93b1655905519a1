import type { Connect, Game, Observation } from '@gametask/core/base';
import { isTaskError, TaskError } from '@gametask/core/base';
import { merge, offerWait } from '../waiting.ts';
import type { VirtualClock } from './clock.ts';
import type { Origin } from './inside.ts';

export interface ClockOptions {
  /** How many milliseconds pass after each action. 100 by default. */
  step?: number;
  /** Adds the action `{ kind: 'wait' }`, which lets this many pass. */
  wait?: number;
  /** The date at which each game begins. */
  start?: Date;
}

export interface DeterministicOptions {
  /** Gives a Node game a virtual clock, and seeds its `Math.random`. */
  deterministic?: boolean | ClockOptions;
}

const START = Date.UTC(2025, 0, 1, 12);

export function clockSettings({ deterministic }: DeterministicOptions): { step: number; wait?: number; now: number } {
  const given = typeof deterministic === 'object' ? deterministic : {};
  const { step = 100, wait, start = new Date(START), ...unknown } = given;
  for (const key in unknown)
    throw new TaskError('settings', `deterministic: unknown key "${key}"; the keys are step, wait, start`);
  if (![step, wait ?? 0].every((ms) => Number.isFinite(ms) && ms >= 0))
    throw new TaskError('settings', 'deterministic: step and wait must be milliseconds, from 0');
  if (!(start instanceof Date) || Number.isNaN(start.getTime()))
    throw new TaskError('settings', 'deterministic: start must be a Date');
  return { step, wait, now: start.getTime() };
}

/**
 * Starts the game anew for each reset, since its modules may set timers and roll dice as they load. It has no `save`,
 * which could hold neither.
 */
export function deterministic<State>(
  options: DeterministicOptions,
  connectAt: (origin?: Origin) => Connect<State>,
): Connect<State> {
  if (!options?.deterministic) return connectAt();
  return (context) => {
    const { now } = clockSettings(options);
    let game: Required<Game<State>> | undefined;
    let closed = false;
    return {
      async reset(resetOptions) {
        await game?.close();
        game = (await connectAt({ seed: resetOptions.seed, now })(context)) as Required<Game<State>>;
        if (closed) await game.close();
        return game.reset(resetOptions);
      },
      act: (action) => (game as Game<State>).act(action),
      observe: () => (game as Required<Game<State>>).observe(),
      screenshot: () => (game as Required<Game<State>>).screenshot(),
      lateErrors: () => game?.lateErrors() ?? [],
      explainHang: () => game?.explainHang(),
      close() {
        closed = true;
        return game?.close();
      },
    };
  };
}

/** Lets time pass after each action, and shows what it did if the game has `observe`. */
export function withClock<State>(game: Game<State>, clock: VirtualClock, options: DeterministicOptions): Game<State> {
  const { step, wait } = clockSettings(options);
  const { observe } = game as Required<Game<State>>;

  async function pass(ms: number): Promise<Observation<State> | undefined> {
    await clock.move(ms);
    try {
      return await observe();
    } catch (error) {
      if (!isTaskError(error, 'unsupported')) throw error;
      return undefined;
    }
  }

  async function act(action: Parameters<Game<State>['act']>[0]): Promise<Observation<State>> {
    if (action.kind === 'wait' && wait !== undefined) {
      const seen = await pass(wait);
      if (!seen) throw new TaskError('settings', 'deterministic: wait needs a game that has observe');
      return seen;
    }
    const seen = await game.act(action);
    const later = seen?.over || step === 0 ? undefined : await pass(step);
    return later ? merge(seen, later) : seen;
  }

  const offered = (seen: Observation<State>): Observation<State> => (wait === undefined ? seen : offerWait(seen));
  return {
    ...game,
    reset: async (resetOptions) => offered(await game.reset(resetOptions)),
    act: async (action) => offered(await act(action)),
    observe: async () => offered(await observe()),
  };
}
