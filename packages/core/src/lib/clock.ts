import { performance } from 'node:perf_hooks';
import { scheduler } from 'node:timers/promises';

// Fake timers replace the globals and the exports of `node:timers`, perhaps before this file loads, and spies replace an
// object's own methods. None of them reaches the prototypes.
const realPerformance: typeof performance = Object.getPrototypeOf(performance);
const realScheduler: typeof scheduler = Object.getPrototypeOf(scheduler);

// Node runs a longer timer at once.
const LONGEST_MS = 2 ** 31 - 1;

export interface SleepOptions {
  /** Rejects the wait. */
  signal?: AbortSignal;
  /** False lets the process end meanwhile. */
  ref?: boolean;
}

export type Timer = AbortController;

/** Real milliseconds, on the scale of `performance.now()`. */
export function now(): number {
  return realPerformance.now.call(performance);
}

/** Real milliseconds since 1970. */
export function dateNow(): number {
  return performance.timeOrigin + now();
}

export function sleep(ms: number, options?: SleepOptions): Promise<void> {
  return realScheduler.wait.call(scheduler, Math.min(Math.max(ms, 0), LONGEST_MS), options);
}

/** Lets timers and I/O run. */
export function nextTurn(): Promise<void> {
  return realScheduler.yield.call(scheduler);
}

export function setTimeout(callback: () => void, ms: number, { ref }: Pick<SleepOptions, 'ref'> = {}): Timer {
  const timer = new AbortController();
  const { signal } = timer;
  sleep(ms, { signal, ref }).then(
    () => signal.aborted || callback(),
    () => {},
  );
  return timer;
}

/** Never keeps the process alive. `clearTimeout` ends it. */
export function setInterval(callback: () => void, ms: number): Timer {
  const timer = new AbortController();
  const { signal } = timer;
  const wait = (): void => void sleep(ms, { signal, ref: false }).then(tick, () => {});
  function tick(): void {
    if (signal.aborted) return;
    wait();
    callback();
  }
  wait();
  return timer;
}

export function clearTimeout(timer: Timer | undefined): void {
  // With no reason, each abort would build an exception and its stack.
  timer?.abort('cleared');
}

const DAY_MS = 86_400_000;

/** Whether a text holds a date within a year of today: written out, or in days since 1970. */
export function showsDate(text: string): boolean {
  const written = [...text.matchAll(/\b(20\d\d)[-/]?([01]\d)[-/]?([0-3]\d)(?!\d)/g)].map(([, year, month, day]) =>
    Date.parse(`${year}-${month}-${day}`),
  );
  const counted = (text.match(/(?<![\d.])\d{5}(?![\d.])/g) ?? []).map((days) => Number(days) * DAY_MS);
  return [...written, ...counted].some((time) => Math.abs(time - Date.now()) < 365 * DAY_MS);
}
