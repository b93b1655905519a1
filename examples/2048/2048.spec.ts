import { gameTask } from 'gametask/playwright';
import { game2048 } from './2048.game.ts';

gameTask('make a 128 tile', { game: game2048, done: (s) => s !== null && s.best >= 128, explore: 10 });
