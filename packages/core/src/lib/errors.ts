import { inspect } from 'node:util';

export type TaskErrorKind =
  /** A setting, a definition or a task is wrong. */
  | 'settings'
  /** The game could not be reached, or spoke the protocol wrongly. */
  | 'adapter'
  | 'observation'
  | 'model'
  /** The user's own function threw. */
  | 'predicate'
  | 'forbidden'
  /** One of our files cannot be read or written. */
  | 'store'
  | 'aborted'
  | 'internal'
  /** An optional method that this game lacks; callers do without it. */
  | 'unsupported'
  /** The game does not know the action, which counts as a refusal. */
  | 'no-such-action';

const LONGEST_STACK = 100_000;
const BRAND = Symbol.for('gametask.TaskError');

/** A failure that is not the game's fault. It ends a run as `error`, never as `bug`. */
export class TaskError extends Error {
  override readonly name: string = 'TaskError';
  readonly kind: TaskErrorKind;

  constructor(kind: TaskErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
    Object.defineProperty(this, BRAND, { value: true });
  }
}

/** Goes by a brand, since a runner may load the package twice. */
export function isTaskError(error: unknown, kind?: TaskErrorKind): error is TaskError {
  const branded = typeof error === 'object' && error !== null && BRAND in error;
  return branded && (kind === undefined || (error as unknown as TaskError).kind === kind);
}

const START_CRASH = Symbol.for('gametask.StartCrash');

/** Marks an error from `reset` as the game's own crash. Any other says only that the game could not be started. */
export function asStartCrash(error: Error): Error {
  return Object.defineProperty(error, START_CRASH, { value: true });
}

export function isStartCrash(error: unknown): boolean {
  return error instanceof Error && START_CRASH in error;
}

export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  if (typeof message === 'string') return message;
  return typeof error === 'object' ? inspect(error, { breakLength: Number.POSITIVE_INFINITY }) : String(error);
}

/** Anything may be thrown, and need have no stack. */
export function stackOf(error: unknown): string | undefined {
  const stack = (error as { stack?: unknown } | null | undefined)?.stack;
  return typeof stack === 'string' ? stack.slice(0, LONGEST_STACK) : undefined;
}
