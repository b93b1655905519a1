export type { Player, PlayOptions } from '../task/playthrough.ts';
export { type Agent, createAgent, type StartOptions } from './agent.ts';
