import type { Action, Connect, Game, GameContext, Json, Observation, ResetOptions } from '@gametask/core/base';
import {
  asStartCrash,
  checkObservation,
  isStartCrash,
  isTaskError,
  messageOf,
  snapshot,
  stackOf,
  TaskError,
  withoutSeat,
} from '@gametask/core/base';
import { gameCrash } from '../crash.ts';

/** Where a client's own parameter called `seat` is kept, since the party uses that name. */
const OWN_SEAT = 'ownSeat';

/** One seat's connection, and what it last showed. Whatever it throws names the seat. */
export class SeatClient {
  readonly name: string;
  state: Json = null;
  actions: Action[] | undefined;
  over = false;
  blind = false;
  /** The call that it has not answered yet. */
  pending: string | undefined;
  private readonly connect: Connect<unknown>;
  private readonly context: GameContext;
  private link: { game: Game<unknown>; ended: AbortController } | undefined;
  private lastText = '';
  private texts: string[] = [];
  private errors: string[] = [];
  private changed: string[] = [];

  constructor(name: string, connect: Connect<unknown>, context: GameContext) {
    this.name = name;
    this.connect = connect;
    this.context = context;
  }

  get game(): Game<unknown> | undefined {
    return this.link?.game;
  }

  async open(): Promise<void> {
    if (this.link) return;
    const ended = new AbortController();
    const signal = AbortSignal.any([this.context.signal, ended.signal]);
    try {
      const game = await this.call('connect', () => this.connect({ ...this.context, signal }));
      this.link = { game, ended };
      if (typeof game?.reset !== 'function' || typeof game.act !== 'function')
        throw new TaskError('adapter', this.named('connect must return a game with reset and act'));
      if (signal.aborted) throw new TaskError('aborted', this.named('stopped while connecting'));
      this.blind ||= !game.observe;
    } catch (error) {
      await this.close().catch(() => {});
      ended.abort();
      throw error;
    }
  }

  async close(): Promise<void> {
    const { link } = this;
    this.link = undefined;
    try {
      await link?.game?.close?.();
    } finally {
      link?.ended.abort();
    }
  }

  async reset(options: ResetOptions): Promise<void> {
    await this.open();
    await this.ask('reset', (game) => game.reset(options));
  }

  /** Resolves with whether the game refused it. */
  async act(action: Action): Promise<boolean> {
    const { [OWN_SEAT]: seat, ...own } = withoutSeat(action);
    const sent = (seat === undefined ? own : { ...own, seat }) as Action;
    try {
      return (await this.ask('act', (game) => game.act(sent))).rejected === true;
    } catch (error) {
      if (!isTaskError(error, 'no-such-action')) throw error;
      this.texts.push(error.message);
      return true;
    }
  }

  async look(): Promise<void> {
    if (this.blind || !this.link) return;
    try {
      await this.ask('observe', (game) => game.observe?.());
    } catch (error) {
      if (!isTaskError(error, 'unsupported')) throw error;
      this.blind = true;
    }
  }

  async lateErrors(): Promise<string[]> {
    const errors = await this.call('lateErrors', () => this.game?.lateErrors?.());
    return [...this.takeErrors(), ...(errors ?? []).map((line) => this.signed(line))];
  }

  /** The fields of its state that have changed since this was last asked. */
  takeChanged(): string[] {
    return this.changed.splice(0);
  }

  takeText(): string {
    return this.texts.splice(0).join('\n');
  }

  takeErrors(): string[] {
    return this.errors.splice(0).map((line) => this.signed(line));
  }

  private named(text: string): string {
    return `seat "${this.name}": ${text}`;
  }

  /** The name goes last, since `ignoreErrors` may match the start of a line. */
  private signed(error: string): string {
    return error.replace(/$/m, () => ` (seat "${this.name}")`);
  }

  private ask(method: string, request: (game: Game<unknown>) => unknown): Promise<Observation<unknown>> {
    return this.call(method, async () => {
      if (!this.game) throw new TaskError('no-such-action', 'It is not connected.');
      const seen = checkObservation(await request(this.game), method);
      // A client in this process may change its state in place, so each look is a copy.
      const { state, changes } = snapshot(seen.state, this.state);
      this.state = state;
      for (const { field } of changes) this.changed.push(field);
      this.actions = seen.actions?.map((action) => ({
        ...action,
        ...(action.seat !== undefined && { [OWN_SEAT]: action.seat }),
        seat: this.name,
      }));
      this.over = seen.over === true;
      // `observe` may repeat what the player was last told.
      if (seen.text && (method !== 'observe' || seen.text !== this.lastText)) this.texts.push(seen.text);
      this.lastText = seen.text || this.lastText;
      this.errors = [...new Set([...this.errors, ...(seen.errors ?? [])])];
      return seen;
    });
  }

  private async call<T>(method: string, request: () => T): Promise<Awaited<T>> {
    this.pending = method;
    try {
      return await request();
    } catch (error) {
      if (isTaskError(error, 'no-such-action')) throw error;
      const message = this.named(messageOf(error));
      if (isTaskError(error)) throw new TaskError(error.kind, message, { cause: error.cause });
      const crash = gameCrash(message, stackOf(error));
      throw isStartCrash(error) ? asStartCrash(crash) : crash;
    } finally {
      this.pending = undefined;
    }
  }
}
