import { gameTask } from 'gametask/vitest';
import { pkmn } from './pkmn.game.ts';

gameTask('win a battle', { game: pkmn, done: (s) => s.winner === 'Player' });
