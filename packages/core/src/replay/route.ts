import type { Action } from '../contract/game.ts';
import { actionText, LOOK_AGAIN, OBSERVE } from '../contract/step.ts';

/** One line of a route: an action, or a run of the same action. */
export interface RouteStep {
  do: Action;
  /** By parameter, the name of the thing that its id pointed to. */
  means?: Record<string, string>;
  /** The same for a value that may be no id at all. It is never stored: a second game shows which it is. */
  mayMean?: Record<string, string>;
  /** Which of several things with that name, from 0. */
  nth?: number;
  times?: number;
  /** Fields that show the step has done its work, with how many of its repeats changed each. Never values. */
  changes?: Record<string, number>;
  /** It answered a pop-up, which may not come next time. */
  optional?: boolean;
  /** The game refused it then, so a refusal now does not count against the route. */
  refused?: boolean;
  /** It was not on offer then either, so it is sent all the same. */
  unlisted?: boolean;
  /** It lies in a stretch that depends on chance or timing, and is only the first thing to try there. */
  loose?: boolean;
  /** No game got through its stretch without it, so one that does has changed. */
  needed?: boolean;
  /** For a step that only these dice allow, such as a rolled code: a hash of what the game had shown by then. */
  seen?: string;
  /** What the stretch that ends here achieves. One that ends the route achieves the goal. */
  until?: FieldTest[];
}

/** Something that is true of a field. In a list, `is` goes by an item's name. */
export interface FieldTest {
  field: string;
  is?: string | number | boolean;
  atLeast?: number;
  atMost?: number;
  /** It is true of at least so many of the field's values, if that is not 1. */
  count?: number;
  /** Or of no more than so many. */
  left?: number;
}

export interface Route {
  steps: RouteStep[];
  /** It did not repeat when it was checked, so it is never stale. */
  hint?: boolean;
  /** A person played it, with no goal named, so it may go on past a task's goal. */
  played?: boolean;
  /** Of version 1, which makes no allowance for other dice or tuned numbers. */
  rigid?: boolean;
}

export function meaningOfStep(step: RouteStep): Action {
  return step.means ? { ...step.do, ...step.means } : step.do;
}

export function aimOf(step: RouteStep): Action {
  return { ...step.do, ...step.mayMean, ...step.means };
}

export function withoutGuesses({ mayMean: _, ...step }: RouteStep): RouteStep {
  return step.means ? step : { ...step, nth: undefined };
}

export function labelOf(step: RouteStep): string {
  return step.do.kind === OBSERVE ? LOOK_AGAIN : actionText(meaningOfStep(step));
}
