import type { GameTest } from '@gametask/core/runner';
import { type Declare, declarer, loadGameTest, type Options, type Register } from '@gametask/core/runner';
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
  const { runs, failure } = await runGameTest(task, host);
  await attachRuns(info, host, runs);
  if (failure && !signal.aborted) throw failure;
}

const register: Register = (kind, flags, title, given, site) => {
  const { retry, ...options } = given ?? {};
  const task = { kind, title, options, site };
  noteDeclared(title, site);
  const failing = flags.fails ? gameTest.fail : gameTest;
  const declare = (flags.skip ? gameTest.skip : flags.only ? failing.only : failing) as typeof gameTest;
  const add = (): void =>
    atUsersLine(() =>
      mayUsePage(given)
        ? declare(title, ({ page, context, playGame }) => playGame(task, { page, context }))
        : declare(title, ({ playGame }) => playGame(task, {})),
    );
  if (retry === undefined) return add();
  atUsersLine(() =>
    gameTest.describe(() => {
      gameTest.describe.configure({ retries: retry });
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
