export type { Player, PlayOptions } from '../run/scripted-player.ts';
export { type Agent, createAgent, type StartOptions } from './agent.ts';
export type { GameMatchers } from './matchers.ts';
