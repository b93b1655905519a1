import type { Action } from './game.ts';
import { Trail } from './trail.ts';

/** What a game of several clients says about itself. Its state is `{ [seat]: view }`, and its actions have a `seat`. */
export interface Party {
  seats: readonly string[];
  /** The seats that cannot be observed, whose views are only as new as their last action. */
  blind: readonly string[];
  /** Whether it takes `REJOIN`. */
  rejoins: boolean;
}

/** `{ kind, seat, actions }`: sends the actions, each of another seat, without waiting for an answer in between. */
export const TOGETHER = '$together';
/** `{ kind, seat, actions? }`: drops the seat's connection, lets other seats take the actions, and connects it again. */
export const REJOIN = '$rejoin';

export function isCompound({ kind }: Action): boolean {
  return kind === TOGETHER || kind === REJOIN;
}

/** The seats' own actions in an action. */
export function partsOf(action: Action): Action[] {
  if (!isCompound(action)) return [action];
  return Array.isArray(action.actions) ? (action.actions as Action[]) : [];
}

/** The same compound action with each part changed. It is the same object if none is. */
export function mapParts(action: Action, change: (part: Action, index: number) => Action): Action {
  const parts = partsOf(action);
  const actions = parts.map(change);
  return actions.every((part, index) => part === parts[index]) ? action : { ...action, actions };
}

export function withoutSeat({ seat: _, ...action }: Action): Action {
  return action as Action;
}

/**
 * A rule about one move may fairly break where a probe made two. Its report waits here, and the probe makes it if no
 * order of the same moves leads to that state.
 */
export const heldReports = new Trail<(() => void)[]>();
