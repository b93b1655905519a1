export type { Action, Connect, Game, GameContext, Json, Observation } from './game/contract.ts';
export { TaskError } from './game/errors.ts';
