import { availableParallelism } from 'node:os';
import type { Host } from '../../contract/host.ts';
import { MAX_PROCESSES } from '../../contract/sweep.ts';
import { nextTurn, now } from '../../lib/clock.ts';
import { messageOf } from '../../lib/errors.ts';
import { canonical } from '../../lib/hash.ts';
import { tryLock } from '../../lib/lock.ts';
import type { SweepCase } from './options.ts';
import { type Played, playCase, type Sweep, usesModel } from './play-case.ts';
import { SweepWorker } from './worker.ts';

/** Another process takes about a second to load the spec, so a sweep that will be over by then does without. */
const WORTH_SHARING_MS = 2000;
/** The first plays are slow while code is loaded and compiled. */
const WARM_UP_MS = 500;
/** This process hands out work only between its own steps, so each worker holds enough for this long. */
const STOCK_MS = 150;
/** Above any runner's own, since games choose their ports by it. */
const FIRST_WORKER_INDEX = 100;

/** Plays a sweep's cases here and on other cores. What a worker leaves undone is played here, so none is ever lost. */
export class SweepPool<State> {
  readonly played: Played[] = [];
  readonly notes = new Set<string>();
  private readonly sweep: Sweep<State>;
  private readonly host: Host;
  /** The next case is last. */
  private readonly queue: SweepCase[];
  private readonly workers = new Set<SweepWorker>();
  private readonly lent = new Set<Promise<unknown>>();
  private readonly helping: Promise<void>[] = [];
  private stopped = false;

  constructor(sweep: Sweep<State>, cases: SweepCase[], host: Host) {
    this.sweep = sweep;
    this.host = host;
    this.queue = cases.toReversed();
  }

  async run(): Promise<void> {
    const { signal } = this.host;
    const stop = (): void => void this.stop();
    signal?.addEventListener('abort', stop);
    const began = now();
    try {
      while (!this.stopped && !signal?.aborted && this.queue.length + this.lent.size > 0) {
        const one = this.queue.pop();
        if (one) this.keep(await playCase(this.sweep, one, { ...this.host, knownToStart: this.played.length > 0 }));
        else await Promise.race(this.lent);
        if (this.helping.length === 0) await this.share(now() - began);
        await nextTurn();
      }
    } finally {
      signal?.removeEventListener('abort', stop);
      await this.stop();
      await Promise.all(this.helping);
    }
  }

  private keep(played: Played): void {
    if (this.stopped) return;
    this.played.push(played);
    // The test has failed by then, and each further hang would cost its whole deadline.
    if (played.error || played.findings.some(({ kind }) => kind === 'hang')) void this.stop();
  }

  private async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([...this.workers].map((worker) => worker.close()));
  }

  private async share(spent: number): Promise<void> {
    const { workers } = this.sweep;
    const each = spent / this.played.length;
    const isLong = spent > WARM_UP_MS && each * this.queue.length > WORTH_SHARING_MS;
    if (!this.host.test || usesModel(this.sweep) || !(workers || isLong)) return;
    const wanted = Math.min((workers ?? availableParallelism()) - 1, this.queue.length);
    // Sweeps that run side by side share the cores between them, unless they name a number.
    for (let slot = 0; slot < (workers ? MAX_PROCESSES : wanted) && this.helping.length < wanted; slot++) {
      const release = await tryLock(`${this.host.root}\nsweep ${slot}`);
      if (release) this.helping.push(this.help(FIRST_WORKER_INDEX + slot).finally(release));
    }
  }

  private async help(workerIndex: number): Promise<void> {
    const { root, configPath, test, fixtures: { baseURL, headed } = {} } = this.host;
    if (this.stopped || !test) return;
    const worker = new SweepWorker({ root, configPath, test, workerIndex, fixtures: { baseURL, headed } });
    this.workers.add(worker);
    try {
      await this.check(worker);
      await this.feed(worker);
    } catch (error) {
      if (!this.stopped) this.notes.add(`Another core could not help with the sweep: ${messageOf(error)}.`);
    } finally {
      await worker.close();
    }
  }

  /** A spec that is loaded outside its runner may make another game, so a worker first repeats a play of ours. */
  private async check(worker: SweepWorker): Promise<void> {
    const [ours] = this.played as [Played];
    const { index, seed, setup } = ours.play;
    const theirs = await worker.play({ index, seed, setup });
    if (theirs.error) throw new Error(theirs.error.message);
    const gist = ({ play, usage, findings }: Played): string =>
      canonical([play, usage.actions, findings.map(({ id }) => id)]);
    if (this.sweep.game.reset !== 'fresh' && gist(theirs) !== gist(ours))
      throw new Error(`seed ${seed} played differently there`);
  }

  private async feed(worker: SweepWorker): Promise<void> {
    const held: Promise<Error | undefined>[] = [];
    const began = now();
    for (let done = 0; !this.stopped; done++) {
      const stock = Math.min(1 + Math.ceil((STOCK_MS * done) / (now() - began + 1)), 1 + this.queue.length / 4);
      while (held.length < stock && this.queue.length > 0) held.push(this.lend(worker, this.queue.pop() as SweepCase));
      if (held.length === 0) return;
      const problem = await held.shift();
      if (problem) throw problem;
    }
  }

  /** Resolves with what went wrong, if the case had to be taken back. */
  private lend(worker: SweepWorker, one: SweepCase): Promise<Error | undefined> {
    const loan = worker
      .play(one)
      .then((played) => {
        // An error may be that process's alone, so only one that happens here counts.
        if (played.error) throw new Error(played.error.message);
        return void this.keep(played);
      })
      .catch((problem: Error) => {
        this.queue.push(one);
        return problem;
      })
      .finally(() => this.lent.delete(loan));
    this.lent.add(loan);
    return loan;
  }
}
