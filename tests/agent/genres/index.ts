import { task as crafting } from './crafting.ts';
import { task as duel } from './duel.ts';
import { task as escapeRoom } from './escape.ts';
import { task as farm } from './farm.ts';
import { task as idle } from './idle.ts';
import { task as maze } from './maze.ts';
import { task as river } from './river.ts';

export const genres = [crafting, duel, escapeRoom, farm, idle, maze, river];
