import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type writeFileAtomic from 'write-file-atomic';
import type * as z from 'zod';
import { messageOf, TaskError } from './errors.ts';
import { parseOrExplain } from './parse.ts';
import { isRecord, type JsonRecord } from './paths.ts';
import { readText } from './text-file.ts';

const MAX_STORED_BYTES = 50_000_000;

export function damaged(shownAs: string, problem: string): TaskError {
  return new TaskError('store', `${shownAs} ${problem}. It was left as it is: fix it, restore it or delete it.`);
}

/** Reads a file of ours. Undefined if there is none; anything else that is wrong names the file. */
export function readStored(file: string, shownAs: string, version: number): JsonRecord | undefined {
  let text: string;
  try {
    if (statSync(file).size > MAX_STORED_BYTES) throw new Error('it is larger than the limit of 50 MB');
    text = readText(file);
  } catch (cause) {
    if (['ENOENT', 'ENOTDIR'].includes((cause as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new TaskError('store', `${shownAs} cannot be read: ${messageOf(cause)}`, { cause });
  }
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (cause) {
    const conflict = text.split('\n').findIndex((line) => /^(?:<{7}|={7}|>{7})/.test(line));
    if (conflict >= 0) throw damaged(shownAs, `has a merge conflict at line ${conflict + 1}`);
    throw damaged(shownAs, `is cut short or is not JSON (${messageOf(cause)})`);
  }
  if (!isRecord(data) || typeof data.version !== 'number') throw damaged(shownAs, 'has no "version" number');
  if (data.version > version) {
    throw new TaskError(
      'store',
      `${shownAs} has version ${data.version}, from a newer gametask; this one reads version ${version}. Upgrade gametask.`,
    );
  }
  return data;
}

/** As `readStored`, checked against a schema. */
export function parseStored<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  { shownAs = file, version = 1 } = {},
): z.output<Schema> | undefined {
  const data = readStored(file, shownAs, version);
  return data && parseOrExplain(schema, data, shownAs, 'store');
}

/**
 * A reader sees the old file or the new one, even if this process is killed halfway.
 * A file that any run can make again is not worth an `fsync`.
 */
export function writeStored(file: string, content: string | Uint8Array, { fsync = true } = {}): void {
  // Loaded here, since a run that follows its route writes nothing.
  const write: typeof writeFileAtomic = createRequire(import.meta.url)('write-file-atomic');
  mkdirSync(dirname(file), { recursive: true });
  // The library takes a short write, as on a full disk, for a whole one. `writeFileSync` throws.
  write.sync(file, '', { fsync, tmpfileCreated: (draft) => writeFileSync(draft, content) });
}

/** JSON with a line for each key, and for each item of a list of objects, so that a diff shows whole items. */
export function lineByLine(data: object): string {
  const lines = Object.entries(data).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const items = Array.isArray(value) && isRecord(value[0]) ? value.map((item) => `    ${inline(item)}`) : undefined;
    return `  ${JSON.stringify(key)}: ${items ? `[\n${items.join(',\n')}\n  ]` : inline(value)}`;
  });
  return `{\n${lines.join(',\n')}\n}\n`;
}

function inline(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, ' ');
}
