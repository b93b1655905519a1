import type { Awaitable, Connect, Game, GameContext } from '../contract/game.ts';
import type { Host } from '../contract/host.ts';
import type { Party } from '../contract/party.ts';
import type { Settings } from '../contract/settings/schema.ts';
import type { Fault } from '../contract/step.ts';
import { now } from '../lib/clock.ts';
import { TIMED_OUT, withDeadline } from '../lib/deadline.ts';
import { isStartCrash, isTaskError, messageOf, stackOf, TaskError } from '../lib/errors.ts';
import { Pauses } from '../lib/pauses.ts';
import { ConsoleErrors } from './console-errors.ts';
import type { LineCoverage } from './lines/line-coverage.ts';

export type OptionalMethod = 'observe' | 'save' | 'load' | 'reload' | 'screenshot' | 'lateErrors';

export type GameAnswer<T> = { value: T; fault?: undefined } | { value?: undefined; fault: Fault };

interface ConnectionWatch {
  ended: AbortController;
  signal: AbortSignal | undefined;
  pauses: Pauses;
  logged: ConsoleErrors;
  lines: LineCoverage | undefined;
}

const CLEAN_UP_MS = 5000;

/** One live game. Every call to it has a deadline, and each failure is laid on either the game or the adapter. */
export class Connection<State> {
  readonly party: Party | undefined;
  private readonly unsupported = new Set<OptionalMethod>();
  private readonly game: Game<State>;
  private readonly logsLate: boolean;
  private readonly watch: ConnectionWatch;
  private pausesTaken: number;

  private constructor(game: Game<State>, watch: ConnectionWatch) {
    this.game = watch.logged.around(game);
    this.logsLate = typeof game.lateErrors === 'function';
    this.party = game.party;
    this.watch = watch;
    this.pausesTaken = watch.pauses.ms;
  }

  static async open<State>(
    connect: Connect<State>,
    settings: Settings<State>,
    host: Host,
    lines?: LineCoverage,
  ): Promise<Connection<State>> {
    const ended = new AbortController();
    const watch = { ended, signal: host.signal, pauses: new Pauses(), logged: new ConsoleErrors(), lines };
    const context: GameContext = {
      signal: host.signal ? AbortSignal.any([ended.signal, host.signal]) : ended.signal,
      workerIndex: host.workerIndex ?? 0,
      fixtures: host.fixtures ?? {},
      onWire: host.onWire,
      root: settings.root,
      withheld: settings.model.apiKey ? [settings.model.apiKey] : [],
      // Each player of a scripted test has a host of its own, and they share the test's signal.
      test: 'seat' in host ? host.signal : host,
      unwatched: !('seat' in host),
      inspect: lines && ((inspector) => lines.attach(inspector, ended.signal)),
      pause: (wait) => watch.pauses.during(wait),
    };
    try {
      const game = await starting(
        'connect',
        () => watch.logged.during(() => connect(context)),
        settings.startTimeout,
        watch,
      );
      for (const method of ['reset', 'act'] as const) {
        if (typeof game?.[method] === 'function') continue;
        throw new TaskError('adapter', `connect must return a game with reset and act, but "${method}" is missing`);
      }
      return new Connection(game, watch);
    } catch (error) {
      watch.logged.stop();
      ended.abort();
      throw error;
    }
  }

  /** A game that will not start has proved nothing about itself, so a failure here is an error, unless it is marked. */
  async start<T>(name: string, call: (game: Game<State>) => Awaitable<T>, timeout: number): Promise<GameAnswer<T>> {
    try {
      return { value: await starting(name, () => call(this.game), timeout, this.watch, this.game) };
    } catch (error) {
      if (isTaskError(error) && isStartCrash(error.cause)) return { fault: crashOf(error.cause) };
      throw error;
    }
  }

  get resetCost(): number {
    const { resetCost = 0 } = this.game;
    if (Number.isFinite(resetCost) && resetCost >= 0) return resetCost;
    throw new TaskError('adapter', `resetCost must be a number of actions, 0 or more, but is ${resetCost}`);
  }

  /** How many milliseconds the adapter has paused since this was last asked. */
  takePauses(): number {
    const before = this.pausesTaken;
    this.pausesTaken = this.watch.pauses.ms;
    return this.pausesTaken - before;
  }

  async call<T>(
    call: (game: Game<State>) => Awaitable<T>,
    timeout: number,
    setting = 'actionTimeout',
  ): Promise<GameAnswer<T>> {
    try {
      this.watch.lines?.takeTurn();
      const began = now();
      const pending = call(this.game);
      // Nothing can stop a loop in our own thread, but one that ran past the deadline was still a hang.
      const blocked = now() - began > timeout;
      const value = await this.watch.pauses.deadline(pending, blocked ? 0 : timeout, this.watch.signal);
      return value === TIMED_OUT || blocked ? { fault: await this.hang(timeout, setting) } : { value };
    } catch (error) {
      if (isTaskError(error)) throw error;
      return { fault: crashOf(error) };
    }
  }

  supports(method: OptionalMethod): boolean {
    if (method === 'lateErrors' && !this.logsLate) return this.watch.logged.pending;
    return typeof this.game[method] === 'function' && !this.unsupported.has(method);
  }

  /** Undefined if the game lacks the method, which a game on the wire only tells when asked. */
  async optional<T>(
    method: OptionalMethod,
    call: (game: Required<Game<State>>) => Awaitable<T>,
    timeout: number,
  ): Promise<GameAnswer<T> | undefined> {
    if (!this.supports(method)) return undefined;
    try {
      return await this.call((game) => call(game as Required<Game<State>>), timeout);
    } catch (error) {
      if (!isTaskError(error, 'unsupported')) throw error;
      this.unsupported.add(method);
      return undefined;
    }
  }

  async close(): Promise<void> {
    await quietly(() => this.game.close?.());
    this.watch.logged.stop();
    this.watch.ended.abort();
  }

  private async hang(timeout: number, setting: string): Promise<Fault> {
    const stack = await quietly(() => this.game.explainHang?.());
    return { kind: 'hang', message: `no answer within ${timeout} ms (${setting})`, stack };
  }
}

function crashOf(error: unknown): Fault {
  return { kind: 'crash', message: messageOf(error), stack: stackOf(error) };
}

async function starting<T>(
  name: string,
  call: () => Awaitable<T>,
  timeout: number,
  { pauses, signal, lines }: ConnectionWatch,
  game?: Game<unknown>,
): Promise<T> {
  try {
    lines?.takeTurn();
    const value = await pauses.deadline(call(), timeout, signal);
    if (value !== TIMED_OUT) return value;
  } catch (cause) {
    if (isTaskError(cause)) throw cause;
    throw new TaskError('adapter', `${name} failed: ${messageOf(cause)}`, { cause });
  }
  const why = await quietly(() => game?.explainHang?.());
  throw new TaskError('adapter', `${name} did not finish within ${timeout} ms (startTimeout)${why ? `\n${why}` : ''}`);
}

/** For a game that may already be dead, where a second failure would only hide the first. */
async function quietly<T>(call: () => Awaitable<T>): Promise<T | undefined> {
  try {
    const value = await withDeadline(call(), CLEAN_UP_MS);
    return value === TIMED_OUT ? undefined : value;
  } catch {
    return undefined;
  }
}
