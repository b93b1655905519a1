import type { SuiteRun } from '@gametask/core/base';
import { redact, redactInPlace } from '@gametask/core/base';
import type { RunnerTask, UserConsoleLog } from 'vitest';
import type { Reporter, SerializedError, TestCase, TestModule } from 'vitest/node';

/** The first of the reporters. It takes secrets out of what the others will print or store, blobs included. */
export function secretFilter({ learnSecrets }: SuiteRun): Reporter {
  return {
    onUserConsoleLog(log: UserConsoleLog): void {
      learnSecrets();
      log.content = redact(log.content);
    },
    onTestCaseResult(test: TestCase): void {
      learnSecrets();
      hideIn(taskOf(test));
    },
    onTestModuleEnd(module: TestModule): void {
      learnSecrets();
      hideIn(taskOf(module));
    },
    onTestRunEnd(modules: readonly TestModule[], unhandled: readonly SerializedError[]): void {
      learnSecrets();
      for (const module of modules) hideIn(taskOf(module));
      redactInPlace(unhandled);
    },
  };
}

/** The task behind the public view, which is what a blob stores. */
function taskOf(reported: TestModule | TestCase): RunnerTask {
  return (reported as unknown as { task: RunnerTask }).task;
}

function hideIn(task: RunnerTask): void {
  redactInPlace(task.result?.errors);
  if (!('filepath' in task)) {
    for (const key of ['name', 'fullName', 'fullTestName'] as const) task[key] &&= redact(task[key]);
  }
  if (task.type === 'suite') task.tasks.forEach(hideIn);
}
