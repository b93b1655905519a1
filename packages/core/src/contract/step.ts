import type { Change } from '../lib/snapshot.ts';
import type { Action } from './game.ts';
import type { Violation } from './oracle.ts';
import { isCompound, partsOf, REJOIN } from './party.ts';
import type { Rendered } from './rendered.ts';

/** Who chose an action. `return` is the way back to an earlier state, and `proof` is reproducing and shrinking. */
export type PlayerName = 'script' | 'route' | 'planner' | 'model' | 'probe' | 'return' | 'proof';

/** The game threw, died or never answered. */
export interface Fault {
  kind: 'crash' | 'hang';
  message: string;
  stack?: string;
}

/** An action and what came of it. Steps link back to the reset, so each one also names a place to return to. */
export interface Step<State> {
  /** Actions since the reset, whose own step is number 0. */
  readonly number: number;
  readonly before: Step<State> | undefined;
  /** The seed of the reset that this line of play began with. */
  readonly seed: number;
  readonly action: Action;
  /** No move was made: this is the reset, a look for late effects, or a save and load. */
  readonly passive: boolean;
  readonly by: PlayerName;
  readonly reason: string | undefined;
  /** The action was not on offer, and was sent to see that the game refuses it. */
  readonly unoffered: boolean;
  /** Here or earlier in this line of play, such an action changed the state or raised an error. */
  readonly acceptedUnoffered: boolean;
  /** The same, or one was not refused and only seemed to do nothing: it may have changed what the state hides. */
  readonly followsUnoffered: boolean;
  readonly state: State;
  readonly previous: State;
  readonly first: State;
  readonly changes: readonly Change[];
  readonly text: string;
  /** As the game offered them, if it did. */
  readonly actions: readonly Action[] | undefined;
  readonly rejected: boolean;
  readonly over: boolean;
  readonly errors: readonly string[];
  readonly rendered?: Rendered;
  readonly fault: Fault | undefined;
  readonly ms: number;
  readonly violations: Violation[];
  /** What each `Trail` holds here. It is on the step since weak maps of a long run's steps slow the collector. */
  readonly trails: Map<object, unknown>;
}

/** The session takes these itself; they never reach `act`. */
export const RESET: Action = { kind: '$reset' };
/** The game's `reload`, or else a save and a load. Send it where `Session.canReload`. */
export const RELOAD: Action = { kind: '$reload' };
/** With `ms`: wait that long, then call `observe`. */
export const OBSERVE = '$observe';
/** What people are shown for it. */
export const LOOK_AGAIN = '(look again)';

export function isPassive({ kind }: Action): boolean {
  return kind === RESET.kind || kind === RELOAD.kind || kind === OBSERVE;
}

/** The steps after the reset (or after step number `since`), up to and including this one. */
export function stepsTo<State>(last: Step<State>, since = 0): Step<State>[] {
  const steps: Step<State>[] = [];
  for (let step: Step<State> | undefined = last; step && step.number > since; step = step.before) steps.push(step);
  return steps.reverse();
}

export function actionsTo<State>(last: Step<State>, since = 0): Action[] {
  return stepsTo(last, since).map((step) => step.action);
}

/** `attack bandit`, as a person would say it. */
export function actionText(action: Action): string {
  const { kind, ...params } = action;
  if (isCompound(action))
    return [...(kind === REJOIN ? [`${kind} ${action.seat}`] : []), ...partsOf(action).map(actionText)].join(' + ');
  const values = Object.values(params).map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  return [kind, ...values].join(' ');
}
