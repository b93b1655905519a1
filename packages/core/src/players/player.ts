import type { Action } from '../contract/game.ts';
import type { Stop } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';

export type Decision<State> =
  { action: Action; by: 'planner' | 'model'; reason?: string } | { returnTo: Step<State> } | { stop: Stop };

/** Chooses moves. Only the loop touches the game. */
export interface Policy<State> {
  next(step: Step<State>): Promise<Decision<State>>;
}

/** Why play cannot go on from a step at which nothing is on offer. */
export function stopAt<State>({ fault, over }: Step<State>): Decision<State> {
  if (fault) return { stop: { reason: 'fault', message: `the game could not go on after a ${fault.kind}` } };
  return { stop: { reason: 'over', message: over ? 'the game ended' : 'no action is on offer' } };
}
