import type { IncomingMessage } from 'node:http';
import type { GameContext } from '@gametask/core/game/contract';
import { TaskError } from '@gametask/core/game/errors';
import { hideHeaders } from '@gametask/core/report/secrets';
import { deathOf } from '../crash.ts';
import { excerpt } from '../excerpt.ts';
import { readBody } from '../wire/body.ts';
import { catchUp } from '../wire/game.ts';
import { tooLarge } from '../wire/line-transport.ts';
import { knock, type Server, type ServerOptions, startServer } from './server.ts';

/** Below any server's own idle limit, so that a request never races the server's closing of the socket. */
const IDLE_MS = 500;

export interface HttpOptions extends ServerOptions {
  headers?: Record<string, string>;
}

export interface Reply {
  status: number;
  text: string;
}

export interface HttpClient {
  server: Server;
  cookies: Map<string, string>;
  /** Follows no redirect, so that headers never reach another host. */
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

  return {
    server,
    cookies,
    hangUp: () => agent.destroy(),
    async send(method, url, body, ownHeaders) {
      hideHeaders(ownHeaders ?? {});
      const headers = {
        accept: 'application/json',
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
      if (text !== undefined) return { status: response.statusCode ?? 0, text };
      response.destroy();
      throw tooLarge();
    },
    async failure({ status, text }, what) {
      const said = text.trim() && `: ${excerpt(text.trim())}`;
      if (status !== 500) return new TaskError('adapter', `${server.name} answered ${what} with HTTP ${status}${said}`);
      server.log.add('response', text);
      await catchUp(server.log);
      return deathOf('answered with HTTP 500', server.log);
    },
  };
}
