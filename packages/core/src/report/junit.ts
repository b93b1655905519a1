import { resolve } from 'node:path';
import builder, { type TestCase } from 'junit-report-builder';
import { clip, oneLine, printable } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';
import { headline, knownLines, playersOf, playsOf, warningsIn } from './phrases.ts';
import { allRuns, costOf, type Suite, standingOf, type TestRecord, totalUsage } from './suite.ts';

const MAX_BODY = 50_000;

/**
 * JUnit XML that fits Jenkins's junit-10.xsd, with one suite for each file and project. Attachments are named from
 * `workspace`, as CI servers want.
 */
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
    for (const [property, value] of propertiesOf(members)) suite.property(property, value);
    const taken = new Map<string, number>();
    for (const test of members) {
      // GitLab shows only the first of several tests with one name.
      const title = attribute(test.titles.join(' > '));
      const count = (taken.get(title) ?? 0) + 1;
      taken.set(title, count);
      const testCase = suite.testCase().className(name);
      testCase.name(count > 1 ? `${title} (${count})` : title).time(seconds(test.ms));
      addOutcome(testCase, test);
      testCase.standardOutput(output(test, (file) => pathFrom(workspace, resolve(root, file))));
    }
  }
  // The schema allows this count on a suite, but not on the root.
  return `${report.build().replace(/(<testsuites [^>]*?) skipped="\d+"/, '$1')}\n`;
}

function addOutcome(testCase: TestCase, test: TestRecord): void {
  if (test.outcome === 'skipped') testCase.skipped();
  if (test.outcome !== 'failed') return;
  const standing = standingOf(test);
  const message = attribute(test.errors[0]?.message.trim().split('\n')[0] ?? 'failed');
  const type = standing === 'failed' || test.outsideTest ? attribute(test.errors[0]?.name ?? 'Error') : standing;
  const texts = test.errors.map(({ message, stack = '' }) =>
    stack.includes(message) ? stack : `${message}\n${stack}`,
  );
  const body = cdata(inert(texts.join('\n\n')));
  if (standing === 'error') testCase.error(message, type, body);
  else testCase.failure(message, type).stacktrace(body);
}

function propertiesOf(tests: TestRecord[]): [string, string][] {
  const played = tests.filter(({ runs }) => runs.length > 0);
  if (played.length === 0) return [];
  const runs = played.flatMap((test) => test.runs);
  const distinct = (values: (string | number)[]): string => [...new Set(values)].join(', ');
  const properties = {
    verdict: distinct(played.map(standingOf)),
    game: distinct(runs.map(({ game }) => game)),
    seed: distinct(runs.map(({ seed }) => seed)),
    playedBy: distinct(runs.flatMap(playersOf)),
    route: distinct(runs.flatMap(playsOf).flatMap(({ storedRoute }) => storedRoute?.status ?? [])),
    baseline: distinct(runs.flatMap(({ baseline }) => baseline?.status ?? [])),
    differences: distinct(runs.flatMap(({ differences = [] }) => differences.map(({ id }) => id))),
    findings: distinct(runs.flatMap(({ findings }) => findings.map(({ id }) => id))),
    ...totalUsage(played.flatMap(allRuns)),
    cost: costOf(played.flatMap(allRuns)) ?? '',
  };
  return Object.entries(properties).flatMap(([name, value]) =>
    value === '' ? [] : [[`gametask.${name}`, attribute(String(value))]],
  );
}

/** The schema has no properties on a test, so those go here, written like attachments. */
function output(test: TestRecord, attachment: (file: string) => string): string {
  const { runs, earlierRuns = [], retries } = test;
  const said = [
    ...earlierRuns.map((run) => `Earlier attempt: ${headline(run)}`),
    ...runs.flatMap((run) => [
      headline(run),
      ...(run.differences ?? []).map(({ title }) => `Difference: ${oneLine(title, 600)}`),
      ...warningsIn(run),
      ...[...knownLines(run), ...run.notes].map((note) => `Note: ${oneLine(note, 600)}`),
    ]),
  ];
  const properties = [...(retries ? [['retries', String(retries)] as const] : []), ...propertiesOf([test])];
  const files = runs.flatMap((run) => [run.diagnosis, ...run.findings.map(({ reproFile }) => reproFile)]);
  const lines = [
    inert(said.join('\n')),
    ...properties.map(([name, value]) => `[[PROPERTY|${name}=${inert(value)}]]`),
    ...files.map((file) => file && `[[ATTACHMENT|${printable(attachment(file))}]]`),
  ];
  return cdata(lines.filter(Boolean).join('\n'));
}

const seconds = (ms: number): number => Math.round(ms) / 1000;

const attribute = (text: string): string => oneLine(text, 1000);

/** No text from a game may pose as an attachment, which would make a CI server publish that file. */
function inert(text: string): string {
  return clip(printable(text), MAX_BODY).replace(/\[\[(?=ATTACHMENT|PROPERTY)/g, '[ [');
}

/** The builder splits the first `]]>` of a CDATA section, and no other. */
function cdata(text: string): string {
  let seen = 0;
  return text.replaceAll(']]>', (end) => (seen++ === 0 ? end : ']]]]><![CDATA[>'));
}
