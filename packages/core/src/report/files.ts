import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { threadId } from 'node:worker_threads';
import { messageOf } from '../lib/errors.ts';

/**
 * Writes a whole file or none, and returns what went wrong instead of throwing it: a report that cannot be written
 * must not change a verdict. Reports are made anew by each run, so they are not worth an fsync.
 */
export function writeReport(file: string, content: string | Uint8Array): string | undefined {
  const draft = `${file}.${process.pid}-${threadId}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, content);
    renameSync(draft, file);
    return undefined;
  } catch (error) {
    // The last run's report would pass for this one's.
    for (const leftover of [draft, file]) removeReport(leftover);
    return `could not write ${file}: ${messageOf(error).split(',')[0]}`;
  }
}

export function removeReport(file: string): void {
  try {
    if (existsSync(file)) rmSync(file);
  } catch {
    // A folder that cannot be changed is reported by whatever next writes to it.
  }
}
