import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stdio } from 'gametask/adapters';
import { expect, onTestFinished, test } from 'vitest';
import { fixture, isRunning, pidsIn, playOnly, tempFolder } from './helpers.ts';

const vitest = fileURLToPath(new URL('../../node_modules/vitest/vitest.mjs', import.meta.url));
const patiently = { timeout: 60_000, interval: 20 };

test.each([
  ['forks', 'Ctrl-C'],
  ['threads', 'Ctrl-C'],
  ['forks', 'SIGKILL'],
  ['forks', 'forgotten'],
  ['threads', 'forgotten'],
])('no process outlives vitest run: %s, %s', async (pool, ENDING) => {
  const [PID_FILE, READY_FILE] = ['pids', 'ready'].map((name) => join(tempFolder(), name));
  const runner = spawn(process.execPath, [vitest, 'run', '--pool', pool], {
    cwd: fixture('runner'),
    env: { PATH: process.env.PATH, PID_FILE, READY_FILE, ENDING },
    detached: true,
    stdio: 'ignore',
  });
  const exited = once(runner, 'exit');
  onTestFinished(() => void runner.kill('SIGKILL'));
  await expect.poll(() => pidsIn(READY_FILE)[0], patiently).toBeGreaterThan(1);
  const games = pidsIn(PID_FILE);
  expect(games).toHaveLength(4);

  if (ENDING !== 'forgotten') expect(games.filter(isRunning)).toEqual(games);
  // A terminal sends Ctrl-C to the whole foreground group.
  if (ENDING === 'Ctrl-C') process.kill(-runner.pid, 'SIGINT');
  if (ENDING === 'SIGKILL') process.kill(pidsIn(READY_FILE)[0], 'SIGKILL');
  const [code] = await exited;
  expect(code === 0).toBe(ENDING === 'forgotten');
  await expect.poll(() => games.filter(isRunning), patiently).toEqual([]);
});

test("no process outlives a runner's timeout", async () => {
  const PID_FILE = join(tempFolder(), 'pids');
  const timeout = new AbortController();
  const host = { signal: timeout.signal, onStep: () => setTimeout(() => timeout.abort(), 50) };
  const connect = stdio({ command: 'node', args: [fixture('unruly.js'), 'stubborn', 'children'], env: { PID_FILE } });
  const run = await playOnly('spin', connect, { host });
  expect(run.error.kind).toBe('aborted');
  expect(pidsIn(PID_FILE).filter(isRunning)).toEqual([]);
});
