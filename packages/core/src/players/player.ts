import type { Action } from '../contract/game.ts';
import type { Stop } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';

export type Decision<State> =
  { action: Action; by: 'planner' | 'model'; reason?: string } | { returnTo: Step<State> } | { stop: Stop };

/** Chooses moves. Only the loop touches the game. */
export interface Policy<State> {
  next(step: Step<State>): Promise<Decision<State>>;
}
