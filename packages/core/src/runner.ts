// What the Vitest plugin and the Playwright fixture share. Every test file loads it, so the engine waits until it is used.

export const loadGameTest = (): Promise<typeof import('./runner/game-test.ts')> => import('./runner/game-test.ts');
export const loadAgent = (): Promise<typeof import('./runner/agent.ts')> => import('./runner/agent.ts');
export const loadReports = (): Promise<typeof import('./runner/reports.ts')> => import('./runner/reports.ts');

export type { TestRecord } from './report/suite.ts';
export type { Agent } from './runner/agent.ts';
export { type Declare, type DeclareSweep, declarer, type Options, type Register, testsFor } from './runner/declarer.ts';
export type { Site } from './runner/failure.ts';
export type { GameTest } from './runner/game-test.ts';
export { SCRIPT_TIMEOUT_MS } from './runner/limits.ts';
export { type GameMatchers, matchers } from './runner/matchers.ts';
export { projectOf } from './runner/project.ts';
export { partTitles, titleFor } from './runner/titles.ts';
