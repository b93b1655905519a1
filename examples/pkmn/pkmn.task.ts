import type { Task } from 'gametask';
import { type BattleState, pkmn } from './pkmn.game.ts';

export const winABattle: Task<BattleState> = { game: pkmn, goal: 'win a battle', done: (s) => s.winner === 'Player' };
