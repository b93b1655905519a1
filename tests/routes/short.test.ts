import { expect, test } from 'vitest';
import { actionsTo } from '../../packages/core/src/contract/step.ts';
import { shortenRoute } from '../../packages/core/src/replay/shorten.ts';
import { RunBuilder } from '../../packages/core/src/run/run-builder.ts';
import { task as crafting } from '../agent/genres/crafting.ts';
import { task as escapeRoom } from '../agent/genres/escape.ts';
import { tiny } from './fixtures/shapes.js';
import { quest, tempFolder, words } from './support.ts';

async function routeOf(options) {
  const task = quest();
  await task.run({}, options);
  return JSON.parse(task.text()).steps;
}

/** Shortens a given line of play, so that the result does not depend on how well the planner plays. */
async function shortened({ game, done }, script, actions) {
  const session = await new RunBuilder('script', 'shorten', game).open({}, { root: tempFolder() });
  for (const action of script) await session.step(action, { by: 'script' });
  const last = await shortenRoute(session, { reached: ({ state }) => done(state) }, session.current, { actions });
  return words(actionsTo(last));
}

test('keeps a step whose effect is hidden, and drops all that did nothing in a few tries', async () => {
  const junk = ['desk', 'clock', 'desk', 'clock'].map((noun) => ({ kind: 'get', noun }));
  const way = ['walk hall', 'examine portrait', 'examine lever', 'walk kitchen', 'walk cellar'];
  const script = way.map((line) => line.split(' ')).flatMap(([kind, noun]) => [...junk, { kind, noun }]);
  expect(await shortened({ ...escapeRoom, done: ({ room }) => room === 'cellar' }, script, 100)).toEqual(way);
});

test('leaves no refused step in a route', async () => {
  const script = ['craft item:bench', 'mine res:log', 'craft item:ingot', 'mine res:flower', 'craft item:plank']
    .map((line) => line.split(' '))
    .map(([kind, id]) => ({ kind, id }));
  const done = ({ bag }) => bag.some(({ id }) => id === 'item:plank');
  expect(await shortened({ ...crafting, done }, script, 100)).toEqual(['mine res:log', 'craft item:plank']);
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
