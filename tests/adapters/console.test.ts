import { setTimeout as sleep } from 'node:timers/promises';
import { inProcess } from 'gametask/adapters';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { playOnly, theBug } from './helpers.ts';

beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));
afterEach(() => void vi.restoreAllMocks());

const plain = (onAct) => () => {
  let steps = 0;
  return {
    reset() {
      steps = 0;
      return { state: { steps } };
    },
    async act() {
      await onAct(++steps);
      return { state: { steps } };
    },
  };
};
const complain = () => console.error('could not save %s', 'the chest');

test("console.error is the game's error, and is still printed", async () => {
  const spy = console.error;
  expect(theBug(await playOnly('step', plain(complain)), 'crash')).toContain('could not save the chest');
  expect(console.error).toBe(spy);
  expect(spy).toHaveBeenCalledWith('could not save %s', 'the chest');
  const connect = inProcess({ create: () => ({}), act: complain, observe: () => ({ state: { steps: 0 } }) });
  expect((await playOnly('step', connect)).verdict).toBe('bug');
});

test("in a game's timer too", async () => {
  const connect = plain((steps) => (steps === 1 ? void setTimeout(complain) : sleep(20)));
  expect((await playOnly('step', connect, { steps: 2 })).verdict).toBe('bug');
});

test('the wording of a refusal is no error, but an exception with it is', async () => {
  const refusing = (said) =>
    inProcess({ create: () => ({}), act: () => console.error(said) ?? false, observe: () => ({ state: {} }) });
  expect((await playOnly('step', refusing('invalid move'))).verdict).toBe('gave-up');
  expect((await playOnly('step', refusing(new TypeError('no lid')))).verdict).toBe('bug');
});

test('each game of two at once answers for itself', async () => {
  const games = [plain(() => sleep(2).then(complain)), plain(() => sleep(5))];
  const runs = await Promise.all(games.map((connect) => playOnly('step', connect, { steps: 5 })));
  expect(runs.map(({ verdict }) => verdict)).toEqual(['bug', 'passed']);
});

test("not a rule's, a warning, or one that ignoreErrors covers", async () => {
  const always = { talks: () => complain() ?? true };
  const warn = () => {
    console.error('Warning: each child needs a key');
    console.error('[INFO] saved');
    process.emitWarning('old', 'DeprecationWarning');
    return sleep(1);
  };
  expect((await playOnly('step', plain(warn), { steps: 3, always })).verdict).toBe('passed');
  expect((await playOnly('step', plain(complain), { ignoreErrors: [/save/] })).verdict).toBe('passed');
});
