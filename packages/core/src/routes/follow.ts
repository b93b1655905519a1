import { now } from '../lib/clock.ts';
import type { Route } from '../replay/route.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { type Break, offRoute, type Walked, walk } from './walk.ts';

export interface Followed<State> extends Walked<State> {
  /** It broke in different places in different games, so the cause is chance and no change to the game. */
  erratic?: boolean;
}

const FEWEST_GAMES = 3;
const MOST_GAMES = 16;
export const MOST_SEEDS = 9;
/** Games beyond the fewest are played while they are cheap, or once chance has shown itself. */
const CHEAP = { actions: 150, ms: 3000 };
const ACTIONS_FOR_CHANCE = 1500;

/** Says, before each further game, whether it is worth playing to tell a change in the game from bad luck. */
export function gameCounter<State>({ usage }: Session<State>, most = MOST_GAMES): (sawChance: boolean) => boolean {
  const [actions, began] = [usage.actions, now()];
  let games = 1;
  return (sawChance) => {
    const isCheap = usage.actions - actions < CHEAP.actions && now() - began < CHEAP.ms;
    return games++ < ((sawChance && usage.actions - actions < ACTIONS_FOR_CHANCE) || isCheap ? most : FEWEST_GAMES);
  };
}

/** Follows a route from the current step. A `binding` one's break counts only if it comes back in fresh games. */
export async function followRoute<State>(
  session: Session<State>,
  goal: Goal<State>,
  { steps, played, rigid }: Route,
  { forwardOnly, binding }: { forwardOnly: boolean; binding: boolean },
): Promise<Followed<State>> {
  const { budget, seed } = session.settings;
  const options = { forwardOnly, rigid, mayGoOn: played, limit: { ...budget, setting: 'budget' } };
  const afresh = (more = {}): Promise<Walked<State>> =>
    walk(session, goal, steps, { ...options, begin: () => session.reset('route'), ...more });
  const isSettled = ({ broke }: Walked<State>): boolean => !broke || session.current.fault !== undefined;
  let latest = await walk(session, goal, steps, options);
  if (!binding || forwardOnly || isSettled(latest)) return latest;
  // Noise can look like a step that has not done its work, and the repeat that follows can spoil a good route.
  if (latest.extras.some((extra) => extra > 0)) {
    const literal = await afresh({ literal: true });
    if (isSettled(literal)) return literal;
  }
  const endings = new Set<string>();
  const games = [latest];
  const isHopeless = (): boolean => games.length >= FEWEST_GAMES && games.every(({ broke }) => broke?.byChance);
  for (const playsOn = gameCounter(session); playsOn(endings.size > 1) && !isHopeless(); games.push(latest)) {
    latest = await afresh();
    if (isSettled(latest)) return latest;
    endings.add(`${session.current.number} ${session.perception.key(session.current)}`);
  }
  const own = furthestOf(games, steps);
  if (rigid || own.erratic || own.broke?.sameDice) return own;

  // With seeded dice the same bad luck comes in every game, as after one more draw. Other seeds show whether it is that.
  const others: Walked<State>[] = [];
  await session.referee.unrecorded(async () => {
    for (const playsOn = gameCounter(session, MOST_SEEDS); playsOn(steps.some(({ loose }) => loose)); ) {
      const begin = (): Promise<unknown> => session.reset('route', seed + others.length + 1);
      const game = await walk(session, offRoute(goal), steps, { ...options, begin });
      others.push(game);
      if (isSettled(game)) break;
    }
  });
  await session.reset('route');
  if (others.some(({ broke, stop }) => !broke && !stop)) return { ...own, erratic: true };
  const beyond = others.filter((game) => placeOf(game) > placeOf(own));
  if (beyond.length === 0) return own;
  const { broke, erratic } = furthestOf(beyond, steps);
  const reason = (broke as Break<State>).reason;
  return { ...own, broke: { ...(own.broke as Break<State>), reason }, erratic: erratic || beyond.length === 1 };
}

const placeOf = ({ broke }: Walked<unknown>): number => broke?.index ?? 0;

/** A change stops every game that gets as far as it. Bad luck stops them all along the way. */
function furthestOf<State>(games: Walked<State>[], steps: Route['steps']): Followed<State> {
  const furthest = games.reduce((best, game) => (placeOf(game) >= placeOf(best) ? game : best));
  const there = games.filter((game) => !game.broke?.byChance && placeOf(game) === placeOf(furthest));
  const strict = games.filter((game) => there.includes(game) || !steps[placeOf(game)]?.loose);
  return { ...furthest, erratic: there.length < 2 || there.length * 3 < strict.length * 2 };
}
