export { type Beliefs, withBeliefs } from './beliefs/beliefs.ts';
export {
  type Agent,
  type AmbientEvent,
  defineWorld,
  type Proposal,
  type WorldDefinition,
  type WorldState,
} from './engine/definition.ts';
export type { Edit } from './engine/edits.ts';
export { type TestedState, worldGame } from './engine/game.ts';
export type { Commit } from './engine/history.ts';
export { openWorld, type World } from './engine/world.ts';
export type { ListedBug } from './studio/bench/own.ts';
export { studioGame } from './studio/files.ts';
