import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createGame, type Shop } from './game.ts';

const buy = (good: string, amount: number): Action => ({ kind: 'buy', good, amount });
const pour = (candle: string): Action => ({ kind: 'pour', candle });
const sellAll = (candle: string): Action => ({ kind: 'sell', candle, lot: 'all' });
const deliver = (customer: string): Action => ({ kind: 'deliver', customer });
const install = (fitting: string): Action => ({ kind: 'install', fitting });
const sleep: Action = { kind: 'sleep' };
const borrow: Action = { kind: 'borrow' };

const BIG_CUSTOMER = 'manor';

function everyOrderFilled(shop: Shop): boolean {
  return Object.values(shop.orders).every((order) => order.status === 'filled');
}

export const entry: Entry<Shop> = {
  name: 'tallow-lane',
  genre: 'production',
  create: createGame,
  tasks: [
    {
      goal: "Fill the inn's order for dips",
      done: (shop) => shop.orders.inn?.status === 'filled',
      solution: [buy('tallow', 2), pour('dip'), pour('dip'), sleep, deliver('inn')],
    },
    {
      goal: 'Deliver six pillar candles to the manor',
      done: (shop) => shop.orders[BIG_CUSTOMER]?.status === 'filled',
      solution: [
        borrow,
        install('mould'),
        buy('beeswax', 2),
        buy('lavender', 2),
        pour('pillar'),
        pour('dip'),
        sleep,
        sellAll('dip'),
        buy('beeswax', 2),
        pour('pillar'),
        sleep,
        sleep,
        deliver('manor'),
      ],
    },
    {
      goal: 'Fill all three orders in one season',
      done: everyOrderFilled,
      solution: [
        pour('dip'),
        buy('tallow', 4),
        pour('dip'),
        borrow,
        buy('beeswax', 4),
        pour('taper'),
        sleep,
        deliver('inn'),
        install('mould'),
        pour('taper'),
        buy('beeswax', 4),
        pour('taper'),
        sleep,
        deliver('chapel'),
        buy('lavender', 4),
        pour('pillar'),
        buy('beeswax', 4),
        pour('pillar'),
        sleep,
        sleep,
        deliver('manor'),
      ],
    },
    {
      goal: "Join the Chandlers' Guild",
      done: ({ ending }) => ending === 'guild',
      solution: [
        borrow,
        install('mould'),
        buy('beeswax', 2),
        buy('lavender', 2),
        pour('pillar'),
        sleep,
        sleep,
        sellAll('pillar'),
        buy('beeswax', 4),
        pour('pillar'),
        sleep,
        buy('lavender', 4),
        pour('pillar'),
        buy('beeswax', 2),
        pour('pillar'),
        sleep,
        sellAll('pillar'),
        buy('beeswax', 4),
        pour('pillar'),
        sleep,
        pour('pillar'),
        deliver('manor'),
        sleep,
        sleep,
        sellAll('pillar'),
        { kind: 'repay' },
        { kind: 'joinGuild' },
      ],
    },
  ],
  bugs: [
    {
      name: 'checks-unit-price',
      description:
        'A purchase needs only the price of one unit in the purse. Breaks "The purse never goes below zero."',
      task: 0,
      repro: [buy('beeswax', 2), buy('beeswax', 4)],
    },
    {
      name: 'order-lapses-early',
      description: 'Orders are missed on the morning of their last day. Breaks "up to and including its last day."',
      task: 0,
      repro: [sleep, sleep, sleep],
    },
    {
      name: 'tea-once-only',
      description: 'The night does not clear the tea flag, so there is one pot a game. Breaks "tea is allowed again".',
      task: 0,
      repro: [pour('dip'), { kind: 'tea' }, sleep],
    },
    {
      name: 'delivery-takes-all',
      description:
        'A delivery empties the stock of that candle. Breaks "The customer takes exactly the number ordered."',
      task: 0,
      repro: [buy('tallow', 4), pour('dip'), pour('dip'), pour('dip'), sleep, deliver('inn')],
    },
    {
      name: 'melts-last-batch',
      description:
        'Melting removes the newest batch, not the chosen one. Breaks "that batch leaves the rack, the others stay".',
      task: 0,
      repro: [buy('beeswax', 2), pour('dip'), pour('taper'), { kind: 'melt', hook: 0 }],
    },
    {
      name: 'exact-rent-evicts',
      description: 'Having exactly the rent loses the game. Breaks "With less than 20p in the purse you are evicted".',
      task: 0,
      repro: [buy('lavender', 2), sleep, sleep, sleep, sleep],
    },
  ],
};
