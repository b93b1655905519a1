import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import { clearTimeout, now, setTimeout } from '../lib/clock.ts';

export interface Clock {
  /** With a signal that also aborts when the time is up. */
  host: Host;
  /** Ends the time now. */
  expire(): void;
  stop(): void;
  /** Names the timeout in a Run that it cut short. */
  explain(run: Run): Run;
}

/** Cancels play after `ms`, for a test that has `timeout` in all. With no timeout, only `expire` does. */
export function startClock(host: Host, timeout: number, ms = timeout): Clock {
  const late = new AbortController();
  const limited = timeout > 0 && ms < 2 ** 31;
  const end = limited ? now() + ms : Number.POSITIVE_INFINITY;
  const timer = limited ? setTimeout(() => late.abort(), ms, { ref: false }) : undefined;
  const message = `still waiting at the end of the test's ${timeout} ms (timeout)`;
  return {
    host: { ...host, signal: host.signal ? AbortSignal.any([host.signal, late.signal]) : late.signal },
    expire: () => late.abort(),
    stop: () => clearTimeout(timer),
    explain: (run) =>
      run.error?.kind === 'aborted' && now() > end - EARLY_MS ? { ...run, error: { kind: 'aborted', message } } : run,
  };
}

// The runner's own timer for the same timeout may fire a little before ours.
const EARLY_MS = 100;
