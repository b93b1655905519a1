import type { Action } from '../contract/game.ts';
import { isPassive, type Step } from '../contract/step.ts';
import { Trail } from '../contract/trail.ts';
import { canonical } from '../lib/hash.ts';
import type { Session } from './session.ts';

/** The reason given for an action that a probe sends although it is not on offer. */
export const OFF_MENU = 'not on offer: the game should refuse it';

export function sameAction(one: Action, other: Action): boolean {
  for (const param in one) if (typeof one[param] !== 'object' && one[param] !== other[param]) return false;
  return canonical(one) === canonical(other);
}

/** A scripted game may list no actions at all, and then any may be sent. */
export function isOffered<State>(session: Session<State>, action: Action, at: Step<State>): boolean {
  if (isPassive(action) || (!at.actions && !session.game.actions && !at.over)) return true;
  return session.offered(at).some((offered) => sameAction(offered, action));
}

const REFUSALS_FOR_EACH_SLIP = 3;

/**
 * A game promises nothing about actions that it did not offer: many trust their menu, or throw. So what follows from
 * one is never confirmed, and is reported only of a game that refuses most others.
 */
export class OffMenu {
  private readonly slipped = new Trail<true>();
  private readonly unrefused = new Trail<true>();
  private readonly refusedKinds = new Set<string>();
  private readonly slippedKinds = new Set<string>();
  private refusals = 0;

  hear(step: Step<unknown>, changed: () => boolean): void {
    if (this.unrefused.at(step.before) || (step.reason === OFF_MENU && !step.rejected)) this.unrefused.set(step, true);
    if (this.slipped.at(step.before)) this.slipped.set(step, true);
    else if (step.reason !== OFF_MENU) return;
    else if (step.fault || step.errors.length > 0 || changed()) {
      this.slipped.set(step, true);
      this.slippedKinds.add(step.action.kind);
    } else if (step.by === 'probe') {
      this.refusals++;
      this.refusedKinds.add(step.action.kind);
    }
  }

  /** Whether the line of play holds such an action that the game did not simply refuse. */
  taints(step: Step<unknown>): boolean {
    return this.slipped.at(step) === true;
  }

  /** The same, or one that only seemed to do nothing: it may have changed what the state does not show. */
  clouds(step: Step<unknown>): boolean {
    return this.taints(step) || this.unrefused.at(step) === true;
  }

  get guarded(): boolean {
    const slips = this.slippedKinds.size;
    return this.refusals >= slips * REFUSALS_FOR_EACH_SLIP && this.refusedKinds.size >= slips;
  }

  get worthTrying(): boolean {
    return this.slippedKinds.size < 2 || this.guarded;
  }
}
