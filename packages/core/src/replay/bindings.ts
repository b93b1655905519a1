import type { Action } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import { isOffered, offersAt, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { actionsMeant, isInState, isMeant } from './identity.ts';
import { aimOf, type RouteStep } from './route.ts';

/** The ids that a route holds, and what they turn out to be in one game. */
export class Bindings<State> {
  private readonly session: Session<State>;
  private readonly known = new Map<string, Action>();
  private idsAreNew = false;

  constructor(session: Session<State>) {
    this.session = session;
  }

  /** The action that now means what the step meant; or the step's own, if none does. */
  actionFor(step: RouteStep, at: Step<State>): Action {
    const { session } = this;
    if (!step.means && !step.mayMean) return step.do;
    const hasId = !sameAction(step.do, aimOf(step));
    const key = canonical(step.do);
    const known = this.known.get(key) ?? step.do;
    const isIt = hasId && isMeant(step, known, at);
    const isAtHand =
      step.unlisted || !offersAt(session, at) ? isInState(step, known, at) : isOffered(session, known, at);
    if (isAtHand && (isIt || (hasId && !step.means))) return known;
    // The very thing is still there and out of reach, so another of its name would be another way to the goal.
    if (isIt && isInState(step, known, at) && !this.idsAreNew) return known;
    const alike = actionsMeant(session, step, at);
    const action = alike[step.nth ?? 0] ?? alike[0];
    if (!action) return known;
    this.idsAreNew = true;
    if (hasId) this.known.set(key, action);
    return action;
  }
}
