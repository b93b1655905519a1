import { join } from 'node:path';
import { stdio } from 'gametask/adapters';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fixture, isRunning, open, pidsIn, playOnly, tempFolder, theBug, theError } from './helpers.ts';

const unruly = (options = {}) => stdio({ command: process.execPath, args: [fixture('unruly.js')], ...options });

/** Every fault also checks that no process is left. */
async function playFault(kind, { modes = [], ...task } = {}) {
  const PID_FILE = join(tempFolder(), 'pids');
  const run = await playOnly(kind, unruly({ args: [fixture('unruly.js'), ...modes], env: { PID_FILE } }), task);
  expect(pidsIn(PID_FILE).filter(isRunning)).toEqual([]);
  return run;
}

describe('a healthy game passes', () => {
  test.each(['step', 'chat', 'glued', 'windows', 'flood'])('%s', async (kind) => {
    const run = await playFault(kind, { steps: 2 });
    expect([run.verdict, run.error, run.route.length]).toEqual(['passed', undefined, 2]);
  });

  test.each(['complaining', 'ignoring'])('%s when asked for a method that it lacks', async (mode) => {
    const run = await playFault('step', { modes: [mode], steps: 3, explore: 20, actionTimeout: 1000 });
    expect([run.verdict, run.error, run.findings]).toEqual(['passed', undefined, []]);
  });

  test('even if it ignores SIGTERM and has children of its own', async () => {
    expect((await playFault('step', { modes: ['stubborn', 'children'] })).verdict).toBe('passed');
  });
});

describe("the game's own faults are bugs", () => {
  test.each([
    ['throwing', /exited with code 1: TypeError: the chest has no lid.*at \S*openChest/],
    ['throwAfterAnswer', /RangeError: the reward is out of range/],
    ['errorAnswer', /no lid.*chest\.c:7/],
    ['exitCleanly', /exited with code 0.*goodbye/],
    ['killed', /was killed by SIGKILL/],
    ['halfLineThenExit', /exited with code 3/],
  ])('%s', async (kind, evidence) => {
    expect(theBug(await playFault(kind), 'crash')).toMatch(evidence);
  });

  test('a death is seen while its children hold the pipes open', async () => {
    expect(theBug(await playFault('killed', { modes: ['children'] }), 'crash')).toContain('SIGKILL');
  });

  test.each([
    ['spin', 'entering the maze'],
    ['halfLine', 'half a line'],
    ['floodForEver', 'tick'],
  ])('%s is a hang', async (kind, evidence) => {
    expect(theBug(await playFault(kind, { actionTimeout: 400 }), 'hang')).toContain(evidence);
  });

  test('a logged error fails the run, unless logErrors says otherwise', async () => {
    const run = await playFault('logError');
    expect([run.verdict, run.findings[0].title]).toEqual(['bug', expect.stringContaining('could not save the chest')]);
    expect((await playOnly('logError', unruly({ logErrors: false }))).verdict).toBe('passed');
    expect((await playOnly('chat', unruly({ logErrors: /^WARN/ }))).verdict).toBe('bug');
  });
});

describe('a fault of the bridge is an error, never a bug', () => {
  test.each([
    ['twice', /answered request \d+ twice/],
    ['brokenJson', 'is not JSON'],
    ['noNewline', 'must end with a newline'],
    ['wrongId', 'without the id of its request'],
    ['huge', 'limit of 32 MiB'],
  ])('%s', async (kind, message) => {
    expect(theError(await playFault(kind))).toMatch(message);
  });

  test.each([
    [{ command: 'no-such-game' }, 'cannot start "no-such-game": the command was not found on the PATH'],
    [{ command: 'node game.js' }, 'arguments go in args'],
    [{ command: fixture('unruly.js') }, 'is not executable'],
    [{ cwd: 'no-such-folder' }, /cwd, .*no-such-folder, is not a folder/],
    [{ args: ['no-such-file.js'] }, /exited with code 1 before it answered.*Cannot find module/s],
    [{ command: undefined }, 'command must name'],
  ])('%o', async (options, message) => {
    expect(theError(await playOnly('step', unruly(options)))).toMatch(message);
  });
});

test('an error on stderr always arrives with the answer that follows it', async () => {
  const game = await open(unruly());
  await game.reset({ seed: 1 });
  for (let round = 0; round < 500; round++) {
    expect((await game.act({ kind: 'logError' })).errors).toEqual(['ERROR could not save the chest']);
    expect((await game.act({ kind: 'step' })).errors).toBeUndefined();
  }
});

test('error codes become kinds', async () => {
  const game = await open(unruly());
  await expect(game.save()).rejects.toMatchObject({ kind: 'unsupported' });
  await expect(game.act({ kind: 'unknown' })).rejects.toMatchObject({ kind: 'no-such-action' });
  expect((await game.act({ kind: 'windows' })).state.name).toBe('용사');
});

test("the game gets its env but not the model's key", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'not-a-real-key');
  onTestFinished(() => vi.unstubAllEnvs());
  const game = await open(unruly({ env: { LEVEL: '3' } }));
  expect((await game.act({ kind: 'environment' })).state).toMatchObject({ key: null, level: '3' });
});

test('nor a key that the settings take from another variable', async () => {
  vi.stubEnv('LEVEL', 'not-a-real-key');
  onTestFinished(() => vi.unstubAllEnvs());
  const done = (s) => s.steps === 1 && s.level === undefined;
  expect((await playOnly('environment', unruly(), { done })).verdict).toBe('gave-up');
  expect((await playOnly('environment', unruly(), { done, model: { apiKey: 'not-a-real-key' } })).verdict).toBe(
    'passed',
  );
});
