import type { Finding } from './finding.ts';
import type { Run } from './run.ts';

// A symbol goes with a copy of the Run, and into no JSON, so no report can show these.
const UNASKED = Symbol.for('gametask.unasked');

/** Adds the suspicions that nobody asked for, which are not proved, for a matcher that asks after the run. */
export function withUnasked(run: Run, findings: Finding[]): Run {
  return findings.length > 0 ? Object.assign(run, { [UNASKED]: findings }) : run;
}

export function unaskedIn(run: Run): Finding[] {
  return (run as { [UNASKED]?: Finding[] })[UNASKED] ?? [];
}
