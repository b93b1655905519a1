import type { Action } from '../contract/game.ts';
import { type PlayerName, type Step, stepsTo } from '../contract/step.ts';
import { rebind } from '../perception/meaning.ts';
import { isOffered } from './offers.ts';
import type { Session } from './session.ts';

/** An action as it was once taken, with what is needed to take it again in a game that went differently. */
export interface Move {
  action: Action;
  /** The action with names for ids. It is the same object if it holds no id. */
  meaning: Action;
  /** Where it was taken. */
  place?: string;
  /** It was on offer then, so it is not sent where it is not. */
  offered?: boolean;
  /** A probe sent it although it was not on offer. */
  forced?: boolean;
  /** It led to another place. */
  travel?: boolean;
}

export interface MoveOptions {
  by: PlayerName;
  reason?: string;
  /** In place of `actionTimeout`. */
  timeout?: (action: Action) => number | undefined;
}

export function moveOf<State>(session: Session<State>, step: Step<State>): Move {
  const { perception } = session;
  const before = step.before ?? step;
  return {
    action: step.action,
    meaning: perception.meaning(step.action, before),
    place: perception.places.placeOf(before),
    offered: !before.over && isOffered(session, step.action, before),
    forced: step.unoffered,
    travel: perception.places.isTravel(step),
  };
}

export function movesTo<State>(session: Session<State>, last: Step<State>, since = 0): Move[] {
  return stepsTo(last, since).map((step) => moveOf(session, step));
}

/** As files hold them. */
export function storedMoves(taken: readonly Move[]): { action: Action; meaning?: Action; forced?: boolean }[] {
  return taken.map(({ action, meaning, forced }) => ({
    action,
    meaning: meaning === action ? undefined : meaning,
    forced: forced || undefined,
  }));
}

/**
 * Takes a move again, with today's ids. It sends nothing, and resolves with undefined, if the move is forbidden or no
 * longer on offer: a game owes no sensible answer to an action that it did not offer.
 */
export async function takeMove<State>(
  session: Session<State>,
  move: Move,
  { by, reason, timeout }: MoveOptions,
): Promise<Step<State> | undefined> {
  const at = session.current;
  const action = rebind(move.action, move.meaning, at);
  if (!session.allows(action)) return undefined;
  const withdrawn = (move.offered || move.forced) && (at.over || !isOffered(session, action, at));
  if (withdrawn && move.offered) return undefined;
  return session.step(action, { by, reason, unoffered: withdrawn, timeout: timeout?.(action) });
}
