import type { RouteFacts } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import type { RouteFile, StoredRoute } from './file.ts';

/** One play for a goal, with what is stored about it and what will be said of it. */
export interface Journey<State> {
  readonly session: Session<State>;
  readonly goal: Goal<State>;
  readonly forwardOnly: boolean;
  readonly file: RouteFile | undefined;
  readonly old: StoredRoute | undefined;
  /** Whether a way to the goal passes the task's milestones, if it has any. */
  readonly passes: ((last: Step<State>) => boolean) | undefined;
  readonly facts: RouteFacts;
  /** Writes the new route, once the run is known to have passed. */
  keep?: () => Promise<void>;
}

export function updateMode<State>({ host }: Session<State>): 'new' | 'all' | 'none' {
  const { CI } = process.env;
  return host.update ?? (CI && CI !== 'false' && CI !== '0' ? 'none' : 'new');
}
