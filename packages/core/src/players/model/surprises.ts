import type { Session } from '../../session/session.ts';
import type { Outcome } from './follow.ts';

const surprises = new WeakMap<object, unknown[]>();

/** The effects that the model expected in this session and did not get. They are what the judge looks into. */
export function surprisesOf<State>(session: Session<State>): Outcome<State>[] {
  if (!surprises.has(session)) surprises.set(session, []);
  return surprises.get(session) as Outcome<State>[];
}
