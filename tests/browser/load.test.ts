/** @module-tag chromium */
import { browser } from 'gametask/adapters';
import { expect, test } from 'vitest';
import { playTask, theBug, theError } from '../adapters/helpers.ts';
import { newPage, site } from './site.ts';

async function playBroken(options, task) {
  const [{ url }, page] = await Promise.all([site('<script>loadLevel(); window.game = {}</script>'), newPage()]);
  const always = { 'gold is never negative': (s) => s.gold >= 0 };
  const game = { name: 'page', connect: browser({ url, ...options }), always };
  return playTask({ game, goal: 'dig', done: (s) => s.gold > 0, ...task }, { fixtures: { page } });
}

test.each([
  ['undefined', { state: (window) => window.game }],
  ['null', { state: (window) => window.game ?? null }],
  ['a throw', { state: (window) => window.game.state }],
])("a page that throws on load is the game's crash, with %s for a state", async (_, options) => {
  const run = await playBroken(options);
  expect(theBug(run, 'crash')).toContain('loadLevel is not defined');
  expect(run.findings[0].proof).toEqual({ attempts: 1, recurred: 1 });
});

test('with that crash muted, nothing was played', async () => {
  const run = await playBroken({ state: (window) => window.game ?? null }, { mute: ['crash'] });
  expect(theError(run)).toContain('crashed as it started');
});
