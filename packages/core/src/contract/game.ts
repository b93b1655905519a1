import type { Awaitable } from '../lib/deadline.ts';
import type { Json } from '../lib/json.ts';
import type { Inspector } from './lines.ts';
import type { Party } from './party.ts';
import type { Rendered } from './rendered.ts';

export type { Awaitable, Json };

export type Action = { kind: string; [param: string]: Json };

export interface Observation<State> {
  /** Any JSON that the game already has. */
  state: State;
  /** What the player was just told. */
  text?: string;
  /** What is on offer, if the game knows; otherwise the definition's templates say. */
  actions?: Action[];
  /** The game refused the last action. */
  rejected?: boolean;
  /** Won or lost. */
  over?: boolean;
  /** Errors that the game logged since the last observation. */
  errors?: string[];
  /** Filled by the `browser` adapter, for the oracles that check what the player sees. */
  rendered?: Rendered;
}

export interface ResetOptions {
  seed: number;
  setup?: Json;
}

/** Whatever `act`, `observe`, `save` or `load` throws is the game's crash, unless it is a `TaskError`. */
export interface Game<State> {
  reset(options: ResetOptions): Awaitable<Observation<State>>;
  act(action: Action): Awaitable<Observation<State>>;
  /** For effects that arrive late. */
  observe?(): Awaitable<Observation<State>>;
  /** Null where it cannot save just now. Without `save` and `load`, the agent returns by reset and replay. */
  save?(): Awaitable<Json>;
  load?(saved: Json): Awaitable<Observation<State>>;
  /** Closes the game and opens it again, with whatever it has stored by itself. Probes do so, since saves are lost there. */
  reload?(): Awaitable<Observation<State>>;
  /** A PNG. */
  screenshot?(): Awaitable<Uint8Array>;
  /** Asked after a hang, before `close`: where the game is stuck, such as a stack or its last log lines. */
  explainHang?(): Awaitable<string | undefined>;
  /** For a game whose log comes apart from its answers: errors logged since the last observation. */
  lateErrors?(): Awaitable<string[]>;
  /** Also called while an `act` still hangs, so it must not wait for one. */
  close?(): Awaitable<void>;
  /** How many actions take as long as a reset, so that the agent goes back less often. A figure that is timed would change seeded runs. */
  readonly resetCost?: number;
  /** Set by the `party` adapter. */
  readonly party?: Party;
}

/** The bare requests of the wire protocol. */
export interface Wire {
  call(method: string, params?: object): Promise<unknown>;
  isBroken(): boolean;
}

export interface GameContext {
  /** Aborts when this connection is finished with: at the end, on a timeout, after a crash or a hang. */
  signal: AbortSignal;
  workerIndex: number;
  /** The runner's fixtures, such as Playwright's `page`. */
  fixtures: Record<string, unknown>;
  /** The project's folder, which relative paths start from. */
  root: string;
  /** Values that a game's process must not inherit, such as the model's key. */
  withheld?: string[];
  /** The same object for all the connections of one test. */
  test?: object;
  /** No code of the test's runs between steps, so nothing need be drawn until `screenshot` or `close`. */
  unwatched?: boolean;
  /** An adapter that speaks the wire protocol hands over its wire, for `doctor` to check. */
  onWire?(wire: Wire): void;
  /** Present with the setting `lines`. An adapter whose game has a V8 of its own calls it before the game loads. */
  inspect?(inspector: Inspector): Promise<void>;
  /** Runs a wait that is not the game's doing, such as for a rate limit, so that it counts as no hang or slowness. */
  pause?<T>(wait: () => Promise<T>): Promise<T>;
}

export type Connect<State> = (context: GameContext) => Awaitable<Game<State>>;

/** A kind, a label, an action's words (`say quit`), a pattern over those, part of an action, or a test. */
export type ActionPattern<State> = string | RegExp | Partial<Action> | ((action: Action, state: State) => boolean);
