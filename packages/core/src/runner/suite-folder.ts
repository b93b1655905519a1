import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A folder, not yet made, that all workers of one run of the suite share. Undefined without our plugin or reporter. */
export function suiteFolder(): string | undefined {
  return process.env.GAMETASK_SUITE || undefined;
}

/** For the runner's main process, before it starts workers. Returns the way to empty the folder when a run ends. */
export function beginSuite(): () => void {
  const folder = join(tmpdir(), `gametask-${randomUUID()}`);
  process.env.GAMETASK_SUITE = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
