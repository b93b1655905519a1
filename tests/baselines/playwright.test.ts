import { expect, test } from 'vitest';
import { COUNTER, config, project } from '../browser/project.ts';

const SPEC = `import { gameBaseline } from 'gametask/playwright';
import { counter } from './counter.js';
gameBaseline('how it counts', { game: counter, budget: { actions: 40 } });`;

test('gameBaseline follows the snapshot mode of Playwright', { timeout: 180_000 }, async () => {
  const app = project({ 'playwright.config.js': config(), 'counter.js': COUNTER, 'counter.spec.js': SPEC });
  expect(await app.playwright(['test'])).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining('steps, recorded'),
  });

  const renamed = { UP: 'raise' };
  const { exitCode, all } = await app.playwright(['test'], { ...renamed, CI: 'true' });
  expect([exitCode, all]).toEqual([1, expect.stringContaining('start: offers "add", now does not offer "add"')]);
  expect(all).toContain('New, which fails nothing: the action "raise"');
  expect(app.read('.gametask/junit-playwright.xml')).toContain('type="stale"');

  expect((await app.playwright(['test', '-u'], renamed)).all).toContain('updated, accepting 1 difference');
  expect((await app.playwright(['test'], { ...renamed, CI: 'true' })).exitCode).toBe(0);
});
