import type { Connect } from '@gametask/core/base';
import type { Untyped } from '../untyped.ts';
import { RpcClient } from '../wire/client.ts';
import { wireGame } from '../wire/game.ts';
import { readAnswers } from '../wire/line-transport.ts';
import { networkLink } from './link.ts';
import { openSocket, type ServerOptions, startServer } from './server.ts';
import { served } from './sharing.ts';

/** The wire protocol on a TCP socket, one message a line. */
export function tcp<State = Untyped>(options: ServerOptions): Connect<State> {
  return served<State>(options, async (context) => {
    const server = await startServer('tcp', ['tcp'], options, context);
    const socket = await server.reach(() => openSocket(server.url));
    const client = new RpcClient((text) => socket.write(`${text}\n`));
    const link = networkLink(server, client, () => socket.destroy());
    socket.on('error', link.lost).on('close', () => link.lost());
    return wireGame({ ...link, explain: readAnswers(socket, client, server.log) }, context);
  });
}
