import { defineGame, type Task } from 'gametask';
import { terminal } from 'gametask/adapters';
import { type Beliefs, withBeliefs } from 'gametask/world';
import { advent } from './adventure.game.ts';

/** The same task with no parser and no action templates: the agent keeps its own notes. */
export const intoTheCaveByBeliefs: Task<Beliefs> = {
  game: defineGame({ name: 'adventure-by-beliefs', ...withBeliefs(terminal(advent), { look: { kind: 'look' } }) }),
  goal: 'get into the cave carrying a lit lamp',
  done: (s) =>
    /small chamber|cobbles in a low|debris room/.test(s.room) &&
    s.inventory.includes('lamp') &&
    s.flags.includes('lamp-lit'),
};
