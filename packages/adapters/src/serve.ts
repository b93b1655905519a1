import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Game } from '@gametask/core/base';
import { readLines } from './process/lines.ts';
import { readBody } from './wire/body.ts';
import { TEST_HEADER } from './wire/client.ts';
import { MESSAGE_LIMIT, MESSAGE_LIMIT_TEXT } from './wire/json.ts';
import { responder } from './wire/respond.ts';

export interface Served {
  url: string;
  close(): Promise<void>;
}

/** Speaks the wire protocol for `game` on standard input and output, and resolves when the input ends. */
export function serve<State>(game: Game<State>): Promise<void>;
/** Speaks it over HTTP POST on the loopback address. Port 0 takes a free one. */
export function serve<State>(game: Game<State>, options: { port: number }): Promise<Served>;
export function serve<State>(game: Game<State>, options?: { port: number }): Promise<unknown> {
  return options ? serveHttp(game, options.port) : serveStdio(game);
}

async function serveStdio(game: Game<unknown>): Promise<void> {
  const answer = responder(game);
  let written: Promise<unknown> = Promise.resolve();
  readLines(process.stdin, MESSAGE_LIMIT, (line) => {
    if (line.trim() !== '') written = answer(line).then((text) => process.stdout.write(`${text}\n`));
  });
  await once(process.stdin, 'end');
  await written;
  await game.close?.();
}

/** With a `page`, GET returns it as it is then, and that page alone may post. */
export async function serveHttp(game: Game<unknown>, port: number, page?: () => string): Promise<Served> {
  const { createServer } = await import('node:http');
  const answer = responder(game);

  async function reply(request: IncomingMessage): Promise<[status: number, text: string]> {
    // A web page can post to loopback too, but its browser always names its origin.
    const { origin } = request.headers;
    const own = ['127.0.0.1', 'localhost'].map((host) => `http://${host}:${request.socket.localPort}`);
    if (origin !== undefined && !(page && own.includes(origin))) return [403, 'requests from web pages are not served'];
    if (request.method !== 'POST') return [405, 'send JSON-RPC requests by POST'];
    const body = await readBody(request);
    const test = request.headers[TEST_HEADER]?.toString();
    return body === undefined ? [413, `the request is past ${MESSAGE_LIMIT_TEXT}`] : [200, await answer(body, test)];
  }

  const server = createServer((request, response) => {
    if (page && request.method === 'GET')
      return void response.writeHead(200, { 'content-type': 'text/html' }).end(page());
    reply(request).then(
      ([status, text]) => {
        const headers = status === 200 ? { 'content-type': 'application/json' } : { connection: 'close' };
        response.writeHead(status, headers).end(text);
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await game.close?.();
    },
  };
}
