import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, TaskError } from '@gametask/core/game/errors';

/** Named texts. A write is whole or absent, whenever the process dies. */
export interface Shelf {
  read(name: string): string | undefined;
  has(name: string): boolean;
  write(name: string, text: string): void;
  list(folder: string): string[];
  /** How messages name a file. */
  where(name: string): string;
  close(): void;
}

export function memoryShelf(objects = new Map<string, string>()): Shelf {
  const others = new Map<string, string>();
  const holder = (name: string): Map<string, string> => (name.startsWith('objects/') ? objects : others);
  return {
    read: (name) => holder(name).get(name),
    has: (name) => holder(name).has(name),
    write: (name, text) => void holder(name).set(name, text),
    list: (folder) =>
      [...others.keys()].flatMap((name) => (name.startsWith(`${folder}/`) ? [name.slice(folder.length + 1)] : [])),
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
  const close = readOnly ? () => {} : guarded(() => own(dir));
  const has = (name: string): boolean => existsSync(where(name));
  const folders = new Set<string>();
  return {
    has,
    where,
    close,
    read: (name) => guarded(() => (has(name) ? readFileSync(where(name), 'utf8') : undefined)),
    list: (folder) => guarded(() => (has(folder) ? readdirSync(where(folder)) : [])),
    write: (name, text) =>
      guarded(() => {
        if (readOnly) throw new Error('it was opened read-only');
        const folder = dirname(where(name));
        if (!folders.has(folder)) mkdirSync(folder, { recursive: true });
        folders.add(folder);
        // There is one owner, so one temporary name serves, and a kill leaves at most one stray file.
        writeFileSync(where('owners/writing'), text, { flush });
        renameSync(where('owners/writing'), where(name));
      }),
  };
}

const ownedHere = new Set<string>();

/** Each would-be owner leaves its mark before it looks for others, so two cannot both win. Dead owners do not count. */
function own(dir: string): () => void {
  mkdirSync(join(dir, 'owners'), { recursive: true });
  const folder = realpathSync(join(dir, 'owners'));
  if (ownedHere.has(folder)) throw new Error('it is already open in this process');
  const mark = (pid: number): string => join(folder, String(pid));
  const release = (): void => {
    ownedHere.delete(folder);
    rmSync(mark(process.pid), { force: true });
  };
  writeFileSync(mark(process.pid), '');
  for (const pid of readdirSync(folder).map(Number)) {
    if (!(pid > 0) || pid === process.pid) continue;
    if (isAlive(pid)) {
      release();
      throw new Error(`process ${pid} has it open; if that is another program by now, delete ${mark(pid)}`);
    }
    rmSync(mark(pid), { force: true });
  }
  ownedHere.add(folder);
  return release;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
