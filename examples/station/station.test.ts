import { gameTask } from 'gametask/vitest';
import { station } from './station.game.ts';

gameTask('repair the scrubber', { game: station, done: (s) => s.systems.scrubber?.faults === 0 });

gameTask('turn on all four breakers', { game: station, done: (s) => s.grid.breakers.every((live) => live) });

gameTask('get onto the bridge', { game: station, done: (s) => s.crew.module === 'bridge' });
