import type { Action } from '../contract/game.ts';
import { isCompound, partsOf } from '../contract/party.ts';
import { isPassive, type Step } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import type { Session } from './session.ts';

export function sameAction(one: Action, other: Action): boolean {
  if (one.kind !== other.kind) return false;
  for (const param in one) {
    const [value, otherValue] = [one[param], other[param]];
    if (value !== otherValue && (typeof value !== 'object' || canonical(value) !== canonical(otherValue))) return false;
  }
  return Object.keys(one).length === Object.keys(other).length;
}

/** Undefined for a game that has neither a list nor templates, where anything may be tried. */
export function offersAt<State>(session: Session<State>, at: Step<State>): readonly Action[] | undefined {
  return at.actions ?? (session.game.actions && session.offered(at));
}

/** A game that is over may still offer something, such as a restart. */
export function isOffered<State>(session: Session<State>, action: Action, at: Step<State>): boolean {
  if (isCompound(action)) return partsOf(action).every((part) => isOffered(session, part, at));
  return isPassive(action) || (offersAt(session, at)?.some((offer) => sameAction(action, offer)) ?? true);
}

/** The game's own spelling of an action, since a formatter may have sorted the keys in a route file. */
export function asOffered<State>(session: Session<State>, action: Action, at: Step<State>): Action {
  return offersAt(session, at)?.find((offer) => sameAction(action, offer)) ?? action;
}
