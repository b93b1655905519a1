import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Host } from '@gametask/core/base';
import { actionText, messageOf, oneLine, RESET, redact } from '@gametask/core/base';
import type { Site } from '@gametask/core/runner';
import { type FullConfig, type Location, type TestInfo, test } from '@playwright/test';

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

/** The tasks and hunts that this process declared, and from where. Playwright does not tell their `describe`. */
const declared: { title: string; stack: string }[] = [];

export function noteDeclared(title: string, { stack = '' }: Site): void {
  declared.push({ title, stack });
}

export function hostOf(info: TestInfo, signal: AbortSignal, fixtures: Record<string, unknown>): Host {
  const [file = '', ...titles] = info.titlePath;
  const spec = resolve(info.config.rootDir, file);
  const isInSpec = (stack: string): boolean => stack.includes(spec) || stack.includes(pathToFileURL(spec).href);
  let steps = 0;
  return {
    ...placeOf(info.config),
    signal,
    fixtures,
    workerIndex: info.parallelIndex,
    test: {
      project: info.project.name || undefined,
      file: spec,
      titles: titles.filter(Boolean),
      line: info.line,
      repeat: 0,
      retry: info.retry,
    },
    specTests: () => ({
      declared: declared.flatMap(({ title, stack }) => (isInSpec(stack) ? [[title]] : [])),
      whole: false,
    }),
    aroundStep(action, by, act) {
      if (steps++ >= MAX_STEPS) return act();
      const location = { file: info.file, line: info.line, column: info.column };
      const title = action === RESET ? 'a fresh game' : `${by}: ${oneLine(redact(actionText(action)), 100)}`;
      return asStep(title, location, act);
    },
  };
}

/** Playwright stores a step's error, so it is shown one with no secret in it. The caller gets the game's own. */
async function asStep<T>(title: string, location: Location, act: () => Promise<T>): Promise<T> {
  let acting: Promise<T> | undefined;
  const shown = (): Promise<T> => {
    acting = (async () => act())();
    return acting.catch((error: unknown) => Promise.reject(new Error(redact(messageOf(error)))));
  };
  return test.step(title, shown, { location }).catch((error: unknown) => acting ?? Promise.reject(error));
}
