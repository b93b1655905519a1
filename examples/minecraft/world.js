import { createMCServer } from './install/index.js';

export const VERSION = '1.16.5';

/** Starts a flat world in memory, and returns its port. The server's defaults are neither loopback nor offline. */
export async function startWorld() {
  const server = createMCServer({
    host: '127.0.0.1',
    port: 0,
    'online-mode': false,
    version: VERSION,
    generation: { name: 'superflat', options: {} },
    'view-distance': 2,
    'max-players': 1,
    'max-entities': 100,
    'everybody-op': true,
    'player-list-text': { header: { text: '' }, footer: { text: '' } },
    gameMode: 0,
    difficulty: 1,
    kickTimeout: 60_000,
    plugins: {},
  });
  await server.waitForReady(30_000);
  return server.listeningPort;
}
