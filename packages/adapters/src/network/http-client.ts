import type { IncomingMessage } from 'node:http';
import type { GameContext } from '@gametask/core/base';
import { hideHeaders, sleep, TaskError } from '@gametask/core/base';
import { deathOf } from '../crash.ts';
import { excerpt } from '../excerpt.ts';
import { readBody } from '../wire/body.ts';
import { TEST_HEADER } from '../wire/client.ts';
import { catchUp } from '../wire/game.ts';
import { tooLarge } from '../wire/line-transport.ts';
import { LONGEST_RETRY_MS, retryAfter } from './retry-after.ts';
import { knock, type Server, type ServerOptions, startServer } from './server.ts';
import { testId } from './turn.ts';

/** Below any server's own idle limit, so that a request never races the server's closing of the socket. */
const IDLE_MS = 500;

export interface HttpOptions extends ServerOptions {
  headers?: Record<string, string>;
}

export interface Reply {
  status: number;
  text: string;
  /** How many milliseconds a busy server asks for. */
  wait?: number;
}

export interface HttpClient {
  server: Server;
  cookies: Map<string, string>;
  /** Follows no redirect, so that headers never reach another host. Waits for a server that is busy. */
  send(method: string, url: URL, body?: string, headers?: Record<string, string>): Promise<Reply>;
  /** A 500 is the game's exception. Any other status is about the way to the game. */
  failure(reply: Reply, what: string): Promise<Error>;
  hangUp(): void;
}

/** On node:http, whose kept-alive round trips are about four times as fast as those of `fetch`. */
export async function openHttp(adapter: string, options: HttpOptions, context: GameContext): Promise<HttpClient> {
  hideHeaders(options.headers ?? {});
  const server = await startServer(adapter, ['http', 'https'], options, context);
  await server.reach(() => knock(server.url));
  const { Agent, request } = server.url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const agent = new Agent({ keepAlive: true, timeout: IDLE_MS });
  const cookies = new Map<string, string>();
  const { signal, pause = (wait) => wait() } = context;

  async function sendOnce(
    tries: number,
    ...[method, url, body, ownHeaders]: Parameters<HttpClient['send']>
  ): Promise<Reply> {
    hideHeaders(ownHeaders ?? {});
    const headers = {
      accept: 'application/json',
      [TEST_HEADER]: testId(context),
      ...(body !== undefined && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) }),
      ...(cookies.size > 0 && { cookie: [...cookies.values()].join('; ') }),
      ...options.headers,
      ...ownHeaders,
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { method, agent, headers }, resolve).on('error', reject).end(body);
    });
    for (const cookie of response.headers['set-cookie'] ?? []) {
      const [pair = ''] = cookie.split(';', 1);
      cookies.set(pair.slice(0, pair.indexOf('=')), pair);
    }
    const text = await readBody(response);
    if (text !== undefined) return { status: response.statusCode ?? 0, text, wait: retryAfter(response, tries) };
    response.destroy();
    throw tooLarge();
  }

  return {
    server,
    cookies,
    hangUp: () => agent.destroy(),
    async send(...message) {
      for (let tries = 0, waited = 0; ; tries++) {
        const reply = await sendOnce(tries, ...message);
        const { wait } = reply;
        if (wait === undefined) return reply;
        waited += wait;
        if (waited > LONGEST_RETRY_MS) {
          const asked = `asked for a wait of ${Math.ceil(waited / 1000)} s (Retry-After)`;
          const limit = `one request waits at most ${LONGEST_RETRY_MS / 1000} s`;
          throw new TaskError('adapter', `${server.name} answered HTTP ${reply.status} and ${asked}; ${limit}`);
        }
        await pause(() => sleep(wait, { signal })).catch(() => {
          throw new TaskError('aborted', `stopped while waiting for ${server.name} (Retry-After)`);
        });
      }
    },
    async failure({ status, text }, what) {
      const said = text.trim() && `: ${excerpt(text.trim())}`;
      if (status !== 500) return new TaskError('adapter', `${server.name} answered ${what} with HTTP ${status}${said}`);
      server.log.add('response', text);
      await catchUp(server.log);
      return deathOf({ how: 'answered with HTTP 500', clean: false }, server.log);
    },
  };
}
