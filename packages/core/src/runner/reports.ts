import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import chalk from 'chalk';
import type { Host } from '../contract/host.ts';
import { messageOf } from '../lib/errors.ts';
import { redactJson } from '../lib/secrets.ts';
import { printable } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';
import { removeReport, writeReport } from '../report/files.ts';
import { annotations, jobSummary } from '../report/github.ts';
import { htmlReport } from '../report/html/page.ts';
import { junitXml } from '../report/junit.ts';
import { lcovText, linesIn } from '../report/lines.ts';
import { inFileOrder, reportedTests, type Suite, type TestRecord } from '../report/suite.ts';
import { type SummaryRow, summarise } from '../report/summary.ts';
import { restoreFiles } from './diagnoses.ts';
import { sweepRoutes } from './obsolete.ts';
import { type Project, projectOf } from './project.ts';
import { rebase } from './rebase.ts';

export interface ReportOptions extends Pick<Host, 'root' | 'configPath' | 'update'> {
  /** Whether the runner's own GitHub reporter already annotates failures. */
  runnerAnnotates?: boolean;
  /** Set if some of a file's tests may be missing from the suite, so that no route can be called obsolete. */
  filtered?: boolean;
}

export interface Reported {
  /** To print after the runner's own summary. */
  text: string;
  /** A report could not be written, or a sweep that was played in parts has failed. The run should fail too. */
  failed: boolean;
}

/** Writes every report of a suite. Its tests name their files by absolute path. */
export async function reportSuite(given: Suite, options: ReportOptions): Promise<Reported> {
  const project = await projectOf(options);
  const { root, outputDir } = project;
  const problems: string[] = [];
  const tests: TestRecord[] = [];
  const projects = new Map<string, Project>();
  const joins = !given.shard && given.tests.some(({ runs }) => runs[0]?.sweep?.part);
  const whole = joins ? await (await import('./sweep-parts.ts')).joinSweeps(given.tests, options) : undefined;
  for (const { titles, errors, ...rest } of whole?.tests ?? given.tests) {
    const test = { ...rest, ...redactJson({ titles, errors }) };
    const key = JSON.stringify(test.ranIn);
    const own = projects.get(key) ?? (test.ranIn ? await projectOf(test.ranIn) : project);
    projects.set(key, own);
    problems.push(...restoreFiles([{ ...test, file: pathFrom(own.root, test.file) }], own));
    tests.push({ ...test, runs: test.runs.map((run) => rebase(run, own.root, root)) });
  }
  const suite = { ...given, tests: inFileOrder(tests.map((test) => ({ ...test, file: pathFrom(root, test.file) }))) };
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY, GITHUB_WORKSPACE, CI_PROJECT_DIR, WORKSPACE } = process.env;
  const workspace = GITHUB_WORKSPACE || CI_PROJECT_DIR || WORKSPACE || process.cwd();
  const suffix = suite.shard ? `${suite.runner}-${suite.shard.index}-of-${suite.shard.count}` : suite.runner;
  const rows = summarise(suite, options.filtered ? [] : await sweepRoutes(tests, root, options.update), root);
  const files = new Map([[join(outputDir, `junit-${suffix}.xml`), junitXml(suite, root, workspace)]]);

  const page = join(outputDir, `report-${suffix}.html`);
  if (reportedTests(suite).length > 0) files.set(page, htmlReport(suite, rows, root));
  else removeReport(page);

  const [lcov, lines] = [join(outputDir, `lcov-${suffix}.info`), linesIn(suite)];
  if (lines.length > 0) files.set(lcov, lcovText(lines));
  else removeReport(lcov);

  const written: string[] = [];
  for (const [file, content] of files) {
    const problem = writeReport(file, content);
    if (problem) problems.push(problem);
    else written.push(pathFrom(process.cwd(), file));
  }
  if (GITHUB_STEP_SUMMARY && rows.length > 0) {
    try {
      appendFileSync(GITHUB_STEP_SUMMARY, jobSummary(suite, rows));
    } catch (error) {
      problems.push(`could not write the job summary: ${messageOf(error)}`);
    }
  }
  const commands = GITHUB_ACTIONS === 'true' ? annotations(suite, root, workspace, !options.runnerAnnotates) : [];
  const closing = [
    ...rows,
    { label: 'Reports', lines: rows.length > 0 ? written : [] },
    { label: 'Error', lines: problems },
  ];
  return {
    text: [...commands, ...closing.flatMap(terminalLines)].join('\n'),
    failed: problems.length > 0 || !!whole?.failed,
  };
}

const COLOURS: Record<string, (text: string) => string> = {
  Error: chalk.red,
  Failed: chalk.red,
  Differences: chalk.red,
  Suspicions: chalk.yellow,
  Repairs: chalk.yellow,
  Obsolete: chalk.yellow,
};

/** In the columns of Vitest's own summary. */
function terminalLines({ label, lines }: SummaryRow): string[] {
  const colour = COLOURS[label] ?? String;
  return lines
    .flatMap((entry) => entry.split('\n'))
    .map((line, index) => `${chalk.dim((index === 0 ? label : '').padStart(11))}  ${colour(printable(line))}`);
}
