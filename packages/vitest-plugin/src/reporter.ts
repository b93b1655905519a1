import type { SuiteRun } from '@gametask/core/base';
import { loadReports } from '@gametask/core/runner';
import type { Reporter, SerializedError, TestModule, Vitest } from 'vitest/node';
import { placeOf, recordsOf, unhandledRecord } from './records.ts';

const WORKERS_STARTING_MS = 30;

export class GameReporter implements Reporter {
  readonly isGameReporter = true;
  private readonly run: SuiteRun;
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

  async onTestRunEnd(modules: readonly TestModule[], unhandled: readonly SerializedError[]): Promise<void> {
    this.run.end();
    const { config, logger } = this.vitest;
    const { reportSuite } = await loadReports();
    const loose = config.dangerouslyIgnoreUnhandledErrors ? [] : unhandled;
    const tests = [...modules.flatMap(recordsOf), ...loose.map((error) => unhandledRecord(error, config.root))];
    const reporters = config.reporters.map((reporter) => (Array.isArray(reporter) ? reporter[0] : undefined));
    const places = [this.vitest.getRootProject(), ...this.vitest.projects].map(placeOf);
    const { text, written } = await reportSuite(
      { runner: 'vitest', shard: config.shard, tests },
      {
        root: config.root,
        configPath: places.find(({ configPath }) => configPath)?.configPath,
        update: config.snapshotOptions.updateSnapshot,
        runnerAnnotates: reporters.includes('github-actions'),
      },
    );
    if (!written) process.exitCode = 1;
    if (text) logger.log(`${text}\n`);
  }
}
