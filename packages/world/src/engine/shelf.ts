import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, TaskError } from '@gametask/core/base';
import { own } from './owner.ts';

/** Named texts. A write is whole or absent, whenever the process dies. */
export interface Shelf {
  read(name: string): string | undefined;
  write(name: string, text: string): void;
  list(folder: string): string[];
  /** How messages name a file. */
  where(name: string): string;
  close(): void;
}

export function memoryShelf(): Shelf {
  const texts = new Map<string, string>();
  return {
    read: (name) => texts.get(name),
    write: (name, text) => void texts.set(name, text),
    list: (folder) =>
      [...texts.keys()].flatMap((name) => (name.startsWith(`${folder}/`) ? [name.slice(folder.length + 1)] : [])),
    where: (name) => name,
    close() {},
  };
}

export function diskShelf(dir: string, { readOnly = false, flush = false }): Shelf {
  const where = (name: string): string => join(dir, name);
  const guarded = <T>(call: () => T): T => {
    try {
      return call();
    } catch (cause) {
      throw new TaskError('store', `the world in ${dir}: ${messageOf(cause)}`, { cause });
    }
  };
  const owner = readOnly ? undefined : guarded(() => own(dir));
  return {
    where,
    close: () => owner?.release(),
    read: (name) => guarded(() => (existsSync(where(name)) ? readFileSync(where(name), 'utf8') : undefined)),
    list: (folder) => guarded(() => (existsSync(where(folder)) ? readdirSync(where(folder)) : [])),
    write: (name, text) =>
      guarded(() => {
        if (!owner) throw new Error('it was opened read-only');
        const folder = dirname(where(name));
        const isNew = !existsSync(folder);
        if (isNew) mkdirSync(folder, { recursive: true });
        writeFileSync(owner.scratch, text, { flush });
        renameSync(owner.scratch, where(name));
        if (flush) (isNew ? [folder, dirname(folder), dir] : [folder]).forEach(flushFolder);
      }),
  };
}

/** A file's name is on the disk only once its folder is. Windows cannot open a folder for this. */
function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
