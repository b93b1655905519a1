import { mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';

export interface Ownership {
  /** Where this owner writes a file before moving it into place. */
  scratch: string;
  release(): void;
}

const ownedHere = new Set<string>();

/** Each would-be owner leaves its mark before it looks for others, so two cannot both win. Dead owners do not count. */
export function own(dir: string): Ownership {
  mkdirSync(join(dir, 'owners'), { recursive: true });
  const folder = realpathSync(join(dir, 'owners'));
  if (ownedHere.has(folder)) throw new Error('it is already open in this process; close it first');
  const me = `${process.pid}-${threadId}`;
  const release = (): void => {
    ownedHere.delete(folder);
    rmSync(join(folder, me), { force: true });
  };
  writeFileSync(join(folder, me), '');
  for (const name of readdirSync(folder)) {
    const [, mark, pid, scratch] = /^(([1-9]\d*)-\d+)(\.tmp)?$/.exec(name) ?? [];
    if (!mark || mark === me) continue;
    if (!isAlive(Number(pid))) rmSync(join(folder, name), { force: true });
    else if (!scratch) {
      release();
      throw new Error(`process ${pid} has it open; if that is another program by now, delete ${join(folder, name)}`);
    }
  }
  ownedHere.add(folder);
  return { scratch: join(folder, `${me}.tmp`), release };
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
