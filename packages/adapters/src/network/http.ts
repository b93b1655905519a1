import type { Connect } from '@gametask/core/base';
import type { Untyped } from '../untyped.ts';
import { RpcClient } from '../wire/client.ts';
import { wireGame } from '../wire/game.ts';
import { type HttpOptions, openHttp } from './http-client.ts';
import { networkLink } from './link.ts';
import { served } from './sharing.ts';

/** The wire protocol over HTTP, one POST a request. */
export function http<State = Untyped>(options: HttpOptions): Connect<State> {
  return served<State>(options, async (context) => {
    const { server, send, failure, hangUp } = await openHttp('http', options, context);
    const client: RpcClient = new RpcClient((text, id) => void post(text, id).catch(link.lost));
    const link = networkLink(server, client, hangUp);

    async function post(text: string, id: number): Promise<void> {
      const reply = await send('POST', server.url, text);
      client.receive(reply.text);
      if (client.awaits(id)) client.reject(id, await failure(reply, 'a JSON-RPC request'));
    }
    return wireGame(link, context);
  });
}
