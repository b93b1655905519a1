import type { Task } from 'gametask';
import { task as cardsTask } from './cards.ts';
import { task as craftingTask } from './crafting.ts';
import { task as dialogueTask } from './dialogue.ts';
import { task as duelTask } from './duel.ts';
import { task as escapeTask } from './escape.ts';
import { task as farmTask } from './farm.ts';
import { task as hanoiTask } from './hanoi.ts';
import { task as idleTask } from './idle.ts';
import { task as lightsTask } from './lights.ts';
import { task as mazeTask } from './maze.ts';
import { task as riverTask } from './river.ts';
import { task as sokobanTask } from './sokoban.ts';

/** Small, healthy games in many styles. Any finding in one of them is a false report. */
export const zoo = [
  cardsTask,
  craftingTask,
  dialogueTask,
  duelTask,
  escapeTask,
  farmTask,
  hanoiTask,
  idleTask,
  lightsTask,
  mazeTask,
  riverTask,
  sokobanTask,
] as Task<unknown>[];
