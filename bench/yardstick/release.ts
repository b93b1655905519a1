import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const COMMIT = '4feee8f';
const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

export const entryOf = (folder: string): string => join(folder, 'dist/index.js');

/** The checkout that was named, or else one that is built on first use. */
export async function releaseFolder(named: string | undefined): Promise<string> {
  const folder = named ? resolve(named) : join(REPOSITORY, '.cache', `release-${COMMIT}`);
  if (existsSync(entryOf(folder))) return folder;
  if (named) throw new Error(`RELEASE must name a built checkout, but there is no ${entryOf(folder)}`);
  console.error(`Building release ${COMMIT} in ${folder}`);
  mkdirSync(folder, { recursive: true });
  await execa('git', ['archive', COMMIT], { cwd: REPOSITORY, buffer: false }).pipe('tar', ['-x'], { cwd: folder });
  // It gets the dependencies of its own lock file, and its `prepare` script builds it.
  await execa('npm', ['install', '--no-audit', '--no-fund'], { cwd: folder });
  return folder;
}
