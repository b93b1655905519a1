import type { Action } from '../game/contract.ts';
import { canonical } from '../game/hash.ts';
import type { Session } from '../game/session.ts';
import { actionText, isPassive, type Step } from '../game/step.ts';
import { tokensIn } from '../perception/words.ts';

/** Words that only ever answer a pop-up, and words that do so when the action has just appeared. */
const ALWAYS_DISMISSES = /^(?:dismiss|acknowledge|ack|ok|okay|continue)$/;
const MAY_DISMISS = /^(?:close|skip|next|later|cancel|confirm|resume|popup|modal|notice)$/;
const MOST_BUTTONS = 3;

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

export function isOffered<State>(session: Session<State>, action: Action, at: Step<State>): boolean {
  return isPassive(action) || (offersAt(session, at)?.some((offer) => sameAction(action, offer)) ?? true);
}

/** The actions that look like the way past a pop-up, best first. None, if nothing looks like one. */
export function waysPastPopUp<State>(session: Session<State>, at: Step<State>): Action[] {
  const offers = offersAt(session, at) ?? [];
  const earlier = (at.before && offersAt(session, at.before)) ?? [];
  const isNew = (action: Action): boolean => !earlier.some((offer) => sameAction(action, offer));
  const says = (words: RegExp, action: Action): boolean =>
    tokensIn(actionText(session.perception.meaning(action, at))).some((token) => words.test(token));
  const worded = offers.filter(
    (action) => says(ALWAYS_DISMISSES, action) || (says(MAY_DISMISS, action) && isNew(action)),
  );
  if (worded.length > 0) return worded;
  // A screen that has been taken over: a few buttons, all of kinds that were not there a moment ago.
  const takenOver =
    offers.length <= MOST_BUTTONS && offers.every(({ kind }) => !earlier.some((offer) => offer.kind === kind));
  return takenOver && (at.before || offers.length === 1) ? [...offers] : [];
}
