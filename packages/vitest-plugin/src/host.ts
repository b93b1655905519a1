import type { Host, Run } from '@gametask/core/base';
import { notedSources } from '@gametask/core/base';
import { inject, type RunnerTask, type RunnerTestCase, type TestContext } from 'vitest';

/** What a test leaves in `task.meta`, which survives sharding and merging. */
export interface GameMeta {
  runs: Run[];
  earlierRuns: Run[];
  /** Vitest keeps the errors of all attempts in one list: those before this index are not the last attempt's. */
  firstError: number;
  /** The files and folders of games that the spec does not import. */
  sources?: string[];
}

declare module 'vitest' {
  interface TaskMeta {
    gametask?: GameMeta;
  }
  interface ProvidedContext {
    gametask?: { configPath?: string };
    /** `files` are run by every shard. */
    gametaskShard?: { index: number; count: number; files: string[] };
  }
}

interface WorkerConfig {
  root: string;
  testTimeout: number;
  coverage: { enabled?: boolean; provider?: string };
  snapshotOptions: { updateSnapshot: Host['update'] };
}

/** Vitest has no public way to read these inside a test, and they are needed without the plugin too. */
export function workerConfig(): WorkerConfig {
  return (globalThis as unknown as { __vitest_worker__: { config: WorkerConfig } }).__vitest_worker__.config;
}

export function hostOf({ task, signal }: Pick<TestContext, 'task' | 'signal'>): Host {
  const { root, snapshotOptions, coverage } = workerConfig();
  return {
    // After a timeout, the signal stays aborted for the retries.
    signal: signal.aborted ? undefined : signal,
    workerIndex: Math.max(0, Number(process.env.VITEST_POOL_ID ?? 1) - 1),
    root,
    configPath: inject('gametask')?.configPath,
    countsLines: coverage.enabled && coverage.provider !== 'istanbul',
    update: snapshotOptions.updateSnapshot,
    test: {
      project: task.file.projectName || undefined,
      file: task.file.filepath,
      titles: titlesOf(task),
      line: task.location?.line,
      repeat: repeatOf(task),
      retry: task.result?.retryCount ?? 0,
    },
    specTests: () => ({ declared: testsIn(task.file).map(titlesOf), whole: true }),
  };
}

/** Starts an attempt's record, keeping the runs of those before it. */
export function beginAttempt(task: Readonly<RunnerTestCase>): GameMeta {
  const { runs = [], earlierRuns = [] } = task.meta.gametask ?? {};
  task.meta.gametask = {
    runs: [],
    earlierRuns: [...earlierRuns, ...runs],
    firstError: task.result?.errors?.length ?? 0,
  };
  return task.meta.gametask;
}

export function endAttempt(meta: GameMeta, runs: Run[]): void {
  meta.runs = runs;
  meta.sources = notedSources();
}

function testsIn(task: Readonly<RunnerTask>): Readonly<RunnerTask>[] {
  return task.type === 'suite' ? task.tasks.flatMap(testsIn) : [task];
}

function titlesOf(task: Readonly<RunnerTask>): string[] {
  return [...(task.suite ? titlesOf(task.suite) : []), task.name];
}

const repeats = new WeakMap<object, number>();

function repeatOf(test: Readonly<RunnerTestCase>): number {
  if (!repeats.has(test)) {
    const counts = new Map<string, number>();
    for (const task of testsIn(test.file)) {
      const key = JSON.stringify(titlesOf(task));
      repeats.set(task, counts.get(key) ?? 0);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return repeats.get(test) ?? 0;
}
