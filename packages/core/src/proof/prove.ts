import type { Session } from '../game/session.ts';
import { actionsTo } from '../game/step.ts';
import { traceOf } from '../report/trace.ts';
import type { Finding } from './finding.ts';

/** The findings as they stand, without touching the game. */
export function findingsSoFar<State>(session: Session<State>): Finding[] {
  return session.referee.standing().map(({ id, violation, step }) => ({
    ...violation,
    id,
    repro: actionsTo(step),
    steps: traceOf(session, step),
    seenAt: step.number,
  }));
}

export async function proveFindings<State>(session: Session<State>): Promise<Finding[]> {
  return findingsSoFar(session);
}
