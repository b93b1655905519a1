import { now } from './clock.ts';
import type { Awaitable } from './deadline.ts';
import { TIMED_OUT, withDeadline } from './deadline.ts';

/** Time that an adapter spends waiting for something other than the game, which is no hang and no slow action. */
export class Pauses {
  private open = 0;
  private since = 0;
  private ended = 0;

  /** All the milliseconds so far. */
  get ms(): number {
    return this.ended + (this.open > 0 ? now() - this.since : 0);
  }

  async during<T>(wait: () => Promise<T>): Promise<T> {
    if (this.open++ === 0) this.since = now();
    try {
      return await wait();
    } finally {
      if (--this.open === 0) this.ended += now() - this.since;
    }
  }

  /** As `withDeadline`, but a stretch of `ms` that held a pause does not count. */
  async deadline<T>(work: Awaitable<T>, ms: number, signal?: AbortSignal): Promise<T | typeof TIMED_OUT> {
    for (;;) {
      const before = this.ms;
      const value = await withDeadline(work, ms, signal);
      if (value !== TIMED_OUT || this.ms === before) return value;
    }
  }
}
