import { expect, onTestFinished, test } from 'vitest';
import { makeProject, pluginConfig } from '../support/project.ts';

test('fake timers that were installed first move no deadline', { timeout: 120_000 }, async () => {
  const project = makeProject({
    'vitest.config.js': pluginConfig({ setupFiles: ['setup.js'] }),
    'setup.js': `import { vi } from 'vitest';
vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'setImmediate', 'Date', 'performance', 'hrtime'] });`,
    'farm.test.js': `import { play } from 'gametask';
import { expect, gameTask, test } from 'gametask/vitest';
import { vi } from 'vitest';
const farm = (grow) => ({ name: 'farm', connect() {
  let crops;
  const see = () => ({ state: { crops }, actions: [{ kind: 'plant' }] });
  return { reset: () => ((crops = 0), see()), observe: see, act: async () => (await grow(), crops++, see()) };
} });
const done = (s) => s.crops >= 20;
const game = farm(() => vi.advanceTimersByTimeAsync(60_000));
gameTask('a minute an action', { game, done, explore: 20 });
test('a hang is still seen', async () => {
  const run = await play({ game: farm(() => new Promise(() => {})), goal: 'grow', done, actionTimeout: 50, explore: 0 });
  expect(run.findings[0].kind).toBe('hang');
});
test('a wait still ends', async ({ agent }) => {
  const player = await agent.start(game);
  await expect(player.waitFor(done, { timeout: 100 })).rejects.toThrow('within 100 ms');
});`,
  });
  onTestFinished(project.remove);
  const { all } = await project.vitest();
  expect(all).toMatch(/Tests +3 passed \(3\)/);
});
