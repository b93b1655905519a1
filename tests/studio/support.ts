import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { makeProject, REPO, userEnv } from '../support/project.ts';

export const CLI = `${REPO}dist/cli.js`;

export const gametask = ({ root }, ...args: string[]) =>
  execa(process.execPath, [CLI, ...args], {
    cwd: root,
    env: userEnv(),
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
  });

export function project(files = {}) {
  const made = makeProject(files, 'gametask studio-');
  onTestFinished(made.remove);
  return made;
}

export const configWith = (settings) => ({ 'gametask.config.js': `export default ${JSON.stringify(settings)};` });
