import { isDeepStrictEqual } from 'node:util';
import type { Awaitable, Connect, Game, Observation } from '@gametask/core/base';
import { isTaskError } from '@gametask/core/base';
import { ending } from '../ending.ts';
import { forward } from '../forward.ts';
import { closeOnAbort } from '../wire/game.ts';
import { addressOf, type ServerOptions } from './server.ts';
import { clash, Turn } from './turn.ts';

/** What all the network adapters do around their transport. */
export function served<State>(options: ServerOptions, connect: Connect<State>): Connect<State> {
  return (context) => {
    const launched = Boolean(options.start);
    const restartable = ending(connect, { launched });
    // An address with {port} is this connection's alone, and a wrong one is named when it is opened.
    const address = addressOf(options.url);
    return (address ? takingTurns(restartable, address, launched) : restartable)(context);
  };
}

/**
 * A server may have one game for all its clients, so a test has it from one reset to the next. One that starts the
 * server on a fixed port has it throughout.
 */
function takingTurns<State>(connect: Connect<State>, address: string, launched: boolean): Connect<State> {
  return async (context) => {
    const turn = Turn.of(context, address);
    let playing = false;
    let losses = 0;
    let state: State | undefined;

    async function join(): Promise<void> {
      if (!playing) turn.players++;
      playing = true;
      await turn.take(context);
      losses = turn.losses;
    }

    function leave(): void {
      if (playing && --turn.players === 0) turn.release();
      playing = false;
    }

    let game: Game<State>;
    try {
      if (launched) await join();
      game = await turn.use(() => connect(context));
    } catch (error) {
      leave();
      throw error;
    }

    /** Only its state can show that the server keeps a game for each client. */
    async function isUntouched(): Promise<boolean> {
      try {
        return isDeepStrictEqual((await turn.use(() => game.observe?.()))?.state, state);
      } catch (error) {
        if (isTaskError(error, 'unsupported')) return false;
        throw error;
      }
    }

    async function resume<T>(call: () => Awaitable<T>): Promise<T> {
      if (losses !== turn.losses && !launched) {
        await join();
        if (!(await isUntouched())) throw clash(`another reset the game at ${address} while this one stood still`);
      }
      return turn.use(call);
    }

    function noted(seen: Observation<State>): Observation<State> {
      state = seen?.state;
      return seen;
    }

    const { observe, save, load, reload, lateErrors } = game;
    return forward(() => game, {
      async reset(options) {
        if (!launched) {
          leave();
          await join();
        }
        return noted(await turn.use(() => game.reset(options)));
      },
      act: (action) => resume(() => game.act(action)).then(noted),
      observe: observe && (() => resume(observe).then(noted)),
      save: save && (() => resume(save)),
      load: load && ((saved) => resume(() => load(saved)).then(noted)),
      reload: reload && (() => resume(reload).then(noted)),
      // After a lost turn, they may be another test's.
      lateErrors: lateErrors && (() => (losses === turn.losses || launched ? turn.use(lateErrors) : [])),
      close: closeOnAbort(context.signal, () => Promise.resolve(game.close?.()).finally(leave)),
    });
  };
}
