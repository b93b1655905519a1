import { randomUUID } from 'node:crypto';
import type { GameContext } from '@gametask/core/base';
import { now, sleep, TaskError, tryLock } from '@gametask/core/base';

const RETRY_MS = 5;
const LONGEST_WAIT_MS = 120_000;
/** A holder in this process that stands still for so long may be waiting for the very code that wants its turn. */
const IDLE_MS = 5000;

const tests = new WeakMap<object, { id: string; turns: Map<string, Turn> }>();
const holders = new Map<string, Turn>();

function testOf(context: GameContext): { id: string; turns: Map<string, Turn> } {
  const key = context.test ?? context;
  const test = tests.get(key) ?? { id: randomUUID(), turns: new Map() };
  tests.set(key, test);
  return test;
}

export function testId(context: GameContext): string {
  return testOf(context).id;
}

export function clash(what: string): TaskError {
  const advice = 'Give each test a server of its own with start and {port}, or run them one at a time';
  return new TaskError('adapter', `two tests clash on one server: ${what}. ${advice}`);
}

/** One test's right to play on a server, among all processes on this machine. The test's connections share it. */
export class Turn {
  /** How many of the test's connections have a game under way. */
  players = 0;
  /** How often another test has taken the turn away. */
  losses = 0;
  readonly #address: string;
  #unlock: (() => void) | undefined;
  #taking: Promise<void> | undefined;
  #calls = 0;
  #lastCall = 0;

  static of(context: GameContext, address: string): Turn {
    const { turns } = testOf(context);
    const turn = turns.get(address) ?? new Turn(address);
    turns.set(address, turn);
    return turn;
  }

  private constructor(address: string) {
    this.#address = address;
  }

  async take({ signal, pause = (wait) => wait() }: GameContext): Promise<void> {
    if (this.#unlock) return;
    this.#taking ??= this.#queue(signal).finally(() => {
      this.#taking = undefined;
    });
    const taking = this.#taking;
    await pause(() => taking);
  }

  async use<T>(call: () => T): Promise<Awaited<T>> {
    this.#calls++;
    try {
      return await call();
    } finally {
      this.#calls--;
      this.#lastCall = now();
    }
  }

  release(): void {
    if (holders.get(this.#address) === this) holders.delete(this.#address);
    this.#unlock?.();
    this.#unlock = undefined;
  }

  /** Whoever is next holds a second lock, so that a test which has just had its turn cannot go first again. */
  async #queue(signal: AbortSignal): Promise<void> {
    const deadline = now() + LONGEST_WAIT_MS;
    const leaveQueue = await this.#lock(`next at ${this.#address}`, deadline, signal);
    try {
      this.#unlock = await this.#lock(`turn at ${this.#address}`, deadline, signal);
      this.#lastCall = now();
      holders.set(this.#address, this);
    } finally {
      leaveQueue();
    }
  }

  async #lock(name: string, deadline: number, signal: AbortSignal): Promise<() => void> {
    for (; ; await sleep(RETRY_MS)) {
      const unlock = await tryLock(name);
      if (signal.aborted) {
        unlock?.();
        throw new TaskError('aborted', `stopped while another test played at ${this.#address}`);
      }
      if (unlock) return unlock;
      if (now() > deadline) throw clash(`another has played at ${this.#address} for over ${LONGEST_WAIT_MS / 1000} s`);
      const holder = holders.get(this.#address);
      if (holder && holder.#calls === 0 && now() - holder.#lastCall > IDLE_MS) {
        holder.losses++;
        holder.release();
      }
    }
  }
}
