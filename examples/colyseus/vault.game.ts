import { Client, type Room } from 'colyseus.js';
import { type Connect, defineGame } from 'gametask';
import { inProcess, party } from 'gametask/adapters';
import { matchMaker, port } from './server.ts';
import type { Vault } from './vault-room.ts';

const seat = (name: string): Connect<Vault> =>
  inProcess<Room, Vault>({
    async create() {
      const room = await new Client(`ws://127.0.0.1:${port}`).join('vault', { name });
      return new Promise((resolve) => room.onStateChange.once(() => resolve(room)));
    },
    act: (room, { kind, item }) => room.send(kind, { item }),
    observe: (room) => ({ state: room.state.toJSON() }),
    dispose: (room) => room.connection.isOpen && room.leave(),
  });

export const vault = defineGame({
  name: 'vault',
  connect: party({
    seats: { ann: seat('ann'), bob: seat('bob') },
    reset: ({ setup }) => Promise.all(matchMaker.disconnectAll()).then(() => matchMaker.createRoom('vault', { setup })),
  }),
  actions: ['take', 'put'].map((kind) => ({ kind, params: { item: ['crown', 'ring'], seat: ['ann', 'bob'] } })),
});
