export type { Player, PlayOptions } from '../task/playthrough.ts';
export { type Agent, createAgent, type StartOptions } from './agent.ts';
export type { GameMatchers } from './matchers.ts';
