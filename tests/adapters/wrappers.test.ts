import { inProcess, restarting, withWaiting } from 'gametask/adapters';
import { expect, test } from 'vitest';
import { Counter } from './fixtures/counter.js';
import { open, playOnly, playTask, theBug, theError } from './helpers.ts';

const counter = {
  create: () => new Counter(),
  act: (game, action) => game.act(action),
  observe: ({ steps }) => ({ state: { steps } }),
};

test('inProcess tells a crash of the game from a mistake in the definition', async () => {
  expect((await playOnly('step', inProcess(counter))).verdict).toBe('passed');
  expect(theBug(await playOnly('throw', inProcess(counter)), 'crash')).toContain('walked into a wall');
  const observe = ({ steps, bag }) => ({ state: { steps: steps && bag.size } });
  expect(theError(await playOnly('step', inProcess({ ...counter, observe })))).toContain('inProcess: observe threw');
  expect(theError(await playOnly('step', inProcess({ ...counter, save: () => 1 })))).toContain('both save and load');
});

test('inProcess passes on refusals and text, and disposes of each object', async () => {
  const disposed = [];
  const game = await open(
    inProcess({
      ...counter,
      act: (_, { outcome }) => outcome,
      save: ({ steps }) => steps + 5,
      load: (steps) => ({ steps }),
      dispose: ({ steps }) => disposed.push(steps),
    }),
  );
  await game.reset({ seed: 1 });
  expect(await game.act({ kind: 'go', outcome: false })).toEqual({ state: { steps: 0 }, rejected: true });
  expect(await game.act({ kind: 'go', outcome: 'Done.' })).toEqual({ state: { steps: 0 }, text: 'Done.' });
  expect(await game.load(await game.save())).toEqual({ state: { steps: 5 } });
  await game.close();
  expect(disposed).toEqual([0, 5]);
});

test.each([
  ['restarting', restarting],
  ['withWaiting', (connect) => withWaiting(connect, { wait: 1 })],
])('%s passes on a reload, and a cost that the game learns at its reset', async (_, wrap) => {
  const page = {
    resetCost: 1,
    reset: () => ({ state: { resetCost: Object.assign(page, { resetCost: 9 }).resetCost } }),
    act: () => ({ state: {} }),
    observe: () => ({ state: {} }),
    reload: () => ({ state: { reloaded: true } }),
  };
  const game = await open(wrap(() => page));
  await game.reset({ seed: 1 });
  expect(game.resetCost).toBe(9);
  expect((await game.reload()).state).toEqual({ reloaded: true });
});

/** A crop ripens over three looks, in one state object that is changed in place. */
function farm() {
  const state = { growth: 0, planted: false };
  const seen = (more) => ({ state, actions: state.planted ? [] : [{ kind: 'plant' }], ...more });
  return {
    reset: () => seen({ state: Object.assign(state, { growth: 0, planted: false }) }),
    act: () => seen({ state: Object.assign(state, { planted: true }), text: 'Planted.' }),
    observe() {
      if (!state.planted || state.growth === 3) return seen();
      return seen({ text: `Day ${++state.growth}.` });
    },
  };
}

test('withWaiting observes until the game has settled, and keeps what was said', async () => {
  const game = await open(withWaiting(farm, { interval: 1, settled: (s, previous) => s.growth === previous.growth }));
  await game.reset({ seed: 1 });
  expect(await game.act({ kind: 'plant' })).toMatchObject({
    state: { growth: 3 },
    text: 'Planted.\nDay 1.\nDay 2.\nDay 3.',
  });
});

test('withWaiting offers wait, which the planner takes', async () => {
  const game = { name: 'farm', connect: withWaiting(farm, { wait: 1 }) };
  const run = await playTask({ game, goal: 'grow a crop', done: (s) => s.growth === 3 });
  expect([run.verdict, run.route.at(-1)]).toEqual(['passed', { kind: 'wait' }]);
});

test('withWaiting goes on with a game that never settles, and needs observe', async () => {
  const restless = withWaiting(inProcess(counter), { settled: () => false, settleTimeout: 30 });
  expect((await playOnly('step', restless)).verdict).toBe('passed');
  const blind = withWaiting(() => new Counter(), { wait: 1 });
  expect(theError(await playOnly('wait', blind))).toContain('needs a game that has observe');
});

test('restarting connects anew for each reset', async () => {
  const events = [];
  const game = await open(
    restarting(() => {
      const id = events.push('connect');
      return { reset: () => ({ state: id }), act: () => ({ state: id }), close: () => events.push(`close ${id}`) };
    }),
  );
  await game.reset({ seed: 1 });
  await game.reset({ seed: 1 });
  expect([await game.act({ kind: 'go' }), game.save]).toEqual([{ state: 3 }, undefined]);
  expect(events).toEqual(['connect', 'close 1', 'connect']);
});
