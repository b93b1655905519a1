import { expect, test } from 'vitest';
import { task as crafting } from '../../bench/zoo/crafting.ts';
import { task as escapeRoom } from '../../bench/zoo/escape.ts';
import { tiny } from './fixtures/shapes.js';
import { quest } from './support.ts';

async function routeOf(options) {
  const task = quest();
  await task.run({}, options);
  return JSON.parse(task.text()).steps;
}

test('keeps a step whose effect is hidden, and drops the many that did nothing', async () => {
  const steps = await routeOf(escapeRoom);
  expect(steps.map((step) => step.do)).toContainEqual({ kind: 'examine', noun: 'lever' });
  expect(steps.length).toBeLessThan(50);
});

test('leaves no refused step in a route', async () => {
  const steps = await routeOf({ ...crafting, routes: { shortenActions: 800 } });
  expect(steps.filter(({ refused }) => refused)).toEqual([]);
});

test('does a repeated errand in one go', async () => {
  const game = tiny(
    () => ({ room: 'mine', ore: 0, gold: 0 }),
    (state) => {
      const to = state.room === 'mine' ? 'market' : 'mine';
      const go = [{ kind: 'go', to }, () => Object.assign(state, { room: to })];
      if (state.room === 'mine') return [go, [{ kind: 'dig' }, () => state.ore++]];
      const sell = [{ kind: 'sell' }, () => Object.assign(state, { ore: state.ore - 1, gold: state.gold + 10 })];
      return state.ore > 0 ? [go, sell] : [go];
    },
  );
  const steps = await routeOf({ game, goal: 'earn 50 gold', done: ({ gold }) => gold >= 50 });
  expect(steps.map((step) => `${step.do.kind} ${step.times ?? 1}`)).toEqual(['dig 5', 'go 1', 'sell 5']);
});
