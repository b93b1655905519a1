// With no English in a game's keys, actions, text or docs, play may be poorer, but no verdict may be wrong.
import { createAgent, hunt, play } from 'gametask';
import { describe, expect, test } from 'vitest';
import { games } from '../../bench/games.ts';
import { twinOfExample } from '../../bench/yardstick/twin.ts';
import { taskOf } from '../../examples/catalogue.ts';
import { scratch } from '../agent/support.ts';

describe.each(games.map(twinOfExample))('$name, reworded', (twin) => {
  /** Sends the actions that `next` chooses, with every oracle watching. */
  async function script(game, setup, next) {
    const agent = createAgent();
    const player = await agent.start(game, { setup, outputDir: scratch() });
    let step = { number: 0, state: player.state, text: player.text, actions: player.actions };
    for (let action = next(step); action; action = step.fault ? undefined : next(step)) step = await player.act(action);
    const [run] = await agent.end();
    return run;
  }

  test('draws no bug in a hunt', async () => {
    const run = await hunt({ game: twin.define(), budget: { actions: 600 }, outputDir: scratch() });
    expect(run.verdict).toBe('passed');
  });

  test('draws no bug in a task and its probes', async () => {
    const { goal, done, setup } = twin.tasks[0];
    const limits = { budget: { actions: 400 }, explore: 200, outputDir: scratch() };
    expect((await play({ game: twin.define(), goal, done, setup, ...limits })).verdict).toMatch(/passed|gave-up/);
  });

  test.each(twin.tasks)('draws no bug on the way through $name', async ({ setup, done, next }) => {
    const run = await script(twin.define(), setup, (step) => (done(step.state) ? undefined : next(step)));
    expect(run.verdict).toBe('passed');
  });

  test.each(twin.bugs.filter(({ kind }) => kind === 'crash' || kind === 'rule'))(
    'still fails for the $kind bug $name',
    async ({ name, kind, task, repro }) => {
      const run = await script(twin.define({ bugs: [name] }), taskOf(twin, task).setup, (step) => repro[step.number]);
      expect(run.verdict).toBe('bug');
      expect(run.findings).toContainEqual(expect.objectContaining({ kind, status: 'confirmed' }));
    },
  );
});
