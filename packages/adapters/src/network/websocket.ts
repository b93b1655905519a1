import { once } from 'node:events';
import type { Connect } from '@gametask/core/base';
import { hideHeaders } from '@gametask/core/base';
import type { Untyped } from '../untyped.ts';
import { RpcClient } from '../wire/client.ts';
import { wireGame } from '../wire/game.ts';
import { MESSAGE_LIMIT } from '../wire/json.ts';
import { tooLarge } from '../wire/line-transport.ts';
import type { HttpOptions } from './http-client.ts';
import { networkLink } from './link.ts';
import { startServer } from './server.ts';
import { served } from './sharing.ts';

const HANDSHAKE_MS = 10_000;

/** The wire protocol on a WebSocket. Messages that answer no request are the game's log. */
export function websocket<State = Untyped>(options: HttpOptions): Connect<State> {
  return served<State>(options, async (context) => {
    const { WebSocket } = await import('ws');
    hideHeaders(options.headers ?? {});
    const server = await startServer('websocket', ['ws', 'wss'], options, context);
    const settings = { headers: options.headers, maxPayload: MESSAGE_LIMIT, handshakeTimeout: HANDSHAKE_MS };
    const socket = await server.reach(async () => {
      const opening = new WebSocket(server.url, settings);
      await once(opening, 'open');
      return opening;
    });
    const client = new RpcClient((text) => socket.send(text));
    const link = networkLink(server, client, () => socket.terminate());
    socket.on('message', (data) => {
      const logged = client.receive(new TextDecoder().decode(data as Buffer));
      for (const line of logged?.split(/\r?\n/) ?? []) server.log.add('messages', line);
    });
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') client.fail(tooLarge());
      else link.lost(error);
    });
    socket.on('close', () => link.lost());
    return wireGame(link, context);
  });
}
