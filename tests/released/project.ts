import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { makeProject, REPO, userEnv } from '../support/project.ts';

export const STORED = fileURLToPath(new URL('fixtures/stored', import.meta.url));

/** The games and specs in a temporary project, with these of the stored files, on the package in that folder. */
export function openProject(stored: string[] = [], gametask = REPO) {
  const project = makeProject({});
  const { root, path } = project;
  cpSync(fileURLToPath(new URL('fixtures/project', import.meta.url)), root, { recursive: true });
  for (const file of stored) cpSync(join(STORED, file), path(file), { recursive: true });
  mkdirSync(path('node_modules/@playwright'));
  for (const name of ['gametask', 'vitest', 'zod', '@playwright/test']) {
    rmSync(path(`node_modules/${name}`), { force: true });
    symlinkSync(name === 'gametask' ? gametask : join(gametask, 'node_modules', name), path(`node_modules/${name}`));
  }
  const bin =
    (script: string) =>
    (args: string[], env = {}, input = '') =>
      execa(process.execPath, [path(`node_modules/${script}`), ...args], {
        cwd: root,
        env: userEnv(env),
        extendEnv: false,
        reject: false,
        all: true,
        input,
      });
  return {
    ...project,
    gametask: bin('gametask/dist/cli.js'),
    vitest: bin('vitest/vitest.mjs'),
    playwright: bin('@playwright/test/cli.js'),
  };
}

/** The text of each file in these folders, by its path. */
export function textsIn(root: string, folders: string[]) {
  const files = globSync(folders, { cwd: root, dot: true });
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(root, file), 'utf8')]));
}
