import { setTimeout as sleep } from 'node:timers/promises';
import { http, stdio, tcp, websocket, worker } from 'gametask/adapters';
import { describe, expect, test } from 'vitest';
import { fixture, open, playTask } from './helpers.ts';

const start = (transport) => ({
  command: process.execPath,
  args: [fixture('servers.js'), transport, '{port}', 'leaver'],
});
const dig = { kind: 'dig' };
const playGold = (connect, task) =>
  playTask({ game: { name: 'leaver', connect }, goal: 'dig 3 gold', done: (s) => s.gold >= 3, ...task });

async function win(game, setup) {
  await game.reset({ seed: 1, setup });
  for (let count = 0; count < 3; count++) await game.act(dig);
}

describe.each([
  ['stdio', stdio(start('stdio'))],
  ['http', http({ url: 'http://127.0.0.1:{port}', start: start('http') })],
  ['tcp', tcp({ url: 'tcp://127.0.0.1:{port}', start: start('tcp') })],
  ['websocket', websocket({ url: 'ws://127.0.0.1:{port}', start: start('ws') })],
  ['worker', worker({ module: fixture('leaver.js') })],
])('%s', (_, connect) => {
  test('exit code 0 after the end or after quitting is the end, and the game starts again', async () => {
    const game = await open(connect);
    await game.reset({ seed: 1 });
    expect(await game.act({ kind: 'quit' })).toMatchObject({ over: true, state: { gold: 0 } });
    await win(game);
    await sleep(100);
    expect(await game.lateErrors()).toEqual([]);
    const ended = await game.save();
    expect((await game.load(1)).state).toEqual({ gold: 1 });
    expect(await game.load(ended)).toMatchObject({ over: true, state: { gold: 3 } });
    expect((await game.load(1)).over).toBe(false);
  });

  test('in the middle of play it is a crash', async () => {
    const death = await win(await open(connect), { diesAt: 2 }).catch((error) => error);
    expect([death.kind, death.message]).toEqual([undefined, 'the game exited with code 0']);
  });
});

const connect = stdio(start('stdio'));

test('a game that is probed after its end passes, with a quit in any language', async () => {
  const run = await playGold(connect, { setup: { offers: ['quit', 'salir'] }, explore: 15 });
  expect([run.verdict, run.error, run.findings]).toEqual(['passed', undefined, []]);
});

test('an exit that comes during the next game does not end that one', async () => {
  const game = await open(connect);
  await win(game, { delay: 200 });
  await game.reset({ seed: 1 });
  await game.act(dig);
  await sleep(400);
  expect(await game.act(dig)).toMatchObject({ state: { gold: 2 }, over: false });
});

test('any other code after the end is a crash', async () => {
  const game = await open(connect);
  await win(game, { code: 3 });
  await sleep(100);
  await expect(game.lateErrors()).rejects.toThrow('exited with code 3');
});
