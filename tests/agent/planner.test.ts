import { createAgent, defineGame } from 'gametask';
import { expect, test } from 'vitest';
import { games } from '../../bench/games.ts';
import { no, toy } from '../oracles/toy.ts';
import { genres } from './genres/index.ts';
import { styles } from './styles.ts';
import { reach, scratch } from './support.ts';

const example = (name, build) => {
  const game = games.find(({ tasks }) => tasks.some((task) => task.name === name));
  const { goal, done, setup } = game.tasks.find((task) => task.name === name);
  return { game: game.define(build), goal, done, setup };
};

test.each([...styles, ...genres])('the planner wins $game.name with no help', async (task) => {
  expect(await reach(task)).toMatchObject({ verdict: 'passed', completed: true, usage: { modelCalls: 0 } });
});

test.each([
  ['chief', true],
  ['mail', false],
  ['reactor', false],
])('it completes the long task "%s" (saves: %s)', async (name, saves) => {
  expect(await reach(example(name, { saves }))).toMatchObject({ verdict: 'passed', completed: true });
});

test('one seed gives one play, and another seed another', async () => {
  const playOn = async (seed) => (await reach({ ...example('antenna'), seed })).route;
  expect(await playOn(1)).toEqual(await playOn(1));
  expect(await playOn(2)).not.toEqual(await playOn(1));
});

test('a locked door that the goal names does not keep it from the key', async () => {
  const exits = { hall: ['vault', 'yard'], yard: ['hall', 'shed'], shed: ['yard'], vault: [] };
  const go = (room) => (s) =>
    room === 'vault' && !s.bag.includes('key') ? no('It is shut.') : void Object.assign(s, { room });
  const commands = Object.fromEntries(Object.keys(exits).map((room) => [`go ${room}`, go(room)]));
  const game = toy(
    { room: 'hall', bag: [] },
    { ...commands, 'take key': (s) => void s.bag.push('key') },
    {
      offers: (s, name) =>
        name === 'take key' ? s.room === 'shed' && !s.bag[0] : exits[s.room].includes(name.slice(3)),
    },
  );
  const run = await reach({ game, goal: 'go to the vault', done: (s) => s.room === 'vault' });
  expect(run.completed).toBe(true);
  expect(run.usage.actions).toBeLessThan(15);
});

const dials = (definition) =>
  toy(
    { a: 0, b: 0, open: false },
    {
      'turn a': (s) => void s.a++,
      'turn b': (s) => void s.b++,
      pull: (s) => void Object.assign(s, { open: s.b >= 60 }),
    },
    definition,
  );

test('`progress` leads where `done` shows nothing', async () => {
  const task = { game: dials(), goal: 'finish', done: (s) => s.open, budget: { actions: 75 } };
  expect((await reach(task)).verdict).toBe('gave-up');
  expect((await reach({ ...task, progress: (s) => Math.min(60, s.b), budget: { actions: 75 } })).verdict).toBe(
    'passed',
  );
});

test('`advice` is followed, and `forbid` is never broken', async () => {
  const advice = [
    { when: (s) => s.b < 60, prefer: 'turn b' },
    { when: (s) => s.b >= 60, prefer: 'pull' },
  ];
  const task = { goal: 'finish', done: (s) => s.open, budget: { actions: 100 } };
  expect((await reach({ ...task, game: dials({ advice }) })).route).toHaveLength(61);
  const run = await reach({ ...task, game: dials({ advice, forbid: 'pull' }) });
  expect(run).toMatchObject({ verdict: 'gave-up', stop: { reason: 'actions' } });
});

test('a later goal uses the map that the script walked, and its `done` sees none of those steps', async () => {
  const doors = ['oak', 'ash', 'elm', 'fir', 'yew', 'box'];
  let room = 0;
  const look = (rejected) => ({
    state: { room: `cell ${room}` },
    rejected,
    actions: [
      { kind: 'home' },
      ...doors.map((door) => ({ kind: 'go', door })),
      ...(room === 5 ? [{ kind: 'ring', thing: 'bell' }] : []),
    ],
  });
  const game = defineGame({
    name: 'cells',
    connect: () => ({
      reset: () => look(false),
      act({ kind, door }) {
        if (kind === 'go' && (room === 5 || door !== doors[room])) return look(true);
        room = kind === 'home' ? 0 : Math.min(5, room + 1);
        return look(false);
      },
    }),
  });
  const agent = createAgent();
  const player = await agent.start(game, { outputDir: scratch() });
  for (const door of doors.slice(0, 5)) await player.act({ kind: 'go', door });
  await player.act({ kind: 'home' });
  const seen = [];
  const run = await player.play('ring the bell', {
    done: (_, step) => seen.push(step.number) && step.action.kind === 'ring',
  });
  await agent.end();
  expect(run.actionsBy.planner).toBe(6);
  expect(Math.min(...seen)).toBe(6);
});
