import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { play } from 'gametask';
import { onTestFinished } from 'vitest';

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'gametask-agent-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Plays to the goal and no further, so that `route` is the way as it was walked. */
export const reach = (task) => play({ explore: 0, routes: { shortenActions: 0 }, outputDir: scratch(), ...task });
