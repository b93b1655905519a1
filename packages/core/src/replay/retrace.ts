import type { Action } from '../contract/game.ts';
import { type PlayerName, type Step, stepsTo } from '../contract/step.ts';
import { rebind } from '../perception/meaning.ts';
import { Atlas, type Road } from '../perception/place-graph.ts';
import type { Session } from '../session/session.ts';
import { isOffered, OFF_MENU } from '../session/unoffered.ts';

/** An action as it was once taken, with what is needed to take it again in a game that went differently. */
export interface Move {
  action: Action;
  /** The action with names for ids. It is the same object if it holds no id. */
  meaning: Action;
  /** Where it was taken. */
  spot?: string;
  /** It was on offer then, so it is left out where it is not. */
  offered?: boolean;
  /** A probe sent it although it was not on offer. */
  forced?: boolean;
  /** It led to another spot. */
  travel?: boolean;
}

export function moveOf<State>(session: Session<State>, step: Step<State>): Move {
  const atlas = Atlas.of(session);
  const before = step.before ?? step;
  return {
    action: step.action,
    meaning: session.perception.meaning(step.action, before),
    spot: atlas.spot(before),
    offered: isOffered(session, step.action, before),
    forced: step.reason === OFF_MENU,
    travel: atlas.learn(step),
  };
}

export function movesTo<State>(session: Session<State>, last: Step<State>, since = 0): Move[] {
  return stepsTo(last, since).map((step) => moveOf(session, step));
}

export interface Retracing<State> {
  by: PlayerName;
  reason?: string;
  /** Ends the retracing at the first step for which it holds. */
  until?: (step: Step<State>) => boolean;
  /** Walk to each move's spot first, by the roads that the run has seen. */
  navigate?: boolean;
  timeout?: (action: Action) => number | undefined;
  beforeMove?: () => Promise<void>;
}

const LONGEST_MENU = 5;
const LONGEST_WALK = 200;

/**
 * Takes the moves from the current step, leaving out those that are forbidden or no longer on offer.
 * Resolves with the moves that were taken if `until` came to hold, and else with undefined.
 */
export async function retrace<State>(
  session: Session<State>,
  moves: readonly Move[],
  { by, reason, until, navigate, timeout, beforeMove }: Retracing<State>,
): Promise<Move[] | undefined> {
  const atlas = Atlas.of(session);
  const taken: Move[] = [];
  /** Roads that led nowhere, until something else has been done. */
  const closed = new Set<Road>();
  let reached = false;
  const ended = (): boolean => reached || session.current.fault !== undefined;
  const take = async (move: Move): Promise<boolean> => {
    const at = session.current;
    const action = rebind(move.action, move.meaning, at);
    if (!session.allows(action) || (move.offered && !isOffered(session, action, at))) return false;
    const why = move.forced && !isOffered(session, action, at) ? OFF_MENU : reason;
    const step = await session.step(action, { by, reason: why, timeout: timeout?.(action) });
    reached = until?.(step) ?? false;
    return true;
  };
  for (const move of moves) {
    if (beforeMove) await beforeMove();

    for (let walked = 0; navigate && move.spot !== undefined && walked < LONGEST_WALK && !ended(); walked++) {
      const from = atlas.spot(session.current);
      const road = from === move.spot ? undefined : atlas.toward(from, move.spot, closed);
      if (!road) break;
      const way = { ...road, offered: true };
      // A dialogue or a menu hides the ways out until it is closed, which its last entry usually does.
      const [menu = [], stuck] = [session.current.actions, !(await take(way))];
      const leave = stuck && menu.length <= LONGEST_MENU ? menu.at(-1) : undefined;
      if (leave && (await take({ action: leave, meaning: leave })) && !ended()) await take(way);
      if (atlas.spot(session.current) !== road.to) closed.add(road);
    }
    if (!ended() && (await take(move))) {
      taken.push(move);
      if (!session.current.rejected) closed.clear();
    }
    if (ended()) break;
  }
  if (until && !ended()) {
    // What the last move set off may come late.
    const last = session.current;
    await session.settle();
    reached = session.current !== last && until(session.current);
  }
  return reached ? taken : undefined;
}
