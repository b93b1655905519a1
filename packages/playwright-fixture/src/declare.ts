import type { GameTest } from '@gametask/core/runner';
import {
  type Declare,
  type DeclareSweep,
  declarer,
  loadGameTest,
  type Options,
  type Register,
  testsFor,
} from '@gametask/core/runner';
import type { TestInfo } from '@playwright/test';
import { attachRuns } from './attach.ts';
import { test } from './fixture.ts';
import { hostOf, noteDeclared } from './host.ts';

type Play = (task: GameTest<unknown>, fixtures: Record<string, unknown>) => Promise<void>;

const gameTest = test.extend<{ playGame: Play }>({
  playGame: [
    async ({ baseURL, headless }, use, info) => {
      const ended = new AbortController();
      let playing: Promise<void> | undefined;
      await use((task, fixtures) => {
        playing = playGame(task, info, ended.signal, { ...fixtures, baseURL, headed: !headless });
        return playing;
      });
      // Playwright has no abort signal, but runs this after Ctrl-C, while the test's body goes on.
      ended.abort();
      await playing?.catch(() => {});
    },
    { box: true, timeout: 30_000 },
  ],
});

async function playGame(
  task: GameTest<unknown>,
  info: TestInfo,
  signal: AbortSignal,
  fixtures: Record<string, unknown>,
): Promise<void> {
  // The task keeps its own time, from settings that are not read yet.
  info.setTimeout(0);
  const { runGameTest } = await loadGameTest();
  const host = hostOf(info, signal, fixtures);
  const { runs, failure } = await runGameTest(task, host, info.config.shard !== null);
  await attachRuns(info, host, runs);
  if (failure && !signal.aborted) throw failure;
}

const register: Register = (kind, flags, title, given, site) => {
  const { retry, ...options } = given ?? {};
  const parts = testsFor(kind, title, options);
  noteDeclared(title, site);
  const failing = flags.fails ? gameTest.fail : gameTest;
  const declare = (flags.skip ? gameTest.skip : flags.only ? failing.only : failing) as typeof gameTest;
  const add = (): void => {
    for (const { name, part } of parts) {
      const task = { kind, title, options, site, part };
      atUsersLine(() =>
        mayUsePage(given)
          ? declare(name, ({ page, context, playGame }) => playGame(task, { page, context }))
          : declare(name, ({ playGame }) => playGame(task, {})),
      );
    }
  };
  if (retry === undefined && parts.length === 1) return add();
  atUsersLine(() =>
    gameTest.describe(() => {
      gameTest.describe.configure({ retries: retry, mode: parts.length > 1 ? 'parallel' : undefined });
      add();
    }),
  );
};

/** Playwright locates a test at whatever called `test()`, and its file and line filters go by that. */
function atUsersLine(declare: () => void): void {
  const { captureStackTrace } = Error;
  Error.captureStackTrace = (target) => {
    Error.captureStackTrace = captureStackTrace;
    captureStackTrace(target, register);
  };
  try {
    declare();
  } finally {
    Error.captureStackTrace = captureStackTrace;
  }
}

/** No browser is started for a game whose `connect` plainly cannot see one: as with a test, its parameter tells. */
function mayUsePage(options: Options | undefined): boolean {
  const [, parameter] = String(options?.game?.connect).match(/^[\w\s]*\(\s*(\{[\w\s,]*\}|)\s*\)/) ?? [];
  return parameter === undefined || parameter.includes('fixtures');
}

/** A test that an agent plays: the title is its goal, and `done` says when that is reached. */
export const gameTask: Declare<'task'> = declarer('task', register);

/** A test with no goal, only a budget in which to find bugs. */
export const gameHunt: Declare<'hunt'> = declarer('hunt', register);

/** A test that the game plays as it did when its baseline was last accepted. */
export const gameBaseline: Declare<'baseline'> = declarer('baseline', register);

/** A task played over many seeds or setups, with a bound on how it goes. */
export const gameSweep = declarer('sweep', register) as DeclareSweep;
