import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Host } from '../../contract/host.ts';
import type { SweepPlay, SweepReport } from '../../contract/sweep.ts';
import { clearTimeout, setTimeout } from '../../lib/clock.ts';
import { TaskError, type TaskErrorKind } from '../../lib/errors.ts';
import type { SweepCase } from './options.ts';
import type { Played } from './play-case.ts';

const GRACE_MS = 2000;

/** What another process needs to find a sweep in its spec. */
export type SweepPlace = Pick<Host, 'root' | 'configPath' | 'workerIndex' | 'fixtures'> & {
  test: NonNullable<Host['test']>;
};

export type WorkerRequest = { place: SweepPlace } & ({ play: SweepCase } | { judge: SweepPlay[] });

export type WorkerAnswer = { value?: unknown; error?: { kind: TaskErrorKind; message: string } };

/**
 * Another process that has loaded the spec, since `game`, `done` and `expect` are closures and cannot be sent to it.
 * It answers in the order in which it was asked.
 */
export class SweepWorker {
  private readonly place: SweepPlace;
  private readonly child: ChildProcess;
  private readonly waiting: ((answer: WorkerAnswer) => void)[] = [];
  private readonly ended: Promise<void>;

  constructor(place: SweepPlace) {
    this.place = place;
    const entry = fileURLToPath(new URL('./sweep.entry.js', import.meta.url));
    this.child = fork(entry, { execArgv: [], stdio: 'ignore' });
    this.child.on('message', (answer: WorkerAnswer) => this.waiting.shift()?.(answer));
    this.ended = new Promise((resolve) => this.child.on('error', () => resolve()).on('exit', () => resolve()));
    void this.ended.then(() => this.dropWaiting());
  }

  play(one: SweepCase): Promise<Played> {
    return this.ask({ place: this.place, play: one });
  }

  judge(plays: SweepPlay[]): Promise<SweepReport['bound']> {
    return this.ask({ place: this.place, judge: plays });
  }

  /** The signal lets its adapters end the games that they started. */
  async close(): Promise<void> {
    this.child.kill();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), GRACE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  private async ask<T>(request: WorkerRequest): Promise<T> {
    const { value, error } = await new Promise<WorkerAnswer>((resolve) => {
      this.waiting.push(resolve);
      this.child.send(request, (failed) => failed && this.dropWaiting());
    });
    if (error) throw new TaskError(error.kind, error.message);
    return value as T;
  }

  private dropWaiting(): void {
    for (const answer of this.waiting.splice(0)) answer({ error: { kind: 'aborted', message: 'its process ended' } });
  }
}
