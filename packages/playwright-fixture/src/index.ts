export { gameBaseline, gameHunt, gameSweep, gameTask } from './declare.ts';
export { expect } from './expect.ts';
export { test } from './fixture.ts';
// Playwright takes a reporter from a module's default export: `reporter: [['list'], ['gametask/playwright']]`.
export { GameReporter as default } from './reporter.ts';
