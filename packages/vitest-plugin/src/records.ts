import { join } from 'node:path';
import type { TestRecord } from '@gametask/core/runner';
import type { SerializedError, TestCase, TestModule, TestProject, TestSuite } from 'vitest/node';

export function placeOf(project: TestProject): NonNullable<TestRecord['ranIn']> {
  return { root: project.config.root, configPath: project.getProvidedContext().gametask?.configPath };
}

/** A file's tests, and an entry for each failure of the file or of a `describe` that belongs to no test. */
export function recordsOf(module: TestModule): TestRecord[] {
  const place = { project: module.project.name || undefined, file: module.moduleId };
  const counts = new Map<string, number>();
  const tests = [...module.children.allTests()].map((test): TestRecord => {
    const titles = titlesOf(test);
    const repeat = counts.get(JSON.stringify(titles)) ?? 0;
    counts.set(JSON.stringify(titles), repeat + 1);
    const { state, errors = [] } = test.result();
    const { runs = [], earlierRuns, firstError = 0 } = test.meta().gametask ?? {};
    return {
      ...place,
      ranIn: placeOf(module.project),
      titles,
      repeat,
      line: test.location?.line,
      outcome: state === 'pending' ? 'skipped' : state,
      ms: test.diagnostic()?.duration ?? 0,
      retries: test.diagnostic()?.retryCount,
      errors: (errors.length > firstError ? errors.slice(firstError) : errors).map(errorOf),
      runs,
      earlierRuns,
    };
  });
  const broken = [module, ...module.children.allSuites()]
    .filter((suite) => suite.errors().length > 0)
    .map((suite) => outsideTest(place, suite.type === 'module' ? ['(the file)'] : titlesOf(suite), suite.errors()));
  return [...broken, ...tests];
}

export function unhandledRecord(error: SerializedError, root: string): TestRecord {
  const file = typeof error.VITEST_TEST_PATH === 'string' ? error.VITEST_TEST_PATH : join(root, '(no file)');
  return outsideTest({ file }, ['(unhandled error)'], [error]);
}

function outsideTest(
  place: Pick<TestRecord, 'project' | 'file'>,
  titles: string[],
  errors: SerializedError[],
): TestRecord {
  return { ...place, titles, outcome: 'failed', outsideTest: true, ms: 0, errors: errors.map(errorOf), runs: [] };
}

function titlesOf(task: TestCase | TestSuite): string[] {
  return [...(task.parent.type === 'suite' ? titlesOf(task.parent) : []), task.name];
}

function errorOf({ message, name, stack, stacks, diff }: SerializedError): TestRecord['errors'][number] {
  const text = typeof diff === 'string' && diff ? `${message}\n\n${diff}` : String(message);
  // The raw stack has the lines of the transformed file.
  const frames = stacks?.map(({ file, line, column }) => `    at ${file}:${line}:${column}`).join('\n');
  return { message: text, name, stack: frames ?? stack };
}
