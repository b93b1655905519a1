import { clearTimeout, setTimeout } from './clock.ts';
import { TaskError } from './errors.ts';

export const TIMED_OUT: unique symbol = Symbol('timed out');

const SLICES = 4;

/**
 * Waits for `work`, for at most `ms`. The wait is counted in slices, so that a spell in which our own thread was
 * blocked (by another test, say) uses up only one of them, and an answer that is already in the pipe gets read.
 */
export function withDeadline<T>(work: Awaitable<T>, ms: number, signal?: AbortSignal): Awaitable<T | typeof TIMED_OUT> {
  if (typeof (work as Promise<T> | undefined)?.then !== 'function') return work;
  return new Promise((resolve, reject) => {
    let slices = SLICES;
    let timer = setTimeout(endSlice, ms / SLICES);
    function endSlice(): void {
      if (--slices > 0) timer = setTimeout(endSlice, ms / SLICES);
      else settle(resolve, TIMED_OUT);
    }
    const abort = (): void => settle(reject, aborted(signal));
    function settle<V>(end: (value: V) => void, value: V): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      end(value);
    }
    signal?.addEventListener('abort', abort);
    (work as Promise<T>).then(
      (value) => settle(resolve, value),
      (error: unknown) => settle(reject, error),
    );
  });
}

export function aborted(signal: AbortSignal | undefined): TaskError {
  return new TaskError('aborted', 'the run was cancelled', { cause: signal?.reason });
}

export type Awaitable<T> = T | Promise<T>;
