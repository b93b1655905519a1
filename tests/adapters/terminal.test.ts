/** @module-tag python */
import { terminal } from 'gametask/adapters';
import { expect, test } from 'vitest';
import { fixture, open, playOnly, theBug, theError } from './helpers.ts';

const cellar = (options = {}) =>
  terminal({
    command: 'python3',
    args: [fixture('cellar.py')],
    prompt: '> ',
    startup: ({ seed }) => [`용사${seed}`],
    replies: [[/a hint\?$/, 'no']],
    parse: ({ text, previous }) => ({ state: { steps: Number(/Steps: (\d+)/.exec(text)?.[1] ?? previous.steps) } }),
    ...options,
  });

test('gives the text without echo, prompt or colour, until the game ends', async () => {
  const game = await open(cellar());
  expect(await game.reset({ seed: 4 })).toEqual({ state: { steps: 0 }, text: 'The cellar.\nName?\nSteps: 0' });
  expect(await game.act({ kind: 'take', item: 'lamp >' })).toEqual({
    state: { steps: 1 },
    text: 'Error: 용사4 cannot take lamp >.\nSteps: 1',
  });
  expect((await game.act({ kind: 'hint' })).text).toBe('Do you want a hint?\nYou said no\nSteps: 2');
  await expect(game.act({ kind: 'look\nquit' })).rejects.toMatchObject({ kind: 'no-such-action' });
  expect((await game.act({ kind: 'trace' })).errors).toEqual([
    expect.stringMatching(/^ZeroDivisionError.*cellar\.py/s),
  ]);
  expect(await game.act({ kind: 'quit' })).toMatchObject({ text: 'Farewell, 용사4', over: true });
  expect(await game.act({ kind: 'look' })).toMatchObject({ rejected: true, over: true });
  expect((await game.reset({ seed: 5 })).state).toEqual({ steps: 0 });
});

test('never leaves the echo in a reply of a game with a line editor', { tags: ['advent'] }, async () => {
  const parse = async ({ ask }) => ({ state: await ask('inventory') });
  const game = await open(terminal({ command: '/usr/games/advent', prompt: /^> /m, startup: ['n'], parse }));
  await game.reset({ seed: 1 });
  for (let turn = 0; turn < 100; turn++) {
    expect(await game.act({ kind: 'drop', item: 'all' })).toMatchObject({ state: "You're not carrying anything." });
  }
});

test("a death or a hang is the game's bug", async () => {
  expect(theBug(await playOnly('throw', cellar()), 'crash')).toMatch(/code 1: KeyError: 'lamp'.*cellar\.py/);
  expect(theBug(await playOnly('segfault', cellar()), 'crash')).toContain('killed by SIGSEGV');
  expect(theBug(await playOnly('sleep', cellar(), { actionTimeout: 400 }), 'hang')).toContain('You doze off.');
});

test('a death under ask is a crash, not a fault of the parser', async () => {
  const parse = async ({ action, ask }) => ({ state: { steps: action ? (await ask('segfault')).match(/\d/)[0] : 0 } });
  expect(theBug(await playOnly('look', cellar({ parse })), 'crash')).toContain('SIGSEGV');
});

test.each([
  [{ command: 'no-such-game' }, 'cannot start "no-such-game": the command was not found'],
  [{ args: ['absent.py'] }, /code 2 before it was ready to play.*absent\.py/s],
  [{ prompt: undefined }, 'prompt must be'],
  [{ parse: () => JSON.parse('{') }, 'terminal: parse threw'],
  [{ parse: () => ({ steps: 0 }) }, 'parse must return an observation'],
  [{ replies: [[/Steps/, 'no']] }, 'does not stop the question'],
])('a wrong definition is an error: %o', async (options, message) => {
  expect(theError(await playOnly('look', cellar(options)))).toMatch(message);
});

test('a wrong prompt is an error that names it', async () => {
  expect(theError(await playOnly('look', cellar({ prompt: '$ ' }), { startTimeout: 1000 }))).toContain("prompt '$ '");
});
