import { defineGame } from 'gametask';
import { stdio } from 'gametask/adapters';

export const fishing = defineGame<{ place: string; gold: number; bait: number; fish: number; boat: number }>({
  name: 'fishing',
  connect: stdio({
    command: 'python3',
    args: ['fishing.py'],
    cwd: new URL('.', import.meta.url),
    env: { PYTHONPATH: '../../bridges' },
  }),
  always: { 'gold is never negative': (s) => s.gold >= 0 },
});
