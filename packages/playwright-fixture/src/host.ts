import { dirname, resolve } from 'node:path';
import { actionText, RESET } from '@gametask/core/game/step';
import { redact } from '@gametask/core/report/secrets';
import { oneLine } from '@gametask/core/report/text';
import type { Host } from '@gametask/core/task/host';
import { type FullConfig, type TestInfo, test } from '@playwright/test';

// A hunt may take 100,000 actions, which Playwright's report could not show. Ours has the rest.
const MAX_STEPS = 1000;

export function placeOf({ configFile, updateSnapshots }: FullConfig): Pick<Host, 'root' | 'update'> {
  const asked = { all: 'all', changed: 'all', none: 'none' } as Record<string, Host['update']>;
  return {
    root: configFile ? dirname(configFile) : process.cwd(),
    // Playwright writes missing snapshots even in CI, where a route could never be committed.
    update: asked[updateSnapshots] ?? (process.env.CI ? 'none' : 'new'),
  };
}

export function hostOf(info: TestInfo, signal: AbortSignal, fixtures: Record<string, unknown>): Host {
  const [file = '', ...titles] = info.titlePath;
  let steps = 0;
  return {
    ...placeOf(info.config),
    signal,
    fixtures,
    workerIndex: info.parallelIndex,
    test: {
      project: info.project.name || undefined,
      file: resolve(info.config.rootDir, file),
      titles: titles.filter(Boolean),
      line: info.line,
      repeat: 0,
      retry: info.retry,
    },
    aroundStep(action, by, act) {
      if (steps++ >= MAX_STEPS) return act();
      const location = { file: info.file, line: info.line, column: info.column };
      const title = action === RESET ? 'a fresh game' : `${by}: ${oneLine(redact(actionText(action)), 100)}`;
      return test.step(title, act, { location });
    },
  };
}
