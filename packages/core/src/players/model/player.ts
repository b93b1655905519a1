import type { Goal } from '../../session/goal.ts';
import type { Session } from '../../session/session.ts';
import type { Planner } from '../planner/planner.ts';
import type { Player } from '../player.ts';
import { ModelPlayer } from './model-player.ts';
import { RestartFallback } from './restart-fallback.ts';

/** The named model as the player, with the planner to back it up. `newPlanner` is absent where play cannot go back. */
export function modelPlayer<State>(
  session: Session<State>,
  goal: Goal<State>,
  planner: Planner<State>,
  newPlanner: (() => Planner<State>) | undefined,
): Player<State> {
  const lead = new ModelPlayer(session, goal, planner);
  return newPlanner ? new RestartFallback(session, lead, newPlanner) : lead;
}
