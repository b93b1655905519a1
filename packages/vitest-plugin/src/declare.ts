import { type Declare, declarer, loadGameTest, type Register } from '@gametask/core/runner';
import { type TestContext, test } from 'vitest';
import { beginAttempt, endAttempt, hostOf } from './host.ts';

const register: Register = (kind, flags, title, given, site) => {
  const { retry, ...options } = given ?? {};
  const body = async ({ task, signal }: TestContext): Promise<void> => {
    const meta = beginAttempt(task);
    const { runGameTest } = await loadGameTest();
    const { runs, failure } = await runGameTest({ kind, title, options, site }, hostOf({ task, signal }));
    endAttempt(meta, runs);
    if (failure) throw failure;
  };
  // With no timeout given, the test keeps its own: the budget may be in a config file that is not read yet.
  test(title, { ...flags, ...(retry !== undefined && { retry }), timeout: options.timeout ?? 0 }, body);
};

/** A test that an agent plays: the title is its goal, and `done` says when that is reached. */
export const gameTask: Declare<'task'> = declarer('task', register);

/** A test with no goal, only a budget in which to find bugs. */
export const gameHunt: Declare<'hunt'> = declarer('hunt', register);

/** A test that the game plays as it did when its baseline was last accepted. */
export const gameBaseline: Declare<'baseline'> = declarer('baseline', register);
