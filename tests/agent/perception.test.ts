import { defineGame } from 'gametask';
import { expect, test } from 'vitest';

import { BodyReader } from '../../packages/core/src/perception/body.ts';
import { Landmarks } from '../../packages/core/src/perception/landmarks.ts';
import { toy } from '../oracles/toy.ts';
import { reach, scratch } from './support.ts';

const bodyOf = (state, profile = {}) => new BodyReader(profile, () => false).read(state);

test.each([
  [{ hero: { hp: 5, maxHp: 9 }, dragon: { hp: 200 } }, ['hero.hp']],
  [{ food: 3, prices: { food: 5 }, hold: { food: 1 } }, ['food']],
  [{ stats: { health: { current: 2, max: 8 } }, enemy: { health: 4 } }, ['stats.health']],
])("only the player's own vitals are read from %j", (state, paths) => {
  expect(bodyOf(state).vitals.map(({ path }) => path)).toEqual(paths);
});

test('the player is the object with a vital and an inventory, whatever it is called', () => {
  const state = { diver: { cove: 'a', air: { level: 5 }, bag: {} }, coves: { hold: {}, hull: { deep: true } } };
  expect(bodyOf(state).owner).toBe('diver');
});

test('what the player piles up is no progress towards a place, whatever the keys are called', async () => {
  const ways = { ka: ['kb'], kb: ['ka', 'kc', 'kd'], kc: ['kb'], kd: ['kb', 'ke'], ke: ['kd', 'kf'], kf: [] };
  const commands = { zuk: (s) => void s.ul.mur++ };
  for (const op of Object.keys(ways)) commands[`vor ${op}`] = (s) => void Object.assign(s.ul, { op });
  const offers = ({ ul }, command) => (command === 'zuk' ? ul.op === 'kc' : ways[ul.op].includes(command.slice(4)));
  const game = toy({ ul: { op: 'ka', mur: 0 } }, commands, { offers });
  const run = await reach({ game, goal: 'xy', done: (s) => s.ul.op === 'kf' });
  expect(run.completed).toBe(true);
  expect(run.usage.actions).toBeLessThan(15);
});

test('a profile replaces what is inferred', () => {
  const profile = { place: (s) => s.bay, vitals: (s) => ({ air: [s.tank, 200] }) };
  expect(bodyOf({ room: 'a', hp: 1, bay: 'b', tank: 20 }, profile)).toMatchObject({
    place: 'b',
    vitals: [{ path: 'air', value: 20, max: 200 }],
  });
});

test('landmarks leave out the player, walls, the dead and what is hidden', () => {
  const at = (x) => ({ x, y: 0 });
  const state = {
    player: at(0),
    walls: [at(1)],
    npcs: [
      { ...at(2), hp: 0 },
      { ...at(3), hp: 4 },
    ],
    gem: [4, 0],
    mine: at(5),
  };
  expect(new Landmarks((path) => path === 'mine').in(state).map(({ position: [x] }) => x)).toEqual([3, 4]);
});

/** Two rooms, and three values that move by themselves under names that give nothing away. */
function restless() {
  let [room, beat] = ['north', 0];
  const look = () => ({
    state: { room, zz: ++beat, qq: Math.sin(beat), token: `t${beat * 7919}` },
    actions: ['walk', 'hum', 'nod', 'sigh', 'blink'].map((kind) => ({ kind })),
  });
  const reset = () => {
    [room, beat] = ['north', 0];
    return look();
  };
  const act = ({ kind }) => {
    if (kind === 'walk') room = room === 'north' ? 'south' : 'north';
    return { ...look(), rejected: kind === 'blink' };
  };
  return defineGame({ name: 'restless', connect: () => ({ reset, act }) });
}

test('walking between two rooms while clocks tick covers two states, and `done` still sees the clocks', async () => {
  const game = restless();
  const run = await reach({ game, goal: 'wait', done: (s) => s.room === 'east', budget: { actions: 100 } });
  expect(run).toMatchObject({ verdict: 'gave-up', coverage: { states: 2, places: ['north', 'south'] } });

  expect((await reach({ game, goal: 'wait', done: (s) => s.zz > 50 })).verdict).toBe('passed');
});

test("a second run's coverage says that nothing was new, unless stored memory is off", async () => {
  const task = { game: restless(), goal: 'wait', done: () => false, budget: { actions: 100 }, outputDir: scratch() };
  expect((await reach(task)).coverage.newStates).toBe(2);
  expect((await reach(task)).coverage.newStates).toBe(0);
  expect((await reach({ ...task, agent: { storedMemory: false } })).coverage.newStates).toBe(2);
});

test('the player is known by its name, or as the only object with a place and a vital', () => {
  const diver = { zone: 'reef', air: 9, x: 1, y: 2 };
  expect(bodyOf({ diver, quest: { zone: 'wreck' } })).toMatchObject({ owner: 'diver', position: [1, 2] });
  expect(bodyOf({ diver, hero: {} }).owner).toBe('hero');
  expect(bodyOf({ diver, shark: diver }).owner).toBeUndefined();
});

test('a template is given names of several words as well as single ones', async () => {
  const game = defineGame({
    name: 'attic',
    actions: [{ kind: 'take', params: { thing: (_, scene) => scene.nouns } }],
    connect: () => ({
      reset: () => ({ state: { held: '' }, text: 'A small key lies on the rug.' }),
      act: ({ thing }) => ({ state: { held: thing === 'small key' ? thing : '' }, rejected: thing !== 'small key' }),
    }),
  });
  const run = await reach({ game, goal: 'get in', done: ({ held }) => held !== '' });
  expect(run.route.at(-1)).toEqual({ kind: 'take', thing: 'small key' });
});
