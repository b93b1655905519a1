import { existsSync, rmSync } from 'node:fs';
import { messageOf } from '../lib/errors.ts';
import { writeStored } from '../lib/stored-file.ts';

/**
 * Writes a whole file or none, and returns what went wrong instead of throwing it: a report that cannot be written
 * must not change a verdict.
 */
export function writeReport(file: string, content: string | Uint8Array): string | undefined {
  try {
    writeStored(file, content, { fsync: false });
    return undefined;
  } catch (error) {
    // The last run's report would pass for this one's.
    removeReport(file);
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
