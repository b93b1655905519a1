import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createGame, type World } from './game.ts';

const times = (count: number, action: Action): Action[] => Array.from({ length: count }, () => action);
const approach = (target: string | number, count = 1) => times(count, { kind: 'approach', target });
const attack = (target: number, count = 1) => times(count, { kind: 'attack', target });
const visit = (target: string, steps = 1): Action[] => [...approach(target, steps), { kind: 'talk', target }];
const pick = (target: number): Action[] => [...approach(target), { kind: 'gather', target }];
const accept = (quest: string): Action => ({ kind: 'accept', quest });
const turnIn = (quest: string): Action => ({ kind: 'turnIn', quest });

const completed = (quest: string) => (world: World) =>
  world.journal.some((line) => line.id === quest && line.status === 'complete');

const deliverLetter = [...visit('ilse'), accept('post'), ...visit('oda', 3), turnIn('post')];
const huntBoars = [
  ...visit('ilse'),
  accept('tusks'),
  ...approach(101, 2),
  ...attack(101, 3),
  ...approach(102),
  ...attack(102, 3),
  ...approach(103),
  ...attack(103, 2),
  ...visit('ilse', 2),
  turnIn('tusks'),
];
const buySword: Action[] = [...visit('bram'), { kind: 'buy', item: 'sword' }];

export const entry: Entry<World> = {
  name: 'mossgate-online',
  genre: 'online RPG',
  create: createGame,
  tasks: [
    {
      goal: "Deliver Warden Ilse's letter to Hermit Oda",
      done: (world) => world.journal.find((line) => line.id === 'post')?.status === 'complete',
      solution: deliverLetter,
    },
    {
      goal: 'Finish the boar hunt, Tusk Trouble, and collect the reward',
      done: completed('tusks'),
      solution: huntBoars,
    },
    {
      goal: 'Complete Night Lights by bringing Oda three glowcaps',
      done: completed('lights'),
      solution: [
        ...deliverLetter,
        accept('lights'),
        ...pick(901),
        ...pick(902),
        ...pick(903),
        ...visit('oda'),
        turnIn('lights'),
      ],
    },
    {
      goal: 'Slay the troll and turn in Under the Bridge',
      done: ({ journal }) => journal.some(({ id, status }) => id === 'bridge' && status !== 'active'),
      solution: [
        ...huntBoars,
        accept('bridge'),
        ...buySword,
        ...approach(301, 3),
        ...attack(301, 6),
        ...visit('ilse', 3),
        turnIn('bridge'),
      ],
    },
  ],
  bugs: [
    {
      name: 'turn-in-leaves-one',
      description: 'One quest item stays in the bag. Breaks "Turning in takes all the required items from your bag."',
      task: 0,
      repro: deliverLetter,
    },
    {
      name: 'old-level-announced',
      description:
        'The level-up message names the previous level. Breaks "A new level ... is announced by its number."',
      task: 1,
      repro: huntBoars,
    },
    {
      name: 'any-kill-counts',
      description: 'Any kill advances a hunting quest. Breaks "Only kills of the named monster ... count."',
      task: 1,
      repro: [...visit('ilse'), accept('tusks'), ...approach(201, 2), ...attack(201, 4)],
    },
    {
      name: 'potion-overheals',
      description: 'A potion always restores the full 18. Breaks "Health never exceeds its maximum."',
      task: 0,
      repro: [
        ...visit('bram', 2),
        { kind: 'buy', item: 'potion' },
        ...approach(103),
        ...attack(103),
        { kind: 'drink' },
      ],
    },
    {
      name: 'sold-sword-keeps-power',
      description: 'Selling the sword leaves its bonus. Breaks "it adds 4 power for as long as you own it."',
      task: 3,
      repro: [...huntBoars, ...buySword, { kind: 'sell', item: 'sword' }],
    },
    {
      name: 'leash-keeps-wounds',
      description:
        'A monster that gives up the chase stays wounded. Breaks "it goes home and is restored to full health."',
      task: 1,
      repro: [...approach(101, 2), ...attack(101), ...times(2, { kind: 'move', dx: 10, dy: 0 })],
    },
  ],
};
