import type { Stop } from '../game/budget.ts';
import type { Session } from '../game/session.ts';
import type { Attempt } from '../task/attempt.ts';
import type { Goal } from '../task/goal.ts';
import { Planner } from './planner.ts';
import type { Player } from './player.ts';

export interface LiveOptions {
  forwardOnly: boolean;
  /** False leaves a named model out, as for the first try at a repair. */
  useModel?: boolean;
}

/** The agent's loop: from the current step until `done` holds or the budget is spent. */
export async function reachGoal<State>(
  session: Session<State>,
  goal: Goal<State>,
  options: LiveOptions,
): Promise<Attempt<State>> {
  const planner = new Planner(session, goal, options.forwardOnly);
  let player: Player<State> = planner;
  if (session.settings.model.name && options.useModel !== false) {
    player = (await import('./model/lead.ts')).modelPlayer(session, goal, planner);
  }
  let completed = false;
  let gaveUp: Stop | undefined;
  try {
    const spent = await session.budgets.within({ ...session.settings.budget, setting: 'budget' }, async () => {
      while (!completed && !gaveUp) {
        const move = await player.next(session.current);
        if ('stop' in move) gaveUp = move.stop;
        else if ('returnTo' in move) await session.checkpoints.returnTo(move.returnTo);
        else completed = goal.reached(await session.step(move.action, move));
      }
    });
    return { completed, last: session.current, stop: spent ?? gaveUp };
  } finally {
    planner.stop();
  }
}
