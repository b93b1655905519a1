import { nextTurn, sleep, TIMED_OUT, withDeadline } from '@gametask/core/base';
import type { ClockOrder } from './inside.ts';

/** A game that has not answered after this much real time is taken to wait for one of its timers. */
const PATIENCE_MS = 10;

/** Moves the virtual clock of a game in another thread or process. */
export class VirtualClock {
  readonly #send: (order: ClockOrder) => void;
  readonly #waiting: ((hasTimers: boolean) => void)[] = [];
  #gone = false;

  constructor(send: (order: ClockOrder) => void) {
    this.#send = send;
  }

  answer(hasTimers: boolean): void {
    this.#waiting.shift()?.(hasTimers);
  }

  /** The game has ended, which its own answers will tell. */
  end(): void {
    this.#gone = true;
    for (const resolve of this.#waiting.splice(0)) resolve(false);
  }

  move(order: ClockOrder): Promise<boolean> {
    if (this.#gone) return Promise.resolve(false);
    this.#send(order);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Fires the game's timers one by one for as long as its answer waits for them, and never one more. */
  async until<T>(answer: Promise<T>, isOnItsWay?: () => boolean): Promise<T> {
    if ((await withDeadline(answer, PATIENCE_MS)) !== TIMED_OUT) return answer;
    let settled = false;
    answer
      .catch(() => {})
      .then(() => {
        settled = true;
      });
    // The answer comes on another pipe, and was written before the clock's if at all.
    for (let hasTimers = await this.move(0); !this.#gone; hasTimers = await this.move(hasTimers ? 'next' : 0)) {
      if (!hasTimers) await sleep(PATIENCE_MS);
      await nextTurn();
      await nextTurn();
      if (settled || isOnItsWay?.()) break;
    }
    return answer;
  }
}
