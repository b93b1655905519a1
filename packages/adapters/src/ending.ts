import { isDeepStrictEqual } from 'node:util';
import type {
  Action,
  Awaitable,
  Connect,
  Game,
  GameContext,
  Json,
  Observation,
  ResetOptions,
} from '@gametask/core/base';
import { isRecord, sleep, TaskError, TIMED_OUT, withDeadline } from '@gametask/core/base';
import { departureOf } from './crash.ts';
import { withErrors } from './wire/game.ts';

/** The protocol's names for an action that may end the program without an answer. */
const QUIT = /(?<![a-z])(?:quit|exit)(?![a-z])|^quit/i;
/** Marks a save of a game whose program has ended, which could not make one. */
const ENDED = 'gametask:ended';
const EXIT_WAIT_MS = 300;
const REPLAY_MS = 60_000;

type Call<State> = (game: Required<Game<State>>) => Awaitable<Observation<State>>;

/** Takes a program's clean exit at the end of its game for that end, and starts it again for the next game. */
export function ending<State>(connect: Connect<State>, { launched }: { launched: boolean }): Connect<State> {
  return async (context) => {
    const program = new Program(connect, context, launched);
    const { observe, save, load, screenshot } = await program.start();
    return {
      reset: (options) => program.reset(options),
      act: (action) => program.act(action),
      observe: observe && (() => program.observe()),
      save: save && (() => program.save()),
      load: load && ((saved) => program.load(saved)),
      screenshot: screenshot && (() => program.game.screenshot()),
      lateErrors: () => program.lateErrors(),
      explainHang: () => program.game.explainHang(),
      close: () => program.close(),
    };
  };
}

function namesQuit(action: Action | undefined): boolean {
  return Object.values(action ?? {}).some((value) => typeof value === 'string' && QUIT.test(value));
}

/** One game's program, across the processes that play it. */
class Program<State> {
  game!: Required<Game<State>>;
  readonly #connect: Connect<State>;
  readonly #context: GameContext;
  readonly #launched: boolean;
  /** Whether the program exits after an action. One is new until play has gone on from it, or the program has left. */
  readonly #exitsAfter = new Map<string, boolean>();
  #options: ResetOptions = { seed: 0 };
  /** The calls that bring a new process to where this game is. */
  #journal: Call<State>[] = [];
  #seen: Observation<State> | undefined;
  #move: { action: Action; key: string; isNew: boolean } | undefined;
  /** The game in play is over, whether or not its process has left. */
  #finished = false;
  /** `leaving`: an earlier game may have ended this process, whose exit is still to come. */
  #process: 'running' | 'leaving' | 'gone' = 'running';
  #exitsAtEnd = false;
  #closed = false;

  constructor(connect: Connect<State>, context: GameContext, launched: boolean) {
    this.#connect = connect;
    this.#context = context;
    this.#launched = launched;
  }

  async start(): Promise<Game<State>> {
    this.game = (await this.#connect(this.#context)) as Required<Game<State>>;
    this.#process = 'running';
    if (!this.#closed) return this.game;
    await this.game.close();
    throw new TaskError('aborted', 'the connection to the game was closed');
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.game.close();
  }

  reset(options: ResetOptions): Promise<Observation<State>> {
    this.#options = options;
    return this.#begin([], (game) => game.reset(options));
  }

  async load(saved: Json): Promise<Observation<State>> {
    if (isRecord(saved) && ENDED in saved) return this.#finish([], saved[ENDED] as State);
    const options = this.#options;
    return this.#begin([(game) => game.reset(options)], (game) => game.load(saved));
  }

  act(action: Action): Promise<Observation<State>> {
    return this.#attempt(
      () => this.#play(action),
      (errors) => this.#finish(errors),
      action,
    );
  }

  observe(): Promise<Observation<State>> {
    const look = async (): Promise<Observation<State>> => (this.#seen = await this.game.observe());
    return this.#attempt(look, (errors) => this.#finish(errors));
  }

  save(): Promise<Json> {
    return this.#attempt(
      () => this.game.save(),
      () => ({ [ENDED]: this.#seen?.state as Json }),
    );
  }

  lateErrors(): Promise<string[]> {
    return this.#attempt(
      () => this.game.lateErrors(),
      (errors) => errors,
    );
  }

  get #atEnd(): boolean {
    if (this.#seen?.over === true || this.#seen?.actions?.length === 0) return true;
    return this.#move !== undefined && (namesQuit(this.#move.action) || this.#exitsAfter.get(this.#move.key) === true);
  }

  async #begin(earlier: Call<State>[], call: Call<State>): Promise<Observation<State>> {
    if (this.#process !== 'gone' && (this.#atEnd || this.#move?.isNew)) {
      this.#process = this.#atEnd && this.#exitsAtEnd ? 'gone' : 'leaving';
    }
    this.#journal = [...earlier, call];
    this.#finished = false;
    this.#move = undefined;
    try {
      if (this.#process !== 'gone') this.#seen = await call(this.game);
    } catch (error) {
      if (this.#process === 'running') throw error;
      this.#depart(error);
    }
    if (this.#process === 'gone') this.#seen = await this.#replay();
    return this.#seen as Observation<State>;
  }

  async #play(action: Action): Promise<Observation<State>> {
    const seen = await this.game.act(action);
    const key = JSON.stringify(action);
    if (this.#move?.isNew) this.#exitsAfter.set(this.#move.key, false);
    const isNew = this.#launched && !this.#exitsAfter.has(key);
    this.#journal.push((game) => game.act(action));
    this.#seen = seen;
    this.#move = { action, key, isNew };
    return seen;
  }

  async #attempt<T>(call: () => Awaitable<T>, atExit: (errors: string[]) => T, action?: Action): Promise<T> {
    if (this.#finished) return atExit([]);
    try {
      return await call();
    } catch (error) {
      const wasLeaving = this.#process === 'leaving';
      const errors = this.#depart(error);
      if (!this.#atEnd && !namesQuit(action)) {
        // A new process shows whose exit it was: the last action's, an earlier game's, or this call's.
        if (!wasLeaving && !this.#move?.isNew) throw error;
        const again = await this.#offTheClock(() => this.#replay(), error);
        if (!(await this.#exitsAfterMove())) {
          if (!wasLeaving) throw error;
          if (isDeepStrictEqual(again?.state, this.#seen?.state)) return this.#attempt(call, atExit, action);
        }
      }
      this.#finish([]);
      return atExit(errors);
    }
  }

  /** A program that exits once it has answered an action for the first time was told to quit, in whatever words. */
  async #exitsAfterMove(): Promise<boolean> {
    const move = this.#move;
    if (!move?.isNew) return false;
    move.isNew = false;
    await this.#offTheClock(() => sleep(EXIT_WAIT_MS));
    try {
      await this.game.lateErrors();
      return false;
    } catch (error) {
      this.#depart(error);
      this.#exitsAfter.set(move.key, true);
      return true;
    }
  }

  /** Our own detour is no slowness of the game's. If it does not end, `failure` stands. */
  async #offTheClock<T>(work: () => Promise<T>, failure?: unknown): Promise<T> {
    const { pause = (wait) => wait(), signal } = this.#context;
    const value = await pause(async () => withDeadline(work(), REPLAY_MS, signal));
    if (value === TIMED_OUT) throw failure;
    return value;
  }

  async #replay(): Promise<Observation<State> | undefined> {
    await this.game.close();
    await this.start();
    let seen: Observation<State> | undefined;
    for (const call of this.#journal) seen = await call(this.game);
    return seen;
  }

  /** Returns what the program logged as it left. Any other loss is thrown again. */
  #depart(error: unknown): string[] {
    const errors = departureOf(error);
    if (!errors) throw error;
    this.#process = 'gone';
    this.#exitsAtEnd = true;
    return errors;
  }

  #finish(errors: string[], state = this.#seen?.state as State): Observation<State> {
    this.#finished = true;
    this.#seen = { state, actions: [], over: true };
    return withErrors(this.#seen, errors);
  }
}
