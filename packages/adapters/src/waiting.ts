import type { Connect, Observation } from '@gametask/core/base';
import { askUser, isTaskError, now, sleep, TaskError } from '@gametask/core/base';
import { forward } from './forward.ts';

export interface WaitingOptions<State> {
  /** How many milliseconds the action `{ kind: 'wait' }` lasts. Without it, there is no such action. */
  wait?: number;
  /** After each action the game is observed until this holds. `previous` is the state one look earlier. */
  settled?(state: State, previous: State): boolean;
  /** Milliseconds between two looks. 25 by default. */
  interval?: number;
  /** After this many milliseconds, play goes on with the game as it is. 2,000 by default. */
  settleTimeout?: number;
}

/** For a game whose effects arrive late. It needs the game's `observe`. */
export function withWaiting<State>(connect: Connect<State>, options: WaitingOptions<State>): Connect<State> {
  const { wait, settled, interval = 25, settleTimeout = 2000 } = options;
  return async (context) => {
    const game = await connect(context);

    async function lookAfter(ms: number): Promise<Observation<State>> {
      await sleep(ms, { signal: context.signal }).catch(() => {
        throw new TaskError('aborted', 'stopped while waiting for the game');
      });
      try {
        if (game.observe) return await game.observe();
      } catch (error) {
        if (!isTaskError(error, 'unsupported')) throw error;
      }
      throw new TaskError('settings', 'withWaiting needs a game that has observe');
    }

    async function settle(first: Observation<State>): Promise<Observation<State>> {
      let seen = first;
      for (const deadline = now() + settleTimeout; settled && !seen?.over && now() < deadline; ) {
        // A game in this process may hand out the same object each time.
        const previous = JSON.parse(JSON.stringify(seen?.state ?? null));
        seen = merge(seen, await lookAfter(interval));
        if (askUser('withWaiting: settled', () => settled(seen.state, previous))) break;
      }
      return offered(seen);
    }

    const offered = (seen: Observation<State>): Observation<State> => (wait === undefined ? seen : offerWait(seen));

    return forward(() => game, {
      reset: async (resetOptions) => settle(await game.reset(resetOptions)),
      act: async (action) =>
        settle(await (action.kind === 'wait' && wait !== undefined ? lookAfter(wait) : game.act(action))),
      ...(game.observe && { observe: async () => offered(await lookAfter(0)) }),
      ...(game.reload && { reload: async () => settle((await game.reload?.()) as Observation<State>) }),
      ...(game.load && { load: async (saved) => settle((await game.load?.(saved)) as Observation<State>) }),
    });
  };
}

export function offerWait<State>(seen: Observation<State>): Observation<State> {
  if (!Array.isArray(seen?.actions) || seen.over) return seen;
  return { ...seen, actions: [...seen.actions.filter(({ kind }) => kind !== 'wait'), { kind: 'wait' }] };
}

/** The later state, with all that the player was told and the game logged on the way. */
export function merge<State>(earlier: Observation<State>, later: Observation<State>): Observation<State> {
  const told = later?.text && !earlier?.text?.endsWith(later.text) ? [earlier?.text, later.text] : [earlier?.text];
  const text = told.filter(Boolean).join('\n');
  const errors = [...(earlier?.errors ?? []), ...(later?.errors ?? [])];
  return { ...later, rejected: earlier?.rejected, ...(text && { text }), ...(errors.length > 0 && { errors }) };
}
