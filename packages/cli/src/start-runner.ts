import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { readText, TaskError } from '@gametask/core/base';

const PROGRAMS = {
  vitest: { module: 'vitest', run: 'run' },
  playwright: { module: '@playwright/test', run: 'test' },
};

/** Runs the project's own copy of a test runner, once. */
export function startRunner(
  runner: keyof typeof PROGRAMS,
  args: string[],
  env: Record<string, string>,
  output: 'inherit' | 'pipe',
): { child: ChildProcess; passed: Promise<boolean> } {
  const { module, run } = PROGRAMS[runner];
  let manifest: string;
  try {
    manifest = createRequire(resolve('package.json')).resolve(`${module}/package.json`);
  } catch (cause) {
    throw new TaskError('settings', `${module} is not installed here; --runner names the other runner`, { cause });
  }
  const [program = ''] = Object.values<string>(JSON.parse(readText(manifest)).bin);
  const child = spawn(process.execPath, [join(dirname(manifest), program), run, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', output, output],
  });
  process.once('exit', () => child.kill());
  return { child, passed: once(child, 'exit').then(([code]) => code === 0) };
}
