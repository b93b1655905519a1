import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bugs } from '../../examples/realm/bugs.ts';
import { createRealm } from '../../examples/realm/realm.ts';
import { steady } from './helpers.ts';

const server = fileURLToPath(new URL('../../examples/realm/server.js', import.meta.url));
const request = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
const reproOf = (name) => bugs.find((bug) => bug.name === name).repro;
const session = (actions) => [request('reset', { seed: 1 }), ...actions.map((action) => request('act', { action }))];

async function exchange(lines, env = {}) {
  const { stdout, stderr, exitCode } = await execa(process.execPath, [server], {
    input: `${lines.join('\n')}\n`,
    env,
    cwd: '/',
    lines: true,
    reject: false,
  });
  return { answers: stdout.map((line) => JSON.parse(line)), log: stderr.join('\n'), exitCode };
}

test('the server plays the same game as the engine in process', async () => {
  const route = reproOf('reward-twice');
  const game = createRealm();
  const expected = [game.reset({ seed: 1 }), ...route.map((action) => game.act(action))];
  const { answers } = await exchange(session(route));
  expect(answers.map(({ result }) => steady(result))).toEqual(expected.map(steady));
});

test('bad requests get the codes of the protocol, and the server goes on', async () => {
  const lines = ['{', request('save'), request('act', {}), request('reset', { seed: 1 })];
  const { answers } = await exchange(lines, { REALM_SAVES: 'off' });
  expect(answers.map(({ error }) => error?.code)).toEqual([-32700, -32601, -32602, undefined]);
});

test('a thrown crash answers with its stack, and an exit ends the process', async () => {
  const crash = await exchange(session(reproOf('cull-crash')), { REALM_BUGS: 'overheal, cull-crash' });
  expect(crash.answers.at(-1).error.data.stack).toMatch(/TypeError.*\n.*cheerHalfway.*quests\.ts/);
  const exit = await exchange(session(reproOf('abandon-exit')), { REALM_BUGS: 'abandon-exit' });
  expect(exit.exitCode).toBe(70);
});

test('an unknown bug stops the server at once', async () => {
  const { exitCode, log } = await exchange([], { REALM_BUGS: 'nope' });
  expect(exitCode).toBe(1);
  expect(log).toContain('Realm has no bug "nope"');
});
