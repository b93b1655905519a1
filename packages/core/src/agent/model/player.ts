import type { Session } from '../../game/session.ts';
import type { Goal } from '../../task/goal.ts';
import type { Planner } from '../planner.ts';
import type { Player } from '../player.ts';
import { CleanSlate } from './clean-slate.ts';
import { Lead } from './lead.ts';

/** The named model as the player, with the planner to back it up. `newPlanner` is absent where play cannot go back. */
export function modelPlayer<State>(
  session: Session<State>,
  goal: Goal<State>,
  planner: Planner<State>,
  newPlanner: (() => Planner<State>) | undefined,
): Player<State> {
  const lead = new Lead(session, goal, planner);
  return newPlanner ? new CleanSlate(session, lead, newPlanner) : lead;
}
