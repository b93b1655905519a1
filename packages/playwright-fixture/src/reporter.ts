import { existsSync } from 'node:fs';
import { beginSuite, readText } from '@gametask/core/base';
import { loadReports } from '@gametask/core/runner';
import type { FullConfig, Reporter, Suite, TestError } from '@playwright/test/reporter';
import { placeOf } from './host.ts';
import { looseRecord, recordOf } from './records.ts';

const FILTER = /^(?:-[gG]|--(?:grep|last-failed|only-changed|test-list|ui)|merge-reports$|test-server$)|:\d+$/;

/** Adds the closing summary, JUnit and the HTML report to whatever reporters are set. */
export class GameReporter implements Reporter {
  private readonly run = beginSuite();
  private readonly errors: TestError[] = [];
  private begun: { config: FullConfig; suite: Suite } | undefined;
  private text = '';
  private failed = false;

  /** So that Playwright still adds its own terminal reporter if this is the only one. */
  printsToStdio(): boolean {
    return false;
  }

  onBegin(config: FullConfig, suite: Suite): void {
    this.begun = { config, suite };
  }

  onError(error: TestError): void {
    this.errors.push(error);
  }

  async onEnd(): Promise<{ status: 'failed' } | undefined> {
    this.run.end();
    if (!this.begun || process.argv.includes('--list')) return undefined;
    const { config, suite } = this.begun;
    const { reportSuite } = await loadReports();
    const place = placeOf(config);
    const tests = [
      ...this.errors.map((error) => looseRecord(error, config.rootDir)),
      ...suite.allTests().map((test) => recordOf(test, config.rootDir)),
    ];
    const shard = config.shard ? { index: config.shard.current, count: config.shard.total } : undefined;
    const options = {
      ...place,
      filtered: mayBeFiltered(config, new Set(tests.map(({ file }) => file))),
      runnerAnnotates: config.reporter.some(([name]) => name === 'github'),
    };
    const { text, failed } = await reportSuite({ runner: 'playwright', shard, tests }, options);
    this.text = text;
    this.failed = failed;
    return failed ? { status: 'failed' } : undefined;
  }

  /** After every reporter's `onEnd`, so that the summary comes last. */
  async onExit(): Promise<void> {
    // A JSON or JUnit reporter with no file owns the standard output.
    const ownsOutput = this.begun?.config.reporter.some(
      ([name, set]) => /^(?:json|junit)$/.test(name) && !set?.outputFile,
    );
    if (this.text) (ownsOutput ? process.stderr : process.stdout).write(`\n${this.text}\n`);
    // A merge exits with 0 whatever the status, unless a reporter throws. No shard has failed in its place.
    if (this.failed && process.argv.includes('merge-reports'))
      throw Object.assign(new Error('gametask failed the merge; its summary says why'), { stack: undefined });
  }
}

/** Playwright does not tell of the tests that it left out, whose routes must not be taken for obsolete. */
function mayBeFiltered(config: FullConfig, files: Set<string>): boolean {
  const greps = [config, ...config.projects].some(({ grep, grepInvert }) => String(grep) !== '/.*/' || grepInvert);
  if (greps || config.shard || process.env.PWTEST_WATCH || process.argv.some((word) => FILTER.test(word))) return true;
  return [...files].some((file) => !existsSync(file) || /\.only\b/.test(readText(file)));
}
