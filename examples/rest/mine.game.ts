import { defineGame } from 'gametask';
import { rest } from 'gametask/adapters';

export const mine = defineGame<{ energy: number; ore: number; ingots: number }>({
  name: 'mine',
  connect: rest({
    url: 'http://127.0.0.1:{port}',
    start: { command: 'node', args: ['server.js'], env: { PORT: '{port}' }, cwd: new URL('.', import.meta.url) },
    reset: () => ({ path: '/mines' }),
    act: (action, { id }) => ({ path: `/mines/${id}/moves`, body: { move: action.kind } }),
    observe: ({ id }) => ({ path: `/mines/${id}` }),
  }),
  actions: ['dig', 'smelt', 'rest'],
});
