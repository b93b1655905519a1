import {
  type Declare,
  type DeclareSweep,
  declarer,
  type GameTest,
  loadGameTest,
  type Register,
  testsFor,
} from '@gametask/core/runner';
import { inject, type TestContext, test } from 'vitest';
import { beginAttempt, endAttempt, hostOf } from './host.ts';

const register: Register = (kind, flags, title, given, site) => {
  const { retry, ...options } = given ?? {};
  const body = async ({ task, signal, skip }: TestContext, part: GameTest<unknown>['part']): Promise<void> => {
    const shard = inject('gametaskShard');
    if (part && shard?.files.includes(task.file.filepath) && (part.index - shard.index) % shard.count !== 0)
      skip('another shard plays this part');
    const meta = beginAttempt(task);
    const { runGameTest } = await loadGameTest();
    const { runs, failure } = await runGameTest({ kind, title, options, site, part }, hostOf({ task, signal }));
    endAttempt(meta, runs);
    if (failure) throw failure;
  };
  // With no timeout given, the test keeps its own: the budget may be in a config file that is not read yet.
  const set = { ...flags, ...(retry !== undefined && { retry }), timeout: options.timeout ?? 0 };
  for (const { name, part } of testsFor(kind, title, options)) test(name, set, (context) => body(context, part));
};

/** A test that an agent plays: the title is its goal, and `done` says when that is reached. */
export const gameTask: Declare<'task'> = declarer('task', register);

/** A test with no goal, only a budget in which to find bugs. */
export const gameHunt: Declare<'hunt'> = declarer('hunt', register);

/** A test that the game plays as it did when its baseline was last accepted. */
export const gameBaseline: Declare<'baseline'> = declarer('baseline', register);

/** A task played over many seeds or setups, with a bound on how it goes. */
export const gameSweep = declarer('sweep', register) as DeclareSweep;
