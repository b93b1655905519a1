import type { Stop } from '../game/budget.ts';
import type { Action } from '../game/contract.ts';
import type { Step } from '../game/step.ts';

export type Move<State> =
  { action: Action; by: 'planner' | 'model'; reason?: string } | { returnTo: Step<State> } | { stop: Stop };

/** Chooses moves. Only the loop touches the game. */
export interface Player<State> {
  next(step: Step<State>): Promise<Move<State>>;
}
