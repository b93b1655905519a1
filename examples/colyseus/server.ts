import type { AddressInfo } from 'node:net';
import { Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { VaultRoom } from './vault-room.ts';

export { matchMaker } from '@colyseus/core';

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define('vault', VaultRoom);
await server.listen(0, '127.0.0.1');
transport.server?.unref();

export const { port } = (transport.server as NonNullable<typeof transport.server>).address() as AddressInfo;
