import type { Finding } from '../contract/finding.ts';
import type { Run } from '../contract/run.ts';

/** How a player, or the Run of one of its plays, lets a matcher see it and learns what the matcher looked at. */
export interface Watched {
  run(): Run;
  /** The project's folder. */
  root?: string;
  /** These findings, or the failure to reach the goal, no longer fail the test at its end. */
  saw(what: Finding[] | 'outcome'): void;
  /** The message for a failed matcher. It is replaced when the finding has been proved. */
  describe(run: Run, finding?: Finding): string;
}

const WATCHED = Symbol.for('gametask.watched');

export function watch<T extends object>(subject: T, watched: Watched): T {
  return Object.defineProperty(subject, WATCHED, { value: watched });
}

export function watcherOf(subject: unknown): Watched | undefined {
  return (subject as { [WATCHED]?: Watched } | null | undefined)?.[WATCHED];
}
