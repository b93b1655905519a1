import { action } from './action.ts';
import { adventure } from './adventure.ts';
import { puzzle } from './puzzle.ts';
import { rolePlaying } from './role-playing.ts';
import { simulation } from './simulation.ts';
import { strategy } from './strategy.ts';
import type { Genre } from './workshop.ts';

export const GENRES: readonly Genre[] = [action, adventure, rolePlaying, strategy, simulation, puzzle];
