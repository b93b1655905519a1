import { clearTimeout, setTimeout } from 'node:timers';
import type { Host } from '../task/host.ts';
import type { Run } from '../task/run.ts';
import { stopsWithin } from './limits.ts';

export interface Clock {
  /** With a deadline, and a signal that also aborts shortly after it. */
  host: Host;
  stop(): void;
  /** Names the timeout in a Run that it cut short. */
  explain(run: Run): Run;
}

/** Ends play inside a test's timeout, of which `spent` ms have passed. */
export function startClock(host: Host, timeout: number, spent = 0): Clock {
  if (!(timeout > 0 && timeout < 2 ** 31)) return { host, stop() {}, explain: (run) => run };
  const stops = stopsWithin(timeout - spent);
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), stops.abort).unref();
  const signal = host.signal ? AbortSignal.any([host.signal, late.signal]) : late.signal;
  const message = `still waiting near the end of the test's ${timeout} ms (timeout)`;
  return {
    host: { ...host, signal, deadline: performance.now() + stops.deadline },
    stop: () => clearTimeout(timer),
    explain: (run) =>
      late.signal.aborted && run.error?.kind === 'aborted' ? { ...run, error: { kind: 'aborted', message } } : run,
  };
}
