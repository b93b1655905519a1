import type { SuiteRun } from '@gametask/core/base';
import { loadReports, type TestRecord } from '@gametask/core/runner';
import type { Reporter, SerializedError, TestModule, Vitest } from 'vitest/node';
import { placeOf, recordsOf, unhandledRecord } from './records.ts';

const WORKERS_STARTING_MS = 30;

const keyOf = ({ file, project, titles, repeat }: TestRecord): string =>
  JSON.stringify([file, project, titles, repeat]);

export class GameReporter implements Reporter {
  readonly isGameReporter = true;
  private readonly run: SuiteRun;
  private readonly parts = new Map<string, TestRecord>();
  private vitest!: Vitest;

  constructor(run: SuiteRun) {
    this.run = run;
  }

  onInit(vitest: Vitest): void {
    this.vitest = vitest;
  }

  onTestRunStart(): void {
    // This process is idle while the workers start, so the writers load then. A failure shows when they are needed.
    setTimeout(() => loadReports().catch(() => {}), WORKERS_STARTING_MS).unref();
  }

  onTestModuleEnd(module: TestModule): void {
    if (!this.vitest.config.mergeReports) return;
    // Every shard ran a file with a test in parts, and a merge keeps only the last one's results.
    for (const test of recordsOf(module))
      if ((test.runs[0]?.sweep ?? test.runs[0]?.baseline)?.part) this.parts.set(keyOf(test), test);
  }

  async onTestRunEnd(modules: readonly TestModule[], unhandled: readonly SerializedError[]): Promise<void> {
    this.run.end();
    const { config, logger } = this.vitest;
    const { reportSuite } = await loadReports();
    const loose = config.dangerouslyIgnoreUnhandledErrors ? [] : unhandled;
    const all = modules.flatMap(recordsOf).map((test): [string, TestRecord] => [keyOf(test), test]);
    // A merge lists such a file once for each shard.
    const records = (this.parts.size > 0 ? [...new Map([...all, ...this.parts])] : all).map(([, test]) => test);
    const tests = [...records, ...loose.map((error) => unhandledRecord(error, config.root))];
    const reporters = config.reporters.map((reporter) => (Array.isArray(reporter) ? reporter[0] : undefined));
    const places = [this.vitest.getRootProject(), ...this.vitest.projects].map(placeOf);
    const { text, failed } = await reportSuite(
      { runner: 'vitest', shard: config.shard, tests },
      {
        root: config.root,
        configPath: places.find(({ configPath }) => configPath)?.configPath,
        update: config.snapshotOptions.updateSnapshot,
        runnerAnnotates: reporters.includes('github-actions'),
      },
    );
    if (failed || [...this.parts.values()].some(({ outcome }) => outcome === 'failed')) process.exitCode = 1;
    if (text) logger.log(`${text}\n`);
  }
}
