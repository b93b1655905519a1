import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { createAgent } from 'gametask';
import { http, respond, rest, serve, tcp } from 'gametask/adapters';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Counter } from './fixtures/counter.js';
import { open, playOnly, tempFolder, theError } from './helpers.ts';

async function listen(server, scheme = 'http') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

async function served() {
  const { url, close } = await serve(new Counter(), { port: 0 });
  onTestFinished(close);
  return url;
}

function onTcp(gameFor) {
  const server = createTcpServer((socket) => {
    const game = gameFor();
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', async (line) => socket.write(`${await respond(game, line)}\n`));
  });
  return listen(server, 'tcp');
}

/** One game for all. `busy` may turn a request away. */
async function api(busy = () => false) {
  let steps = 0;
  const server = createServer((request, response) => {
    if (busy(request, response)) return void response.end();
    steps = request.url === '/new' ? 0 : steps + 1;
    response.end(JSON.stringify({ steps }));
  });
  return rest({ url: await listen(server), reset: () => ({ path: '/new' }), act: () => ({ path: '/step' }) });
}

const always = { 'one at a time': (s, step) => step.passive || s.steps === step.previous.steps + 1 };

describe('two tests on one game', () => {
  const counter = new Counter();
  test.each([
    ['http', async () => http({ url: await served() })],
    ['tcp', async () => tcp({ url: await onTcp(() => counter) })],
    ['rest', api],
  ])('take turns over %s', async (_, make) => {
    const connect = await make();
    const runs = await Promise.all([3, 8, 20].map((steps) => playOnly('step', connect, { steps, always })));
    expect(runs.map(({ verdict }) => verdict)).toEqual(['passed', 'passed', 'passed']);
  });

  test('and across processes', async () => {
    const script = `import { play } from 'gametask'; import { tcp } from 'gametask/adapters';
      const [url, outputDir] = process.argv.slice(1);
      const game = { name: 'counter', connect: tcp({ url }), actions: ['step'] };
      const always = { single: ${always['one at a time']} };
      const task = { game, always, outputDir, goal: 'walk', done: (s) => s.steps >= 300, explore: 0 };
      console.log((await play(task)).verdict);`;
    const url = await onTcp(() => counter);
    const run = () => execa(process.execPath, ['--input-type=module', '-e', script, url, tempFolder()]);
    expect((await Promise.all([run(), run()])).map(({ stdout }) => stdout)).toEqual(['passed', 'passed']);
  });

  test('the players of one test share its turn', async () => {
    const game = { name: 'counter', connect: http({ url: await served() }), actions: ['step'] };
    const agent = createAgent({ root: tempFolder() });
    const [one, other] = [await agent.start(game), await agent.start(game)];
    await one.act({ kind: 'step' });
    await other.act({ kind: 'step' });
    expect(other.state.steps).toBe(2);
    await agent.end();
  });

  test('one that stands still loses its turn, and goes on only if its game is its own', async () => {
    const own = () => {
      const game = new Counter();
      return Object.assign(game, { observe: () => ({ state: { steps: game.steps } }) });
    };
    const shared = own();
    async function interrupted(gameFor) {
      const connect = tcp({ url: await onTcp(gameFor) });
      const [first, second] = [await open(connect), await open(connect)];
      await first.reset({ seed: 1 });
      await first.load(5);
      await second.reset({ seed: 1 });
      await second.close();
      return first.act({ kind: 'step' }).catch((error) => error);
    }
    const [apart, together] = await Promise.all([interrupted(own), interrupted(() => shared)]);
    expect(apart.state.steps).toBe(6);
    expect(together.message).toContain('two tests clash');
  });

  test('serve names a clash with a test on another machine', async () => {
    const url = await served();
    const game = await open(http({ url }));
    await game.reset({ seed: 1 });
    await fetch(url, { method: 'POST', headers: { 'gametask-test': 'far' }, body: '{"id":1,"method":"reset"}' });
    await expect(game.act({ kind: 'step' })).rejects.toMatchObject({ kind: 'adapter', message: /two tests clash/ });
  });
});

describe('a busy server', () => {
  function busyOnce(status, headers) {
    let steps = 0;
    return api(({ url }, response) => url === '/step' && ++steps === 2 && response.writeHead(status, headers));
  }

  test.each([
    [429, { 'retry-after': '1' }],
    [503, { date: 'Mon, 01 Jan 2001 00:00:00 GMT', 'retry-after': 'Mon, 01 Jan 2001 00:00:01 GMT' }],
    [429, {}],
  ])('is waited for, which is no hang: %i %j', async (status, headers) => {
    const run = await playOnly('step', await busyOnce(status, headers), { steps: 3, always, actionTimeout: 700 });
    expect([run.verdict, run.findings]).toEqual(['passed', []]);
  });

  test('under fake timers too', async () => {
    const connect = await busyOnce(429, { 'retry-after': '0' });
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    expect((await playOnly('step', connect, { steps: 3 })).verdict).toBe('passed');
  });

  test('but not for an hour', async () => {
    const run = await playOnly('step', await busyOnce(429, { 'retry-after': '3600' }), { steps: 3 });
    expect(theError(run)).toContain('HTTP 429 and asked for a wait of 3600 s (Retry-After)');
  });
});
