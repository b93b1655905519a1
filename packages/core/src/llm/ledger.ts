import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { dateNow } from '../lib/clock.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { suiteFolder } from '../lib/suite-folder.ts';

export interface Amount {
  calls: number;
  tokens: number;
}

const KEPT_MS = 7 * 24 * 3600 * 1000;

/**
 * What all workers of one test run have spent. Each appends a line, and the order of the lines decides who was first,
 * so no lock is needed and a killed worker blocks nobody.
 */
export class Ledger {
  private readonly file: string;
  private readonly sum: Amount = { calls: 0, tokens: 0 };
  private bytesRead = 0;

  constructor(outputDir: string) {
    const shared = suiteFolder();
    this.file = shared ? join(shared, 'model.v1.log') : join(outputDir, 'model', `suite-${suiteId()}.v1.log`);
  }

  /** Adds an amount, which may be negative, and returns the total as it stood with that line. */
  add({ calls, tokens }: Amount): Amount {
    const id = randomUUID();
    try {
      if (!existsSync(this.file)) this.begin();
      appendFileSync(this.file, `${id} ${calls} ${tokens}\n`);
      return this.readThrough(id);
    } catch (cause) {
      throw new TaskError('store', `cannot keep count for model.suite in ${this.file}: ${messageOf(cause)}`, { cause });
    }
  }

  private begin(): void {
    const folder = dirname(this.file);
    this.bytesRead = 0;
    mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(folder).filter((entry) => entry.startsWith('suite-'))) {
      const changed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (dateNow() - changed > KEPT_MS) rmSync(join(folder, name), { force: true });
    }
  }

  private readThrough(id: string): Amount {
    const descriptor = openSync(this.file, 'r');
    const unread = Buffer.alloc(fstatSync(descriptor).size - this.bytesRead);
    readSync(descriptor, unread, { position: this.bytesRead });
    closeSync(descriptor);
    for (const line of unread.toString().split('\n')) {
      const [author, calls, tokens] = line.split(' ');
      this.bytesRead += line.length + 1;
      this.sum.calls += Number(calls);
      this.sum.tokens += Number(tokens);
      if (author === id) break;
    }
    return { ...this.sum };
  }
}

/** Without a runner's plugin, a run is the process that started the workers. */
function suiteId(): string {
  const { VITEST_WORKER_ID, TEST_WORKER_INDEX } = process.env;
  const pid = isMainThread && (VITEST_WORKER_ID ?? TEST_WORKER_INDEX) !== undefined ? process.ppid : process.pid;
  // Containers hand out the same pid every time; the start time tells their runs apart.
  const stat = `/proc/${pid}/stat`;
  const started = existsSync(stat) ? readFileSync(stat, 'utf8').split(') ').at(-1)?.split(' ')[19] : '';
  return `${pid}-${started}`;
}
