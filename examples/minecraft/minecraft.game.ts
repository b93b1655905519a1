import { defineGame } from 'gametask';
import { http, withWaiting } from 'gametask/adapters';

interface World {
  kills: number;
  health: number;
  zombies: { id: number; distance: number; hits: number }[];
}

const REACH = 4;
const start = { command: 'node', args: ['bot.js', '{port}'], cwd: new URL('.', import.meta.url) };

export const minecraft = defineGame<World>({
  name: 'minecraft',
  connect: withWaiting(http({ url: 'http://127.0.0.1:{port}', start }), { wait: 500 }),
  reset: 'impossible',
  actions: [
    { kind: 'attack', params: { target: (s) => s.zombies.filter((z) => z.distance <= REACH).map((z) => z.id) } },
    { kind: 'approach', params: { target: (s) => s.zombies.filter((z) => z.distance > REACH).map((z) => z.id) } },
    'wait',
  ],
});
