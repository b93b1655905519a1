import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { type Croft, WoadAndWeft } from './game.ts';

const sleep: Action = { kind: 'sleep' };
const spin: Action = { kind: 'spin' };
const forage = (plant: string): Action => ({ kind: 'forage', plant });
const steep = (vat: number, colour: string): Action => ({ kind: 'steep', vat, colour });
const hang = (vat: number): Action => ({ kind: 'hang', vat });
const drain = (vat: number): Action => ({ kind: 'drain', vat });
const weave = (piece: string): Action => ({ kind: 'weave', piece });
const buy = (item: string): Action => ({ kind: 'buy', item });
const sell = (piece: string): Action => ({ kind: 'sell', piece });
const times = (count: number, action: Action): Action[] => Array.from({ length: count }, () => action);

const NEST_EGG = 100;

function hasSold(croft: Croft, piece: string): boolean {
  return croft.ledger.some(([, note, pence]) => note === piece && pence > 0);
}

function isThriving(croft: Croft): boolean {
  return croft.vats.length === 3 && croft.hasAwning && croft.purse >= NEST_EGG;
}

export const entry: Entry<Croft> = {
  name: 'woad-and-weft',
  genre: 'life and crafting simulation',
  create: (bugs) => new WoadAndWeft(bugs),
  tasks: [
    {
      goal: 'Dye some yarn yellow and weave it into a scarf.',
      done: (croft) => (croft.store['yellow scarf'] ?? 0) > 0,
      solution: [spin, forage('weld'), steep(0, 'yellow'), sleep, hang(0), sleep, weave('yellow scarf')],
    },
    {
      goal: 'Make a green scarf and sell it.',
      done: (croft) => hasSold(croft, 'green scarf'),
      solution: [
        spin,
        buy('woad'),
        steep(0, 'blue'),
        ...times(2, sleep),
        forage('weld'),
        hang(0),
        sleep,
        steep(0, 'green'),
        sleep,
        hang(0),
        sleep,
        weave('green scarf'),
        sell('green scarf'),
      ],
    },
    {
      goal: 'Weave a blanket from yellow, blue and green yarn.',
      done: ({ store }) => 'blanket' in store,
      solution: [
        buy('fleece'),
        forage('weld'),
        spin,
        steep(1, 'yellow'),
        buy('woad'),
        spin,
        steep(0, 'blue'),
        buy('woad'),
        ...times(2, sleep),
        buy('fleece'),
        hang(0),
        hang(1),
        spin,
        steep(1, 'blue'),
        sleep,
        steep(0, 'green'),
        sleep,
        hang(1),
        hang(0),
        sleep,
        weave('blanket'),
      ],
    },
    {
      goal: 'Own the awning and the third vat, with at least 100d left in the purse.',
      done: isThriving,
      solution: [
        spin,
        ...times(2, buy('fleece')),
        buy('woad'),
        steep(0, 'blue'),
        spin,
        forage('weld'),
        forage('woad'),
        steep(1, 'yellow'),
        ...times(2, sleep),
        spin,
        hang(0),
        forage('woad'),
        hang(1),
        steep(1, 'blue'),
        sleep,
        steep(0, 'green'),
        sleep,
        hang(0),
        hang(1),
        sleep,
        weave('blanket'),
        sleep,
        weave('blanket'),
        sell('blanket'),
        buy('vat'),
        sell('blanket'),
        buy('awning'),
      ],
    },
  ],
  bugs: [
    {
      name: 'morning-tells-old-weather',
      description:
        "The morning message gives yesterday's weather. " +
        'Design: "Each morning\'s message names the new day\'s weather".',
      task: 0,
      repro: [sleep],
    },
    {
      name: 'market-never-recovers',
      description:
        'The count of sales is not cleared overnight, so prices stay low. ' +
        'Design: "Prices are back to full every morning".',
      task: 0,
      repro: [spin, weave('white scarf'), sell('white scarf'), sleep],
    },
    {
      name: 'blanket-at-scarf-stamina',
      description:
        'A blanket can be woven with 3 to 5 stamina, which then goes negative. ' +
        'Design: "Chores cost stamina, which never goes below 0".',
      task: 0,
      repro: [
        ...times(2, buy('fleece')),
        spin,
        buy('woad'),
        steep(0, 'blue'),
        spin,
        forage('weld'),
        steep(1, 'yellow'),
        sleep,
        hang(1),
        spin,
        sleep,
        hang(0),
        sleep,
        steep(0, 'green'),
        buy('woad'),
        steep(1, 'blue'),
        sleep,
        hang(0),
        sleep,
        hang(1),
        ...times(2, sleep),
        ...times(3, forage('weld')),
      ],
    },
    {
      name: 'drained-green-turns-white',
      description:
        'Draining a green bath gives back white yarn, not blue. ' +
        'Design: the yarn returns "in the colour that it had when it went in".',
      task: 0,
      repro: [
        spin,
        buy('woad'),
        steep(0, 'blue'),
        sleep,
        forage('weld'),
        sleep,
        hang(0),
        sleep,
        steep(0, 'green'),
        drain(0),
      ],
    },
    {
      name: 'new-vat-empties-old',
      description:
        'Buying the third vat wipes what is steeping in the other two. Design: the others "work on undisturbed".',
      task: 0,
      repro: [
        ...times(2, buy('fleece')),
        spin,
        buy('woad'),
        sleep,
        steep(0, 'blue'),
        spin,
        forage('weld'),
        forage('woad'),
        steep(1, 'yellow'),
        sleep,
        hang(1),
        sleep,
        hang(0),
        sleep,
        forage('weld'),
        steep(0, 'green'),
        weave('yellow scarf'),
        sell('yellow scarf'),
        spin,
        buy('woad'),
        sleep,
        hang(0),
        steep(0, 'blue'),
        buy('fleece'),
        spin,
        forage('weld'),
        steep(1, 'yellow'),
        sleep,
        hang(1),
        sleep,
        hang(0),
        sleep,
        weave('blanket'),
        sell('blanket'),
        buy('woad'),
        buy('fleece'),
        spin,
        steep(0, 'blue'),
        buy('vat'),
      ],
    },
    {
      name: 'half-load-doubles',
      description: 'A bath started with a single skein holds two. Design: "As many skeins come out as went in".',
      task: 0,
      repro: [
        ...times(2, buy('fleece')),
        spin,
        buy('woad'),
        steep(0, 'blue'),
        spin,
        forage('weld'),
        steep(1, 'yellow'),
        sleep,
        hang(1),
        sleep,
        hang(0),
        sleep,
        steep(0, 'green'),
        spin,
        buy('woad'),
        steep(1, 'blue'),
        sleep,
        hang(0),
        sleep,
        hang(1),
        ...times(2, sleep),
        weave('blanket'),
        forage('weld'),
        steep(0, 'green'),
      ],
    },
  ],
};
