import type { Run, Usage, Verdict } from '../contract/run.ts';
import { money } from '../lib/text.ts';
import type { TestPlace } from './diagnosis.ts';

/** One test as its runner saw it, whether or not it played a game. */
export interface TestRecord extends TestPlace {
  /** How many earlier tests in the file have the same titles. */
  repeat?: number;
  /** The runner's own result, after retries. Reports never contradict it. */
  outcome: 'passed' | 'failed' | 'skipped';
  ms: number;
  retries?: number;
  /** Those of the last attempt. */
  errors: { message: string; name?: string; stack?: string }[];
  /** Set for a file or hook that failed outside any test. */
  outsideTest?: boolean;
  /** Where the test looked for its settings, if a suite's tests may differ in that. */
  ranIn?: { root: string; configPath?: string };
  runs: Run[];
  /** From attempts that were retried. */
  earlierRuns?: Run[];
}

/** One run of the suite, of one shard, or of shards merged. */
export interface Suite {
  runner: 'vitest' | 'playwright';
  shard?: { index: number; count: number };
  tests: TestRecord[];
}

/** `failed` is a game test that the runner failed for a reason of its own, such as an assertion. */
export type Standing = Verdict | 'failed';

export const STANDINGS: Standing[] = ['bug', 'error', 'stale', 'gave-up', 'missed', 'failed', 'passed'];

export function standingOf({ outcome, runs, outsideTest }: TestRecord): Standing {
  if (outcome !== 'failed') return 'passed';
  if (outsideTest) return 'error';
  return STANDINGS.slice(0, -2).find((verdict) => runs.some((run) => run.verdict === verdict)) ?? 'failed';
}

export function gameTests({ tests }: Suite): TestRecord[] {
  return tests.filter(({ runs, outcome }) => runs.length > 0 && outcome !== 'skipped');
}

/** A spec that did not load, a hook that failed before play, an unhandled error, or an ordinary test that failed. */
export function otherFailures({ tests }: Suite): TestRecord[] {
  return tests.filter(({ runs, outcome }) => runs.length === 0 && outcome === 'failed');
}

/** No report may look green while the runner is red. */
export function reportedTests(suite: Suite): TestRecord[] {
  return [...otherFailures(suite), ...gameTests(suite)];
}

export const allRuns = ({ runs, earlierRuns = [] }: TestRecord): Run[] => [...earlierRuns, ...runs];

export function totalUsage(runs: Run[]): Usage {
  const sum = (key: keyof Usage): number => runs.reduce((total, { usage }) => total + usage[key], 0);
  return {
    actions: sum('actions'),
    modelCalls: sum('modelCalls'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
  };
}

/** The order in which workers and shards finished must not show in a report. */
export function inFileOrder(tests: TestRecord[]): TestRecord[] {
  const key = ({ file, project = '' }: TestRecord): string => `${file}\n${project}`;
  return tests.toSorted((a, b) => (key(a) === key(b) ? (a.line ?? 0) - (b.line ?? 0) : key(a) < key(b) ? -1 : 1));
}

/** Undefined unless the model's prices are set. */
export function costOf(runs: Run[]): string | undefined {
  const costs = runs.flatMap(({ modelUse }) => modelUse?.cost ?? []);
  return costs.length > 0 ? money(costs.reduce((sum, cost) => sum + cost)) : undefined;
}
