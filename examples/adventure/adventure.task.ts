import type { Task } from 'gametask';
import { type AdventureState, adventure } from './adventure.game.ts';

export const intoTheCave: Task<AdventureState> = {
  game: adventure,
  goal: 'get into the cave carrying a lit lamp',
  // The first three rooms underground; every way in leads to one of them.
  done: (s) =>
    /small chamber|cobbles in a low|debris room/.test(s.room) && s.inventory.includes('Brass lantern') && s.lit,
};
