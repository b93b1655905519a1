import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { makeProject, REPO, userEnv } from '../support/project.ts';

export const PLAYWRIGHT = join(REPO, 'node_modules/@playwright/test/cli.js');
export const CLI = join(REPO, 'dist/cli.js');

export const node = (cwd: string, args: string[], env = {}, input = '') =>
  execa(process.execPath, args, { cwd, env: userEnv(env), extendEnv: false, reject: false, all: true, input });

/** A user's project with Playwright linked in too, removed when the test ends. */
export function project(files: Record<string, string>) {
  const made = makeProject(files, 'gametask 내 project-');
  mkdirSync(made.path('node_modules/@playwright'));
  symlinkSync(join(REPO, 'node_modules/@playwright/test'), made.path('node_modules/@playwright/test'));
  onTestFinished(made.remove);
  return {
    ...made,
    playwright: (args: string[], env = {}) => node(made.root, [PLAYWRIGHT, ...args], env),
    gametask: (args: string[], env = {}, input = '') => node(made.root, [CLI, ...args], env, input),
  };
}

export const config = (more = {}) =>
  `export default ${JSON.stringify({
    workers: 1,
    reporter: [['list'], ['json', { outputFile: 'report.json' }], ['gametask/playwright']],
    build: { external: ['**/dist/**'] },
    ...more,
  })};`;

/** A counter in this process. UP names the action that raises it, and BUG makes it throw at 2. */
export const COUNTER = `import { defineGame } from 'gametask';
export const counter = defineGame({
  name: 'counter',
  connect() {
    let count = 0;
    const look = () => ({ state: { count }, actions: [{ kind: process.env.UP ?? 'add' }, { kind: 'rest' }] });
    return {
      reset: () => ((count = 0), look()),
      act({ kind }) {
        if (kind === (process.env.UP ?? 'add')) count++;
        if (count === 2 && process.env.BUG) throw new Error('two is too many');
        return look();
      },
    };
  },
  explore: 0,
});`;
