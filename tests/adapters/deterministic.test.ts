import { stdio, terminal, worker } from 'gametask/adapters';
import { expect, test } from 'vitest';
import { fixture, open, playOnly, theBug, theError } from './helpers.ts';

const orchard = fixture('orchard.js');
const deterministic = { wait: 10_000, start: new Date('2030-01-01T00:00:00Z') };
const WAYS = {
  worker: worker({ module: orchard, deterministic }),
  stdio: stdio({ command: 'node', args: [orchard, 'stdio'], deterministic }),
  terminal: terminal({
    url: 'tcp://127.0.0.1:{port}',
    start: { command: 'node', args: [orchard, 'serve', '{port}'] },
    prompt: '> ',
    parse: async ({ ask }) => ({ state: JSON.parse(await ask('status')) }),
    deterministic,
  }),
};

test('one seed gives one game, to the millisecond, by every way in', async () => {
  const plays = [];
  for (const connect of Object.values(WAYS)) {
    const game = await open(connect);
    const other = (await game.reset({ seed: 2 })).state;
    const states = [(await game.reset({ seed: 1 })).state];
    for (const kind of ['look', 'nap', 'read', 'wait']) states.push((await game.act({ kind })).state);
    expect(other.soil).not.toBe(states[0].soil);
    plays.push(states);
  }
  const [first] = plays;
  expect(plays).toEqual([first, first, first]);
  expect(first.map(({ up }) => up)).toEqual([5000, 5100, 65_200, 65_300, 75_300]);
  expect(first.at(-1)).toMatchObject({ steps: 3, now: '2030-01-01T00:01:15.300Z' });
  expect(first[2].apples).toBeGreaterThanOrEqual(60);
});

test.each(Object.entries(WAYS))("a timer's throw is the crash of the action before it, in %s", async (_, connect) => {
  expect(theBug(await playOnly('shake', connect, { steps: 2 }), 'crash')).toMatch(/snap.*"seenAt":1/);
});

test('a misspelt option is refused', async () => {
  const run = await playOnly('look', worker({ module: orchard, deterministic: { wiat: 5 } }));
  expect(theError(run)).toContain('deterministic: unknown key "wiat"');
});

test('a program that is not Node is refused', async () => {
  const run = await playOnly('look', stdio({ command: 'npm', args: ['start'], deterministic: true }));
  expect(theError(run)).toBe('deterministic needs the command to be node itself, not "npm"');
});
