import type { Stop } from '../game/budget.ts';
import type { Session } from '../game/session.ts';
import type { Goal } from '../task/goal.ts';
import { type Break, Follower } from './follow.ts';
import type { Route } from './route.ts';

export interface Replay<State> {
  /** Absent if the route led to the goal, or the budget ran out first. */
  broke?: Break<State>;
  stop?: Stop;
  absorbed: string[];
  /** It broke in different places in different games, so the cause is chance and no change to the game. */
  erratic?: boolean;
}

const GAMES_TO_BE_SURE = { alike: 3, withChance: 10 };

/** Follows a route from the current step. With `again`, a break counts only if it comes back in fresh games. */
export async function replay<State>(
  session: Session<State>,
  goal: Goal<State>,
  { steps }: Route,
  again: boolean,
): Promise<Replay<State>> {
  const once = async (literal: boolean): Promise<Replay<State> & { addedRepeats: boolean }> => {
    const follower = new Follower(session, goal, { by: 'route', literal });
    let broke: Break<State> | undefined;
    const stop = await session.budgets.within({ ...session.settings.budget, setting: 'budget' }, async () => {
      broke = await follower.follow(steps);
    });
    return { broke, stop, absorbed: follower.absorbed, addedRepeats: follower.addedRepeats };
  };
  const isSettled = ({ broke }: Replay<State>): boolean => !broke || session.current.fault !== undefined;
  const first = await once(false);
  if (!again || isSettled(first)) return first;
  // Noise can look like a step that has not done its work, and the repeat that follows can spoil a good route.
  if (first.addedRepeats) {
    await session.reset('route');
    const literal = await once(true);
    if (isSettled(literal)) return literal;
  }
  let latest = first;
  let games = GAMES_TO_BE_SURE.alike;
  for (let game = 2; game <= games; game++) {
    await session.reset('route');
    latest = await once(false);
    if (isSettled(latest)) return latest;
    if (latest.broke?.index !== first.broke?.index) return { ...latest, erratic: true };
    if (latest.absorbed.join() !== first.absorbed.join()) games = GAMES_TO_BE_SURE.withChance;
  }
  return latest;
}
