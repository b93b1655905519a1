// The game's side of `deterministic`. It runs in the game's thread or process, before any of the game's code.
import { syncBuiltinESMExports } from 'node:module';
import { nextTurn, seededRandom } from '@gametask/core/base';
import { install } from '@sinonjs/fake-timers';

export interface Origin {
  seed: number;
  /** What `Date.now()` says at first. */
  now: number;
}

/** Milliseconds to let pass, or `next` for as far as the next timer. */
export type ClockOrder = number | 'next';

/** Between two reads of a file there are turns with no request open. */
const QUIET_TURNS = 3;
/** Work that is spread over `setImmediate` ends, but a loop that spins on it until the time is right does not. */
const BUSY_TURNS = 2000;

/** Returns the way to move the clock, which answers whether any timer is left. */
export function takeOver({ seed, now }: Origin): (order: ClockOrder) => Promise<boolean> {
  Math.random = seededRandom(seed);
  const clock = install({
    now,
    toFake: ['Date', 'performance', 'hrtime', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    shouldClearNativeTimers: true,
  });
  syncBuiltinESMExports();
  return async (order) => {
    try {
      await (order === 'next' ? clock.nextAsync() : order > 0 && clock.tickAsync(order));
    } catch (error) {
      // A timer's throw is uncaught on the real clock too.
      process.nextTick(() => {
        throw error;
      });
    }
    await idle();
    return clock.countTimers() > 0;
  };
}

/** Time must not pass while the game waits for a file, or its play would depend on the disk's speed. */
async function idle(): Promise<void> {
  for (let quiet = 0, spun = 0; quiet < QUIET_TURNS; quiet++) {
    const open = process.getActiveResourcesInfo();
    if (open.some((kind) => kind.includes('Req')) || (open.includes('Immediate') && spun++ < BUSY_TURNS)) quiet = -1;
    await nextTurn();
  }
}
