import { resolve } from 'node:path';
import builder, { type TestCase } from 'junit-report-builder';
import { pathFrom } from './folder.ts';
import { headline, knownLines, playersOf, playsOf, warningsIn } from './phrases.ts';
import { allRuns, costOf, type Suite, standingOf, type TestRecord, totalUsage } from './suite.ts';
import { clip, oneLine, printable } from './text.ts';

const MAX_BODY = 50_000;

/** JUnit XML with one suite for each file and project. Attachments are named from `workspace`, as CI servers want. */
export function junitXml({ runner, tests }: Suite, root: string, workspace: string): string {
  const report = (builder as unknown as typeof builder.default).newBuilder().name(runner);
  const files = new Map<string, TestRecord[]>();
  for (const test of tests) {
    const name = attribute(test.project ? `[${test.project}] ${test.file}` : test.file);
    if (!files.has(name)) files.set(name, []);
    files.get(name)?.push(test);
  }
  for (const [name, members] of files) {
    const suite = report.testSuite().name(name);
    suite.time(seconds(members.reduce((sum, { ms }) => sum + ms, 0)));
    const taken = new Map<string, number>();
    for (const test of members) {
      // GitLab shows only the first of several tests with one name.
      const title = attribute(test.titles.join(' > '));
      const count = (taken.get(title) ?? 0) + 1;
      taken.set(title, count);
      const testCase = suite.testCase().className(name).file(attribute(test.file));
      testCase.name(count > 1 ? `${title} (${count})` : title).time(seconds(test.ms));
      addOutcome(testCase, test);
      addRuns(testCase, test, (file) => pathFrom(workspace, resolve(root, file)));
    }
  }
  return `${report.build()}\n`;
}

function addOutcome(testCase: TestCase, test: TestRecord): void {
  if (test.outcome === 'skipped') testCase.skipped();
  if (test.outcome !== 'failed') return;
  const standing = standingOf(test);
  const message = attribute(test.errors[0]?.message.trim().split('\n')[0] ?? 'failed');
  const type = standing === 'failed' ? attribute(test.errors[0]?.name ?? 'Error') : standing;
  const texts = test.errors.map(({ message, stack = '' }) =>
    stack.includes(message) ? stack : `${message}\n${stack}`,
  );
  if (standing === 'error' || test.outsideTest) testCase.error(message, type, body(texts));
  else testCase.failure(message, type).stacktrace(body(texts));
}

function addRuns(testCase: TestCase, test: TestRecord, attachment: (file: string) => string): void {
  if (test.retries) testCase.property('retries', String(test.retries));
  const { runs, earlierRuns = [] } = test;
  if (runs.length === 0) return;
  const properties = {
    verdict: standingOf(test),
    game: [...new Set(runs.map(({ game }) => game))].join(', '),
    seed: [...new Set(runs.map(({ seed }) => seed))].join(', '),
    playedBy: [...new Set(runs.flatMap(playersOf))].join(', '),
    ...totalUsage(allRuns(test)),
    cost: costOf(allRuns(test)) ?? '',
    route: runs
      .flatMap(playsOf)
      .flatMap(({ storedRoute }) => storedRoute?.status ?? [])
      .join(', '),
    findings: runs.flatMap(({ findings }) => findings.map(({ id }) => id)).join(', '),
  };
  for (const [name, value] of Object.entries(properties)) {
    if (value !== '') testCase.property(`gametask.${name}`, attribute(String(value)));
  }
  const files = runs.flatMap((run) => [run.diagnosis, ...run.findings.map(({ reproFile }) => reproFile)]);
  // No text from a game may pose as an attachment, which would make a CI server publish that file.
  const said = [
    ...earlierRuns.map((run) => `Earlier attempt: ${headline(run)}`),
    ...runs.flatMap((run) => [
      headline(run),
      ...warningsIn(run),
      ...[...knownLines(run), ...run.notes].map((note) => `Note: ${oneLine(note, 600)}`),
    ]),
  ].map((line) => line.replaceAll('[[ATTACHMENT', '[ [ATTACHMENT'));
  const attached = files.flatMap((file) => (file ? [`[[ATTACHMENT|${attachment(file)}]]`] : []));
  testCase.standardOutput(body([[...said, ...attached].join('\n')]));
}

const seconds = (ms: number): number => Math.round(ms) / 1000;

function attribute(text: string): string {
  return oneLine(text, 1000);
}

/** The builder splits only the first `]]>` of a CDATA section, and does that one twice if we have split it. */
function body(texts: string[]): string {
  let seen = 0;
  const text = clip(printable(texts.join('\n\n')), MAX_BODY);
  return text.replaceAll(']]>', (end) => (seen++ === 0 ? end : ']]]]><![CDATA[>'));
}
