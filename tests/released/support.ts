import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { openProject, STORED } from './project.ts';

/** The settings with which a user asks to be shown findings of this kind. */
export function askingFor(kind: string) {
  return { suspect: [kind] };
}

/** A project with these of the stored files, which is removed when the test ends. */
export function projectWith(...stored: string[]) {
  const project = openProject(stored);
  onTestFinished(project.remove);
  return project;
}

export const storedJson = (file: string) => JSON.parse(readFileSync(join(STORED, file), 'utf8'));

/** Takes the bugs out of the games that this test plays in process. */
export function fixGames() {
  vi.stubEnv('FIXED', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
}
