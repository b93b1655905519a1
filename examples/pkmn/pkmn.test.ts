import { gameTask } from 'gametask/vitest';
import { winABattle } from './pkmn.task.ts';

const { goal, ...task } = winABattle;
gameTask(goal, task);
