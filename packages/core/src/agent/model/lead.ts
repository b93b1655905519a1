import type { Session } from '../../game/session.ts';
import type { Goal } from '../../task/goal.ts';
import type { Planner } from '../planner.ts';
import type { Player } from '../player.ts';

/** The named model as the player, with the planner to back it up. */
export function modelPlayer<State>(
  _session: Session<State>,
  _goal: Goal<State>,
  planner: Planner<State>,
): Player<State> {
  return planner;
}
