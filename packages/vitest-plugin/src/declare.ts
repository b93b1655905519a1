import { type Site, siteOf } from '@gametask/core/runner/failure';
import type { GameTest, HuntOptions, TaskOptions } from '@gametask/core/runner/game-test';
import { titleFor } from '@gametask/core/runner/titles';
import { test } from 'vitest';
import { beginAttempt, hostOf } from './host.ts';

const FLAGS = ['skip', 'only', 'concurrent', 'fails'] as const;

type Flags = Partial<Record<(typeof FLAGS)[number], boolean>>;

interface RunnerOptions {
  /** How often Vitest tries again after a failure. */
  retry?: number;
}

type OptionsOf<Kind, State> = (Kind extends 'task' ? TaskOptions<State> : HuntOptions<State>) & RunnerOptions;

export interface Declare<Kind> extends Record<keyof Flags, Declare<Kind>> {
  <State>(title: string, options: OptionsOf<Kind, State>): void;
  /** One test for each row. The title takes `$name`, `%s` and `%#`. */
  each<Row>(
    rows: readonly Row[],
  ): <State>(
    title: string,
    options: OptionsOf<Kind, State> | ((row: Row, index: number) => OptionsOf<Kind, State>),
  ) => void;
  skipIf(condition: unknown): Declare<Kind>;
  runIf(condition: unknown): Declare<Kind>;
}

/** A test that an agent plays: the title is its goal, and `done` says when that is reached. */
export const gameTask = declarer('task', {}) as Declare<'task'>;

/** A test with no goal, only a budget in which to find bugs. */
export const gameHunt = declarer('hunt', {}) as Declare<'hunt'>;

type Options = OptionsOf<'task' | 'hunt', unknown>;

function declarer(kind: GameTest<unknown>['kind'], flags: Flags): unknown {
  const declare = (title: string, options: Options): void => register(kind, flags, title, options, siteOf(declare));
  const each = (rows: readonly unknown[]): unknown =>
    function declareEach(title: string, options: Options | ((row: unknown, index: number) => Options)): void {
      const site = siteOf(declareEach);
      for (const [index, row] of rows.entries()) {
        register(
          kind,
          flags,
          titleFor(title, row, index),
          typeof options === 'function' ? options(row, index) : options,
          site,
        );
      }
    };
  const skipIf = (condition: unknown): unknown => declarer(kind, condition ? { ...flags, skip: true } : flags);
  for (const flag of FLAGS)
    Object.defineProperty(declare, flag, { get: () => declarer(kind, { ...flags, [flag]: true }) });
  return Object.assign(declare, { each, skipIf, runIf: (condition: unknown) => skipIf(!condition) });
}

function register(kind: GameTest<unknown>['kind'], flags: Flags, title: string, given: Options, site: Site): void {
  const { retry, ...options } = given ?? {};
  // With no timeout given, the test keeps its own: the budget may be in a config file that is not read yet.
  test(title, { ...flags, ...(retry !== undefined && { retry }), timeout: options.timeout ?? 0 }, async ({
    task,
    signal,
  }) => {
    const meta = beginAttempt(task);
    const { runGameTest } = await import('@gametask/core/runner/game-test');
    const { runs, failure } = await runGameTest({ kind, title, options, site }, hostOf({ task, signal }));
    meta.runs = runs;
    if (failure) throw failure;
  });
}
