import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { type Colony, type Empire, FarEmber } from './game.ts';

const HEARTH = 101;
const CINDER = 204;
const COLONIES_WANTED = 2;

const turns = (count: number): Action[] => Array.from({ length: count }, () => ({ kind: 'endTurn' }));
const research = (tech: string): Action => ({ kind: 'research', tech });
const enqueue = (project: string, worldId = HEARTH): Action => ({ kind: 'enqueue', worldId, project });
const rush = (worldId = HEARTH): Action => ({ kind: 'rush', worldId });

const labOrdered = [research('optics'), ...turns(2), enqueue('lab')];
const drivesKnown = [...labOrdered, research('drives'), ...turns(3)];
const settleCinder = [
  { kind: 'survey', worldId: CINDER },
  { kind: 'settle', worldId: CINDER },
];
const secondColony = [...drivesKnown, enqueue('ark'), ...turns(2), rush(), ...settleCinder];

const isDefended = (colony: Colony) => colony.buildings.includes('battery');

export const entry: Entry<Empire> = {
  name: 'far-ember',
  genre: '4X strategy',
  create: (bugs) => new FarEmber(bugs),
  tasks: [
    {
      goal: 'Build a lab on Hearth.',
      done: (empire) => empire.colonies.some(({ name, buildings }) => name === 'Hearth' && buildings.includes('lab')),
      solution: [...labOrdered, ...turns(1), rush()],
    },
    {
      goal: 'Found a second colony.',
      done: (empire) => empire.colonies.length >= COLONIES_WANTED,
      solution: secondColony,
    },
    {
      goal: 'Have two colonies that are each defended by a battery, on turn 15 or earlier.',
      done: ({ colonies, turn }) => turn <= 15 && colonies.filter(isDefended).length >= COLONIES_WANTED,
      solution: [
        ...drivesKnown,
        research('automation'),
        ...turns(1),
        enqueue('ark'),
        research('shields'),
        ...turns(2),
        enqueue('battery'),
        ...turns(1),
        ...settleCinder,
        enqueue('battery', CINDER),
        ...turns(1),
        rush(CINDER),
      ],
    },
    {
      goal: 'Win the game by building the gate, on turn 25 or earlier.',
      done: (empire) => empire.outcome === 'victory' && empire.turn <= 25,
      solution: [
        ...labOrdered,
        research('drives'),
        ...turns(2),
        enqueue('mine'),
        ...turns(1),
        enqueue('ark'),
        research('automation'),
        ...turns(1),
        research('shields'),
        ...turns(1),
        enqueue('factory'),
        rush(),
        ...settleCinder,
        ...turns(1),
        research('folding'),
        enqueue('lab', CINDER),
        ...turns(4),
        enqueue('gate'),
        ...turns(4),
      ],
    },
  ],
  bugs: [
    {
      name: 'first-prerequisite-only',
      description:
        'Folding is offered with drives alone, without shields. "A subject can be chosen once all its prerequisites are known."',
      task: 1,
      repro: drivesKnown,
    },
    {
      name: 'switch-loses-research',
      description: 'Changing the subject wipes the progress on the old one, which should be "kept for later".',
      task: 0,
      repro: [research('optics'), ...turns(1), research('automation')],
    },
    {
      name: 'duplicate-behind-head',
      description:
        'A building that is queued but not first can be ordered again. "A colony can have each building once, counting what is anywhere in its queue."',
      task: 0,
      repro: [...labOrdered, enqueue('mine')],
    },
    {
      name: 'refund-of-head',
      description:
        'Cancelling a later order refunds the fee of the first one. Cancel "removes an order and refunds that order\'s fee".',
      task: 0,
      repro: [...labOrdered, enqueue('mine'), { kind: 'cancel', orderId: 2 }],
    },
    {
      name: 'ore-of-capital',
      description:
        'Every colony produces with the ore of Hearth. "A colony makes its population plus the ore of its own world."',
      task: 1,
      repro: [...secondColony, ...turns(1), enqueue('mine', CINDER), ...turns(1)],
    },
    {
      name: 'farm-ignores-capacity',
      description:
        'A full colony with a farm goes on growing. "A colony that fills its world does not grow at all, whatever it has built."',
      task: 0,
      repro: [research('hydroponics'), ...turns(2), enqueue('farm'), ...turns(6)],
    },
  ],
};
