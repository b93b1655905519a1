import type { Action } from '../contract/game.ts';
import { type Step, stepsTo } from '../contract/step.ts';
import { ALWAYS_DISMISSES, MAY_DISMISS } from '../perception/english/verbs.ts';
import { tokensIn } from '../perception/english/words.ts';
import { offersAt, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';

const MOST_BUTTONS = 3;
const RECENT_STEPS = 200;

const isWait = ({ kind }: Action): boolean => kind === 'wait';

/** The actions that look like the way past a pop-up. None, if nothing looks like one. */
export function waysPastPopUp<State>(session: Session<State>, at: Step<State>): readonly Action[] {
  // A death screen takes over too, but coming back to life is no small difference.
  if (session.perception.vitals(at).some(({ value }) => value <= 0) && at.changes.some(({ after }) => after === 0))
    return [];
  const worded = dismissals(session, at);
  return worded.length > 0 ? worded : takeover(session, at);
}

/** Whether a step did no more than get past a pop-up. Answering a question that matters does more. */
export function onlyAnswersPopUp<State>(session: Session<State>, { action, before, changes }: Step<State>): boolean {
  const at = before as Step<State>;
  if (!waysPastPopUp(session, at).some((way) => sameAction(way, action))) return false;
  // A page of a pop-up may give way to the next. A blow moves the same number as the blow before it, but further.
  const turnsPage = (after: unknown): boolean => typeof after !== 'number' && sameAction(at.action, action);
  const undoes = changes.every(
    ({ path, field, after }) =>
      session.perception.noise.covers(field) ||
      at.changes.some((earlier) => earlier.path === path && (after === earlier.before || turnsPage(after))),
  );
  return undoes || dismissals(session, at).length > 0;
}

/** Whether an answer to what came up at `arrival` was a real move: it cost something, or it was a choice with an outcome. */
export function mattered<State>(session: Session<State>, answer: Step<State>, arrival: Step<State>): boolean {
  const at = answer.before as Step<State>;
  if (dismissals(session, at).some((way) => sameAction(way, answer.action))) return false;
  const overlaps = (one: string, other: string): boolean => one.startsWith(other) || other.startsWith(one);
  const outcome = session.perception
    .meaningful(answer)
    .filter(({ field }) => !arrival.changes.some((earlier) => overlaps(earlier.field, field)));
  if (offersAt(session, at)?.length !== 1) return outcome.length > 0;
  return outcome.some(
    ({ before, after }) => after === undefined || (typeof after === 'number' && after < Number(before)),
  );
}

export function dismissals<State>(session: Session<State>, at: Step<State>): Action[] {
  const { kind: _, ...justUsed } = at.action;
  const appeared = (action: Action): boolean => {
    if (!at.before) return at.actions !== undefined;
    // `close locker` also appears, right after `open locker`.
    if (Object.values(justUsed).some((value) => Object.values(action).includes(value))) return false;
    return !offersAt(session, at.before)?.some((offer) => sameAction(action, offer));
  };
  return (offersAt(session, at) ?? []).filter((action) => {
    const words = tokensIn(session.perception.label(action, at));
    // Templates may offer `continue` at all times. A game that does so itself means a move by it.
    if (!at.actions && words.includes('continue')) return true;
    return words.some((word) => ALWAYS_DISMISSES.test(word) || (MAY_DISMISS.test(word) && appeared(action)));
  });
}

/** A screen that has been taken over: a few buttons, all of kinds that were not there a moment ago. */
function takeover<State>(session: Session<State>, at: Step<State>): readonly Action[] {
  const offers = offersAt(session, at) ?? [];
  if (offers.length > (at.before ? MOST_BUTTONS : 1)) return [];
  const earlier = (at.before && offersAt(session, at.before)) ?? [];
  // A game that can only be waited for is busy, and what it offers afterwards is its usual screen.
  if ((offers.length > 0 && offers.every(isWait)) || (earlier.length > 0 && earlier.every(isWait))) return [];
  // The second page of a pop-up has the same lone button as the first.
  const goesOn = offers.length === 1 && earlier.length === 1 && sameAction(at.action, offers[0] as Action);
  if (!goesOn && offers.some(({ kind }) => earlier.some((offer) => offer.kind === kind))) return [];
  return offers.some(({ kind }) => isUsualMove(session, kind, at)) ? [] : offers;
}

/** A pop-up's buttons go when one is pressed. A move such as ending the turn has stayed on offer beside others. */
function isUsualMove<State>(session: Session<State>, kind: string, at: Step<State>): boolean {
  const isThere = (step: Step<State>): boolean => !!offersAt(session, step)?.some((offer) => offer.kind === kind);
  return stepsTo(at, Math.max(0, at.number - RECENT_STEPS)).some(
    (step) =>
      !step.passive && !step.rejected && step.action.kind !== kind && isThere(step) && isThere(step.before ?? step),
  );
}
