import type { Action, GameContext, Json } from './game.ts';
import type { Usage } from './run.ts';
import type { PlayerName, Step } from './step.ts';

/** What a test runner, or any other caller, tells `play` about where it runs. */
export interface Host {
  signal?: AbortSignal;
  /** A time on the real clock by which to have stopped playing, ahead of the runner's own timeout. */
  deadline?: number;
  workerIndex?: number;
  fixtures?: Record<string, unknown>;
  /** The project's folder. The default is the current one. */
  root?: string;
  configPath?: string;
  /** Which test this is. `file` is absolute, and `repeat` counts earlier tests in it with the same titles. */
  test?: { project?: string; file: string; titles: string[]; line?: number; repeat?: number; retry?: number };
  /** The runner reads V8's coverage counters in this thread. */
  countsLines?: boolean;
  /** No matcher will see the Run, so only the settings and the triage file can ask for a kind of suspicion. */
  noMatchers?: boolean;
  /** The game has started with another seed, so a reset that throws or hangs is its bug, and no fault of the set-up. */
  knownToStart?: boolean;
  /** In a scripted test, how many players it started before this one. */
  seat?: number;
  /** The titles of each test in the same spec, skipped ones too. Unless `whole`, they are only some, with no `describe`. */
  specTests?(): { declared: string[][]; whole: boolean };
  /** The setups of the tasks that the spec declares. */
  setups?: Json[];
  /** The runner's snapshot mode: write what is missing, rewrite all, or (in CI) write nothing. */
  update?: 'new' | 'all' | 'none';
  onWire?: GameContext['onWire'];
  onStep?: (step: Step<unknown>, usage: Usage) => void;
  /** Wraps the game's part of each step, so that a runner can show it as a step of its own. */
  aroundStep?: <T>(action: Action, by: PlayerName, act: () => Promise<T>) => Promise<T>;
}
