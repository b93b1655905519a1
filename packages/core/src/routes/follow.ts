import type { Stop } from '../contract/run.ts';
import { now } from '../lib/clock.ts';
import type { Route } from '../replay/route.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { type Break, Follower } from './follower.ts';

export interface Followed<State> {
  /** Absent if the route led to the goal, or the budget ran out first. */
  broke?: Break<State>;
  stop?: Stop;
  absorbed: string[];
  /** It broke in different places in different games, so the cause is chance and no change to the game. */
  erratic?: boolean;
}

const FEWEST_GAMES = 3;
const MOST_GAMES = 16;
/** Games beyond the fewest are played while they are cheap, or once chance has shown itself. */
const CHEAP = { actions: 150, ms: 3000 };

/** Says, before each further game, whether it is worth playing to tell a change in the game from bad luck. */
export function gameCounter<State>({ usage }: Session<State>): (sawChance: boolean) => boolean {
  const [actions, began] = [usage.actions, now()];
  let games = 1;
  return (sawChance) => {
    const isCheap = usage.actions - actions < CHEAP.actions && now() - began < CHEAP.ms;
    return games++ < (sawChance || isCheap ? MOST_GAMES : FEWEST_GAMES);
  };
}

/** Follows a route from the current step. With `again`, a break counts only if it comes back in fresh games. */
export async function followRoute<State>(
  session: Session<State>,
  goal: Goal<State>,
  { steps, played }: Route,
  again: boolean,
): Promise<Followed<State>> {
  const once = async (literal: boolean): Promise<Followed<State> & { addedRepeats: boolean }> => {
    const follower = new Follower(session, goal, { by: 'route', literal, mayGoOn: played });
    let broke: Break<State> | undefined;
    const stop = await session.budgets.within({ ...session.settings.budget, setting: 'budget' }, async () => {
      broke = await follower.follow(steps);
    });
    return { broke, stop, absorbed: follower.absorbed, addedRepeats: follower.addedRepeats };
  };
  const isSettled = ({ broke }: Followed<State>): boolean => !broke || session.current.fault !== undefined;
  const first = await once(false);
  if (!again || isSettled(first)) return first;
  // Noise can look like a step that has not done its work, and the repeat that follows can spoil a good route.
  if (first.addedRepeats) {
    await session.reset('route');
    const literal = await once(true);
    if (isSettled(literal)) return literal;
  }
  const ending = (): string => `${session.current.number} ${session.perception.key(session.current)}`;
  const endings = new Set<string>();
  const places = [first.broke?.index ?? 0];
  let latest = first;
  for (const playsOn = gameCounter(session); playsOn(endings.size > 1); ) {
    await session.reset('route');
    latest = await once(false);
    if (isSettled(latest)) return latest;
    places.push(latest.broke?.index ?? 0);
    endings.add(ending());
  }
  // A change stops every game that gets as far as it. Bad luck stops them all along the way.
  const furthest = Math.max(...places);
  return { ...latest, erratic: places.filter((place) => place === furthest).length * 3 < places.length * 2 };
}
