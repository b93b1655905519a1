import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createNightPorter, type Hotel } from './game.ts';

const KEYS: Record<string, Action> = {
  u: { kind: 'step', way: 'up' },
  d: { kind: 'step', way: 'down' },
  l: { kind: 'step', way: 'left' },
  r: { kind: 'step', way: 'right' },
  p: { kind: 'pull' },
  w: { kind: 'wait' },
};

const keys = (line: string) => [...line].map((key) => KEYS[key] as Action);
const select = (floor: number): Action => ({ kind: 'select', floor });
const next = { kind: 'next' };
const restart = { kind: 'restart' };

const lobby = keys('dpurrrr');
const lobbyWithTip = keys('dpurrrdduur');
const laundry = keys('rrdrddl');
const corridor = keys('ddrruupdwdrrrruu');
const penthouse = keys('durrrlllddpuurrddrrrruu');

const starsOn = (hotel: Hotel, floor: number) => hotel.floors[floor]?.stars ?? 0;
const cleared = (floor: number) => (hotel: Hotel) => starsOn(hotel, floor) > 0;

export const entry: Entry<Hotel> = {
  name: 'night-porter',
  genre: 'stealth puzzle',
  create: createNightPorter,
  tasks: [
    {
      goal: 'Clear the Lobby.',
      done: cleared(1),
      solution: [select(1), ...lobby],
    },
    {
      goal: 'Clear the Laundry, with at least four stars in total on the first two floors.',
      done: (hotel) => starsOn(hotel, 2) > 0 && starsOn(hotel, 1) + starsOn(hotel, 2) >= 4,
      solution: [select(1), ...lobby, next, ...laundry],
    },
    {
      goal: 'With every floor unlocked, earn three stars on the Long Corridor.',
      setup: { unlocked: 4 },
      done: (hotel) => hotel.floors['3']?.stars === 3,
      solution: [select(3), ...keys('ddrruudududupddrruudwdrruu')],
    },
    {
      goal: 'Clear all four floors of the hotel.',
      done: ({ floors }) => Object.values(floors).every((floor) => floor.bestMoves !== null),
      solution: [select(1), ...lobby, next, ...laundry, next, ...corridor, next, ...penthouse],
    },
  ],
  bugs: [
    {
      name: 'history-outlives-shift',
      description:
        'Undo is offered at the start of a new attempt and returns to the old one. Undos "never reach back into an earlier attempt or another floor".',
      task: 1,
      repro: [select(1), ...lobby, next],
    },
    {
      name: 'restart-keeps-lever',
      description: 'A restart leaves the lever as it was. Every attempt begins with "the lever off".',
      task: 0,
      repro: [select(1), ...keys('dp'), restart],
    },
    {
      name: 'pull-freezes-detectives',
      description:
        'Detectives stand still when the lever is pulled. "After every move, of any kind, each detective walks one tile ahead."',
      task: 2,
      repro: [select(3), ...keys('ddrruup')],
    },
    {
      name: 'undo-keeps-pocket',
      description:
        'Undoing the step onto a tip puts the tip back but leaves its coins in the pocket. "Undo takes back the last move entirely."',
      task: 0,
      repro: [select(1), ...keys('dpurrrdd'), { kind: 'undo' }],
    },
    {
      name: 'par-is-exclusive',
      description: 'A clear in exactly par misses the star for "taking par moves or fewer".',
      task: 0,
      repro: [select(1), ...lobbyWithTip],
    },
    {
      name: 'replay-overwrites-stars',
      description: 'A replay with fewer stars replaces the record. "A worse replay never lowers a record."',
      task: 0,
      repro: [select(1), ...lobby, restart, ...keys('wwwww'), ...lobby],
    },
  ],
};
