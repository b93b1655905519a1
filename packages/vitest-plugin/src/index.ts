export { gameBaseline, gameHunt, gameSweep, gameTask } from './declare.ts';
export { expect } from './expect.ts';
export { test } from './fixture.ts';
export { gametask, type PluginOptions } from './plugin.ts';
