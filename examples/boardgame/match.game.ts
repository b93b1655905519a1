import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { defineGame } from 'gametask';
import { inProcess, party } from 'gametask/adapters';
import { type Pig, rules } from './pig.ts';

// The package has no exports map, and ES modules cannot import a folder.
const require = createRequire(import.meta.url);
const { Client }: typeof import('boardgame.io/dist/types/packages/client.js') = require('boardgame.io/client');
const {
  SocketIO,
}: typeof import('boardgame.io/dist/types/packages/multiplayer.js') = require('boardgame.io/multiplayer');
const { Server }: typeof import('boardgame.io/dist/types/packages/server.js') = require('boardgame.io/server');

export type Table = Pig & { turn: string };

const game = { ...rules, name: 'pig' };

/** A match of Pig on boardgame.io's own server, with its own client in each seat. */
export const match = defineGame<Record<'0' | '1', Table>>({
  name: 'pig match',
  async connect(context) {
    const server = Server({ games: [game], origins: [] });
    await server.db.connect();
    const listener = server.app.listen(0, '127.0.0.1');
    context.signal.addEventListener('abort', () => listener.close());
    await new Promise((resolve) => listener.once('listening', resolve));
    const address = `127.0.0.1:${(listener.address() as AddressInfo).port}`;
    let matches = 0;

    const seat = (playerID: string) =>
      inProcess<ReturnType<typeof Client<Pig>>, Table>({
        async create() {
          const multiplayer = SocketIO({ server: address, socketOpts: { transports: ['websocket'], forceNew: true } });
          const client = Client<Pig>({ game, playerID, matchID: `match-${matches}`, multiplayer, debug: false });
          client.start();
          await new Promise((resolve) => client.subscribe((state) => state && resolve(state)));
          return client;
        },
        act: (client, { kind }) => client.moves[kind]?.(),
        observe(client) {
          const { G, ctx, isActive } = client.getState() as NonNullable<ReturnType<typeof client.getState>>;
          const kinds = isActive ? ['roll', ...(G.pot > 0 ? ['bank'] : [])] : [];
          const actions = kinds.map((kind) => ({ kind }));
          return { state: { ...G, turn: ctx.currentPlayer }, actions, over: ctx.gameover !== undefined };
        },
        dispose: (client) => client.stop(),
      });

    // The server makes a match when a client first asks for it, with the game's seed.
    const reset = ({ seed }: { seed: number }): void => {
      game.seed = String(seed);
      matches++;
    };
    return party({ seats: { 0: seat('0'), 1: seat('1') }, reset })(context);
  },
});
