import type { RouteFacts, Stop } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';

/** How play for a goal ended. */
export interface Attempt<State> {
  completed: boolean;
  /** The step at which `done` held, or else the furthest that play came. */
  last: Step<State>;
  stop?: Stop;
  routeFacts?: RouteFacts;
  /** Writes the new route, once the run is known to have passed. */
  keepRoute?: () => Promise<void>;
}

export interface ReachOptions {
  /** In a scripted test the game must stay where play leaves it: no reset and no load. */
  forwardOnly: boolean;
  /** Which `play` of its test this is, from 0. */
  index: number;
}
