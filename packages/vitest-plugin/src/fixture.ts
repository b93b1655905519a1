import type { Agent } from '@gametask/core/runner';
import { loadAgent, SCRIPT_TIMEOUT_MS } from '@gametask/core/runner';
import { test as base, type TestAPI, type TestContext } from 'vitest';
import { beginAttempt, endAttempt, hostOf, workerConfig } from './host.ts';

const fixtures: { agent: (context: TestContext, use: (agent: Agent) => Promise<void>) => Promise<void> } = {
  agent: async ({ task, signal, onTestFinished }, use) => {
    const meta = beginAttempt(task);
    const { Script } = await loadAgent();
    const script = new Script(hostOf({ task, signal }), task.timeout);
    await use(script.agent);
    const errors = task.result?.errors?.slice(meta.firstError) ?? [];
    const { runs, failure, revise } = await script.end(errors.map(({ message }) => String(message)));
    endAttempt(meta, runs);
    for (const error of errors) {
      for (const [key, value] of Object.entries(error)) if (typeof value === 'string') error[key] = revise(value);
    }
    if (!failure) return;
    // Thrown from here, it would be reported twice and would keep other fixtures from cleaning up.
    onTestFinished(() => {
      throw failure;
    });
  },
};

/** Vitest's `test` with the `agent` fixture. */
export const test =
  // A config file imports this module for the plugin, and `extend` throws there.
  ('__vitest_worker__' in globalThis ? patient(base.extend<{ agent: Agent }>(fixtures), false) : base) as TestAPI<{
    agent: Agent;
  }>;

/**
 * Vitest's 5 s are too few to play a game, and a test's timeout is fixed when it is declared. So the default is raised
 * while a test that uses the agent is declared; a timeout on the test or its `describe` still wins.
 */
function patient<T extends object>(declare: T, extended: boolean): T {
  const wrap = (value: unknown, key?: PropertyKey): unknown =>
    typeof value === 'function' ? patient(value, extended || key === 'extend') : value;
  return new Proxy(declare, {
    get: (target, key) => (key === 'prototype' ? Reflect.get(target, key) : wrap(Reflect.get(target, key), key)),
    apply(target, self, args: unknown[]) {
      const body = args.find((arg, index) => index > 0 && typeof arg === 'function');
      // After `extend`, the agent may be behind a fixture of any name.
      const plays = body && (extended ? (body as () => void).length > 0 : /\bagent\b/.test(String(body)));
      if (!plays) return wrap(Reflect.apply(target as () => unknown, self, args));
      const config = workerConfig();
      const { testTimeout } = config;
      if (testTimeout > 0) config.testTimeout = Math.max(testTimeout, SCRIPT_TIMEOUT_MS);
      try {
        return wrap(Reflect.apply(target as () => unknown, self, args));
      } finally {
        config.testTimeout = testTimeout;
      }
    },
  });
}
