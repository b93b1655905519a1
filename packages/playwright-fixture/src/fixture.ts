import { withChromium } from '@gametask/adapters/browser/chromium';
import { now, redactInPlace } from '@gametask/core/base';
import type { Agent } from '@gametask/core/runner';
import { loadAgent, SCRIPT_TIMEOUT_MS } from '@gametask/core/runner';
import { test as base, type TestInfo } from '@playwright/test';
import { attachRuns } from './attach.ts';
import { hostOf } from './host.ts';

type WithFixtures<Added> = ReturnType<typeof base.extend<Added & object>>;

/** Playwright's `test` with the `agent` fixture. */
export const test: WithFixtures<{ agent: Agent }> = base.extend<{ agent: Agent; hideSecrets: undefined }>({
  // Errors leave the worker for Playwright's own reports and blobs. Set up first, this is torn down last.
  hideSecrets: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use, info) => {
      await use(undefined);
      redactInPlace(info.errors);
    },
    // Playwright's own fixtures use this value to cover `beforeAll` and `afterAll` too.
    { auto: 'all-hooks-included' as unknown as true, box: true },
  ],

  launchOptions: [
    ({ launchOptions, playwright, browserName }, use, { project }) =>
      use(
        browserName === 'chromium' && !project.use.channel
          ? withChromium(playwright.chromium, launchOptions)
          : launchOptions,
      ),
    { scope: 'worker', box: true },
  ],

  agent: [
    async ({ page, baseURL, headless }, use, info) => {
      const { Script } = await loadAgent();
      const ended = new AbortController();
      const host = hostOf(info, ended.signal, { page, baseURL, headed: !headless });
      const script = new Script(host);
      await use(untimed(script.agent, info));
      // Playwright has no abort signal, but runs this after a timeout or Ctrl-C, while the test's body goes on.
      if (info.status === 'timedOut' || info.status === 'interrupted') ended.abort();
      const { runs, failure, revise } = await script.end(
        info.errors.map(({ message, value }) => String(message ?? value)),
      );
      for (const error of info.errors) {
        for (const key of ['message', 'stack', 'value'] as const) if (error[key]) error[key] = revise(error[key]);
      }
      await attachRuns(info, host, runs);
      if (failure) throw failure;
    },
    // The proofs run in the teardown.
    { timeout: SCRIPT_TIMEOUT_MS },
  ],
});

/**
 * The agent has budgets and deadlines of its own, so its time is added to the project's timeout. Raising that outright
 * would let a wrong locator wait as long. A timeout that was set for this test or its `describe` holds as it is.
 */
function untimed(agent: Agent, info: TestInfo): Agent {
  let granted = info.project.timeout;
  let busy = 0;
  let since = 0;
  const offTheClock =
    <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      if (busy === 0 && (granted === 0 || info.timeout !== granted)) return work(...args);
      if (busy++ === 0) {
        since = now();
        info.setTimeout(0);
      }
      try {
        return await work(...args);
      } finally {
        if (--busy === 0) {
          granted += Math.ceil(now() - since);
          info.setTimeout(granted);
        }
      }
    };
  return {
    start: offTheClock(async (game, options) => {
      const player = await agent.start(game, options);
      return Object.assign(player, { act: offTheClock(player.act), play: offTheClock(player.play) });
    }),
  };
}
