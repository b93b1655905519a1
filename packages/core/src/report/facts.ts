import type { Session } from '../game/session.ts';
import type { Step } from '../game/step.ts';
import type { RouteFacts } from '../routes/facts.ts';
import type { Run } from '../task/run.ts';
import { pathFrom, reportFolder } from './folder.ts';
import { redactJson } from './secrets.ts';
import { type TraceStep, traceOf } from './trace.ts';

/** One `play` of a scripted test. */
export interface PlayFacts extends RouteFacts {
  goal: string;
  completed: boolean;
}

/** What only reports need from a Run. */
export interface ReportFacts {
  /** The steps to the goal, or to the furthest point reached. */
  trace?: TraceStep[];
  /** Where this run's files go, from the project's folder. */
  folder?: string;
  /** The diagnosis, from the project's folder, once a runner has written it. */
  diagnosis?: string;
  /** In a scripted test: the player's name if there were several, and what the agent was asked to do. */
  player?: string;
  plays?: PlayFacts[];
}

export interface Recorder<State> {
  /** The last word on a Run, which leaves as plain JSON. */
  complete(run: Run, last: Step<State> | undefined): Run;
}

/** Called before the session's first reset. */
export function startRecording<State>(session: Session<State>): Recorder<State> {
  return {
    complete: (run, last) =>
      plain({
        ...run,
        trace: last && traceOf(session, last),
        folder: pathFrom(session.settings.root, reportFolder(session)),
      }),
  };
}

/** As JSON would give it back, and with no secret in it. */
export function plain<T>(data: T): T {
  return redactJson(JSON.parse(JSON.stringify(data)));
}
