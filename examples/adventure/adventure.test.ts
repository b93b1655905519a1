import { gameTask } from 'gametask/vitest';
import { intoTheCave } from './adventure.task.ts';

const { goal, ...task } = intoTheCave;
gameTask(goal, task);
