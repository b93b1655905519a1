import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineGame, describeRun, hunt, play } from 'gametask';
import { browser, party, stdio } from 'gametask/adapters';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { isRunning, open, pidsIn } from '../adapters/helpers.ts';
import { newPage, site } from '../browser/site.ts';
import { camp, inProject } from './camp.ts';

/** A shared count, which the server pushes to each client after a delay of its own. */
async function countingServer(delays: number[]) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  onTestFinished(() => {
    for (const client of server.clients) client.terminate();
    server.close();
  });
  let [count, pushes] = [0, 0];
  server.on('connection', (socket) => {
    socket.send(String(count));
    socket.on('message', () => {
      const now = String(++count);
      for (const client of server.clients) setTimeout(() => client.send(now), delays[pushes++ % delays.length]);
    });
  });
  const reset = () => {
    count = 0;
  };
  return { url: `ws://127.0.0.1:${server.address().port}`, reset };
}

const pushedTo = (url: string) => () => {
  let socket: WebSocket | undefined;
  const state = { count: 0 };
  const observe = () => ({ state, actions: [{ kind: 'add' }] });
  return {
    observe,
    async reset() {
      socket?.terminate();
      socket = new WebSocket(url).on('message', (count) => Object.assign(state, { count: Number(count) }));
      await once(socket, 'message');
      return observe();
    },
    act() {
      socket?.send('add');
      return observe();
    },
    close: () => socket?.terminate(),
  };
};

test('every view is up to date after each action, though updates are pushed late and unevenly', async () => {
  const { url, reset } = await countingServer([0, 25, 3, 12, 1]);
  const seats = { ann: pushedTo(url), bob: pushedTo(url), cy: pushedTo(url) };
  const game = await open(party({ seats, reset }));
  await game.reset({ seed: 1 });
  for (let count = 1; count <= 12; count++) {
    const { state } = await game.act({ kind: 'add', seat: count % 2 ? 'ann' : 'cy' });
    expect(state).toEqual({ ann: { count }, bob: { count }, cy: { count } });
  }
});

test('"settled" waits for an update that is later than any guess', async () => {
  const { url, reset } = await countingServer([0, 450]);
  const settled = ({ ann, bob }) => ann.count > 0 && ann.count === bob.count;
  const seats = { ann: pushedTo(url), bob: pushedTo(url) };
  let acted = false;
  const game = await open(party({ seats, reset, settled: (state) => !acted || settled(state), settleTimeout: 20_000 }));
  await game.reset({ seed: 1 });
  acted = true;
  expect((await game.act({ kind: 'add', seat: 'ann' })).state).toEqual({ ann: { count: 1 }, bob: { count: 1 } });
});

test('once it knows that a world answers at once, a step is one act and one look for each seat', async () => {
  let calls = 0;
  let count = 0;
  const observe = () => {
    calls++;
    return { state: { count } };
  };
  const act = () => {
    count++;
    return observe();
  };
  const seats = Object.fromEntries([...'abcdefgh'].map((seat) => [seat, () => ({ reset: observe, observe, act })]));
  const game = await open(party({ seats }));
  await game.reset({ seed: 1 });
  await game.act({ kind: 'add', seat: 'a' });
  calls = 0;
  await game.act({ kind: 'add', seat: 'b' });
  expect(calls).toBe(1 + 8);
});

test('the world is reset before the clients, and a client never sees the party\'s "seat"', async () => {
  const heard = [];
  const client = (name) => () => ({
    reset: (options) => heard.push([name, options]) && { state: name, actions: [{ kind: 'sit', seat: 3 }] },
    act: (action) => heard.push([name, action]) && { state: name, text: 'You sit.', errors: ['no chair\n  at sit'] },
  });
  const reset = (options) => heard.push(['world', options]);
  const game = await open(party({ seats: { ann: client('ann'), bob: client('bob') }, reset }));
  const options = { seed: 7, setup: { table: 2 } };
  const { state, actions } = await game.reset(options);
  expect(state).toEqual({ ann: 'ann', bob: 'bob' });
  expect(await game.act(actions[1])).toMatchObject({ text: 'You sit.', errors: ['no chair (seat "bob")\n  at sit'] });
  expect(heard).toEqual([
    ['world', options],
    ['ann', options],
    ['bob', options],
    ['bob', { kind: 'sit', seat: 3 }],
  ]);
});

test('bad options and an action with no seat are errors that say so', async () => {
  const errorOf = async (game) => (await hunt({ game }, inProject())).error?.message;
  const quiet = () => ({ reset: () => ({ state: {} }), act: () => ({ state: {} }) });
  const gameOf = (seats) => defineGame({ name: 'odd', connect: party({ seats }), actions: ['wave'] });
  expect(await errorOf(gameOf({}))).toContain('seats must have an adapter for each seat');
  expect(await errorOf(gameOf({ ann: quiet, bob: {} }))).toContain('seats.bob must be an adapter');
  expect(await errorOf(gameOf({ ann: quiet, bob: () => Promise.reject(new Error('full')) }))).toContain(
    'seat "bob": full',
  );
  expect(await errorOf(gameOf({ ann: quiet }))).toContain('{"kind":"wave"} needs a "seat": one of "ann"');
});

test('a game that lets nobody back in is not failed for it', async () => {
  const rejoin = () => {
    throw new Error('the match has begun');
  };
  const run = await hunt({ game: camp({ rejoin }), budget: { actions: 200 } }, inProject());
  expect(run).toMatchObject({ verdict: 'passed', findings: [], probes: { 'drop and rejoin': { tries: 1 } } });
  expect(run.notes.join()).toContain('the match has begun');
});

test.each([
  ['dies', 'crash', 'seat "bob": the game exited with code 9'],
  ['hangs', 'hang', 'seat "bob" did not answer observe'],
])('a seat that %s is named, and no process is left', async (fate, kind, words) => {
  const host = inProject();
  const pids = join(host.root, 'pids');
  const script = fileURLToPath(new URL('fixtures/seat.js', import.meta.url));
  const seat = (...more) => stdio({ command: process.execPath, args: [script, pids, ...more] });
  const connect = party({ seats: { ann: seat(), bob: seat(fate) } });
  const task = { goal: 'wave', done: () => false, budget: { actions: 1 }, explore: 0, proof: { replays: 0 } };
  const actionTimeout = fate === 'hangs' ? 1500 : undefined;
  const run = await play({ game: defineGame({ name: 'wave', connect }), ...task, actionTimeout }, host);
  expect(run).toMatchObject({ verdict: 'bug', findings: [{ kind }] });
  expect(describeRun(run)).toContain(words);
  expect(pidsIn(pids).filter(isRunning)).toEqual([]);
});

test("browser pages are seats, and one sees the other's click", { tags: ['chromium'] }, async () => {
  const { url: socket, reset } = await countingServer([15]);
  const { url } = await site(`<p>Count: <span id="count"></span></p><button>Add</button><script>
    const socket = new WebSocket('${socket}');
    socket.onmessage = ({ data }) => (count.textContent = data);
    document.querySelector('button').onclick = () => socket.send('add');
  </script>`);
  const seat = browser({ url, allow: [socket], ready: () => document.querySelector('#count')?.textContent !== '' });
  const game = defineGame({ name: 'pages', connect: party({ seats: { ann: seat, bob: seat }, reset }) });
  const run = await play(
    {
      game,
      goal: 'count to 2',
      done: ({ bob }) => bob.values.Count >= 2,
      always: { 'the pages agree': ({ ann, bob }) => ann.values.Count === bob.values.Count },
      forbid: [{ seat: 'bob' }],
      explore: 0,
    },
    { ...inProject(), fixtures: { page: await newPage() } },
  );
  expect([run.verdict, run.error, run.route?.map(({ seat }) => seat)]).toEqual(['passed', undefined, ['ann', 'ann']]);
});
