import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Run } from '@gametask/core/base';
import type { TestRecord } from '@gametask/core/runner';
import type { TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { RUNS } from './attach.ts';

const OUTCOMES = { expected: 'passed', flaky: 'passed', unexpected: 'failed', skipped: 'skipped' } as const;

export function recordOf(test: TestCase, rootDir: string): TestRecord {
  const [, project, file = '', ...titles] = test.titlePath();
  const last = test.results.at(-1);
  const outcome = OUTCOMES[test.outcome()];
  const errors = outcome === 'failed' ? (last?.errors ?? []).map(errorOf) : [];
  if (outcome === 'failed' && errors.length === 0) errors.push({ message: `Expected to fail, but ${last?.status}.` });
  return {
    project: project || undefined,
    file: resolve(rootDir, file),
    titles: titles.filter(Boolean),
    repeat: test.repeatEachIndex,
    line: test.location.line,
    outcome,
    ms: test.results.reduce((total, { duration }) => total + Math.max(0, duration), 0),
    retries: last?.retry,
    errors,
    runs: last ? runsOf(last) : [],
    earlierRuns: test.results.slice(0, -1).flatMap(runsOf),
  };
}

/** For a file that did not load, or a worker or global set-up that failed. */
export function looseRecord(error: TestError, root: string): TestRecord {
  return {
    file: error.location?.file ?? join(root, '(no file)'),
    titles: ['(outside any test)'],
    outcome: 'failed',
    outsideTest: true,
    ms: 0,
    errors: [errorOf(error)],
    runs: [],
  };
}

function runsOf({ attachments }: TestResult): Run[] {
  return attachments
    .filter(({ name }) => name === RUNS)
    .flatMap(({ body, path }) => JSON.parse(String(body ?? readFileSync(path as string))) as Run[]);
}

/** Playwright puts the error's name before its message, and both before the stack's frames. */
function errorOf({ message, value, stack }: TestError): TestRecord['errors'][number] {
  const text = stripVTControlCharacters(message ?? value ?? '');
  const [, name, said = text] = text.match(/^(\w*Error): (.*)$/s) ?? [];
  return { name, message: said, stack: stack?.match(/(?:^ {4}at .*\n?)+$(?![\s\S])/m)?.[0] };
}
