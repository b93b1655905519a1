import type { Session } from '../game/session.ts';
import type { Step } from '../game/step.ts';
import type { Run } from '../task/run.ts';
import { type TraceStep, traceOf } from './trace.ts';

/** What only reports need from a Run. */
export interface ReportFacts {
  /** The steps to the goal, or to the furthest point reached. */
  trace?: TraceStep[];
}

export interface Recorder<State> {
  /** The last word on a Run, which leaves as plain JSON. */
  complete(run: Run, last: Step<State> | undefined): Run;
}

/** Called before the session's first reset. */
export function startRecording<State>(session: Session<State>): Recorder<State> {
  return {
    complete: (run, last) => JSON.parse(JSON.stringify({ ...run, trace: last && traceOf(session, last) })),
  };
}
