import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { http, respond, rest, serve, stdio, tcp, websocket, worker } from 'gametask/adapters';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Counter } from './fixtures/counter.js';
import { fixture, open, playOnly, tempFolder, theBug, theError } from './helpers.ts';

const start = (transport) => ({ command: process.execPath, args: [fixture('servers.js'), transport, '{port}'] });

describe.each([
  ['stdio', stdio(start('stdio'))],
  ['http', http({ url: 'http://127.0.0.1:{port}', start: start('http') })],
  ['tcp', tcp({ url: 'tcp://127.0.0.1:{port}', start: start('tcp') })],
  ['websocket', websocket({ url: 'ws://127.0.0.1:{port}', start: start('ws') })],
  ['worker', worker({ module: fixture('counter.js') })],
])('%s', (_, connect) => {
  test('plays a task', async () => {
    expect(await playOnly('chat', connect, { steps: 3 })).toMatchObject({ verdict: 'passed', completed: true });
  });

  test('carries every method, error and death', async () => {
    const game = await open(connect);
    expect(await game.reset({ seed: 1 })).toEqual({ state: { steps: 0 } });
    expect((await game.act({ kind: 'nan' })).state.bag).toBeNaN();
    expect(await game.save()).toBe(1);
    expect(await game.load(5)).toEqual({ state: { steps: 5 } });
    expect([...(await game.screenshot())]).toEqual([137, 80, 78, 71]);
    expect((await game.act({ kind: 'logError' })).errors).toEqual(['ERROR the floor is missing']);
    await expect(game.observe()).rejects.toMatchObject({ kind: 'unsupported' });
    await expect(game.act({ kind: 'unknown' })).rejects.toMatchObject({ kind: 'no-such-action' });
    await expect(game.act({ kind: 'map' })).rejects.toMatchObject({ kind: 'adapter', message: /"bag" is a Map/ });
    const crash = await game.act({ kind: 'throw' }).catch((error) => error);
    expect([crash.kind, crash.stack]).toEqual([undefined, expect.stringMatching(/a wall\n.*counter\.js/)]);
    const death = await game.act({ kind: 'exit' }).catch((error) => error);
    expect([death.kind, death.message]).toEqual([undefined, 'the game exited with code 7']);
  });
});

describe('worker', () => {
  test('runs TypeScript, and names the function of an endless loop', async () => {
    const connect = worker({ module: fixture('maze.ts') });
    expect((await playOnly('step', connect)).verdict).toBe('passed');
    const run = await playOnly('spin', connect, { actionTimeout: 300 });
    expect(theBug(run, 'hang')).toMatch(/at walkMaze \(.*maze\.ts:6\)/);
  });

  test('console.error is an error, unless logErrors says otherwise', async () => {
    const module = fixture('counter.js');
    expect(theBug(await playOnly('complain', worker({ module })), 'crash')).toContain('no floor');
    expect((await playOnly('complain', worker({ module, logErrors: false }))).verdict).toBe('passed');
  });

  test("calls the game's close", async () => {
    const module = join(tempFolder(), 'tidy.mjs');
    writeFileSync(
      module,
      `import { rmSync } from 'node:fs';
      export default { reset() {}, act() {}, close: () => rmSync(new URL(import.meta.url)) };`,
    );
    await (await open(worker({ module }))).close();
    expect(existsSync(module)).toBe(false);
  });

  test('an uncaught exception is a crash', async () => {
    const connect = worker({ module: fixture('counter.js'), export: 'Counter' });
    expect(theBug(await playOnly('throwLater', connect), 'crash')).toContain('counter.js');
  });

  test('a module that does not load is an error', async () => {
    const broken = join(tempFolder(), 'broken.mjs');
    writeFileSync(broken, 'throw new Error("no level file")');
    expect(theError(await playOnly('step', worker({ module: broken })))).toContain('no level file');
    expect(theError(await playOnly('step', worker({ module: 'absent.ts' })))).toMatch(/absent\.ts does not exist/);
    const misnamed = worker({ module: fixture('counter.js'), export: 'game' });
    expect(theError(await playOnly('step', misnamed))).toContain('its export "game" must be a game');
  });
});

async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('servers', () => {
  test.each([
    ['http', http({ url: 'http://127.0.0.1:{port}', start: start('http') })],
    ['websocket', websocket({ url: 'ws://127.0.0.1:{port}', start: start('ws') })],
  ])('%s refuses an answer past the limit', async (_, connect) => {
    expect(theError(await playOnly('huge', connect))).toContain('limit of 32 MiB');
  });

  test('a server that does not come up is an error with its output', async () => {
    const run = (script, options) =>
      playOnly(
        'step',
        tcp({ url: 'tcp://127.0.0.1:{port}', start: { command: 'sh', args: ['-c', script] }, ...options }),
      );
    expect(theError(await run('echo no licence; exit 2'))).toMatch(/code 2 before it listened.*no licence/s);
    expect(theError(await run('sleep 60', { listenTimeout: 100 }))).toContain('within 100 ms (listenTimeout)');
  });

  test('a running server is played, and its death is a crash', async () => {
    const served = await serve(new Counter(), { port: 0 });
    const connect = http({ url: `${served.url.replace('//', '//user:hunter2@')}/?token=hunter2` });
    expect((await playOnly('step', connect)).verdict).toBe('passed');
    expect(theError(await playOnly('step', http({ url: served.url, start: start('http') })))).toContain(
      'already in use',
    );

    const game = await open(connect);
    await game.reset({ seed: 1 });
    await served.close();
    const death = await game.act({ kind: 'step' }).catch((error) => error);
    expect([death.kind, death.message]).toEqual([undefined, expect.stringMatching(/^the game (stopped|closed)/)]);
    expect(theError(await playOnly('step', connect))).toBe(
      `cannot reach the game at ${served.url}: nothing listens there`,
    );
  });

  test('a wrong url or status is an error', async () => {
    expect(theError(await playOnly('step', tcp({ url: '127.0.0.1' })))).toContain('url must look like tcp://');
    const url = await listen((_, response) => response.writeHead(401).end('log in first'));
    expect(theError(await playOnly('step', http({ url })))).toContain('HTTP 401: log in first');
    expect(theError(await playOnly('step', websocket({ url: url.replace('http', 'ws') })))).toContain('401');
  });

  test('a header that the server echoes reaches no report', async () => {
    const url = await listen(({ headers }, response) =>
      response.writeHead(401).end('.'.repeat(180) + headers.authorization),
    );
    const run = await playOnly('step', http({ url, headers: { authorization: 'Bearer open-sesame-0123456789' } }));
    expect(theError(run)).toContain('Bearer [secret]');
    expect(JSON.stringify(run)).not.toContain('open-sesame');
  });

  test('serve answers bad requests, and turns web pages away', async () => {
    const codeFor = async (text) => JSON.parse(await respond(new Counter(), text)).error.code;
    const requests = ['{', '[]', '{"id":1,"method":"constructor"}', '{"id":1,"method":"act"}'];
    expect(await Promise.all(requests.map(codeFor))).toEqual([-32700, -32600, -32601, -32602]);
    const served = await serve(new Counter(), { port: 0 });
    onTestFinished(served.close);
    const fromPage = http({ url: served.url, headers: { origin: served.url } });
    expect(theError(await playOnly('step', fromPage))).toContain('HTTP 403');
  });
});

describe('rest', () => {
  async function api() {
    let steps = 0;
    const url = await listen((request, response) => {
      const [, , move] = request.url.split('/');
      if (move === 'new') steps = 0;
      else if (request.headers.cookie !== 'session=7') return response.writeHead(401).end();
      if (Number(move)) return response.writeHead(Number(move)).end('{"error":"the door is shut"}');
      if (move === 'step') steps++;
      response.writeHead(200, { 'set-cookie': 'session=7; HttpOnly' }).end(JSON.stringify({ steps }));
    });
    return rest({ url: `${url}/api/`, reset: () => ({ path: '/new' }), act: ({ kind }) => ({ path: `/${kind}` }) });
  }

  test('keeps cookies, and takes a 4xx for a refusal', async () => {
    const game = await open(await api());
    await game.reset({ seed: 1 });
    expect(await game.act({ kind: 'step' })).toEqual({ state: { steps: 1 } });
    expect(await game.act({ kind: '409' })).toEqual({ state: { steps: 1 }, rejected: true, text: 'the door is shut' });
  });

  test('a 500 is a crash, and trouble on the way is an error', async () => {
    const connect = await api();
    expect(theBug(await playOnly('500', connect), 'crash')).toMatch(/HTTP 500.*the door is shut/);
    for (const status of ['302', '429', '502']) expect(theError(await playOnly(status, connect))).toContain(status);
    expect(theError(await playOnly('204', connect))).toContain('Name its request in observe');
  });
});
