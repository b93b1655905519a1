import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createTallowAndWick, type Shop } from './game.ts';

const BENCH = 2;
const GUILD_DISCOUNT = 1;

const dip = { kind: 'dip' };
const rekindle = { kind: 'rekindle' };
const minute = { kind: 'wait', seconds: 60 };
const minutes = (count: number): Action[] => Array.from({ length: count }, () => minute);
const buy = (slot: number, count: number): Action => ({ kind: 'buy', slot, count });
const sell = (slot: number): Action => ({ kind: 'sell', slot });
const upgrade = (index: number): Action => ({ kind: 'upgrade', index });
const perk = (index: number): Action => ({ kind: 'perk', index });

const firstApprentice = [dip, dip, buy(0, 1)];
const sixApprentices = [...firstApprentice, minute, buy(0, 5), minute];
const fiveRacks = [...sixApprentices, buy(0, 5), minute, buy(1, 5), minute];
const twoSparksDue = [...fiveRacks, ...minutes(2), buy(2, 5), minute, buy(3, 1), ...minutes(2)];

function hasRetiredInStyle(shop: Shop): boolean {
  return shop.rekindles >= 2 && shop.perks.every(Boolean);
}

export const entry: Entry<Shop> = {
  name: 'tallow-and-wick',
  genre: 'idle',
  create: createTallowAndWick,
  tasks: [
    {
      goal: 'Buy the Leather Aprons upgrade.',
      done: (shop) => shop.upgrades[1] === true,
      solution: [...sixApprentices, upgrade(1)],
    },
    {
      goal: 'Earn the Full House achievement and own a moulding bench.',
      done: ({ badges, owned }) => badges.includes('Full House') && (owned[BENCH] ?? 0) > 0,
      solution: [...fiveRacks, buy(2, 1)],
    },
    {
      goal: 'Rekindle the shop and buy the Guild Discount perk within 15 minutes on the shop clock.',
      done: (shop) => Boolean(shop.perks[GUILD_DISCOUNT]) && shop.seconds <= 15 * 60,
      solution: [...twoSparksDue, rekindle, perk(1)],
    },
    {
      goal: 'Rekindle at least twice and own all three perks.',
      done: hasRetiredInStyle,
      solution: [
        ...twoSparksDue,
        rekindle,
        ...firstApprentice,
        minute,
        buy(1, 1),
        minute,
        buy(1, 5),
        ...minutes(2),
        buy(2, 5),
        minute,
        upgrade(3),
        buy(2, 5),
        minute,
        buy(3, 5),
        minute,
        perk(0),
        rekindle,
        perk(1),
        perk(2),
      ],
    },
  ],
  bugs: [
    {
      name: 'batch-at-first-price',
      description:
        'Five makers are all charged at the price of the first. "Buying five at once costs exactly what buying them one by one would."',
      task: 0,
      repro: [...firstApprentice, minute, buy(0, 5)],
    },
    {
      name: 'refund-counts-as-made',
      description:
        'The refund for a maker is added to the totals of candles made. Dipped and produced candles count: "Nothing else does."',
      task: 0,
      repro: [...firstApprentice, sell(0)],
    },
    {
      name: 'frenzy-covers-whole-wait',
      description:
        'A frenzy triples all of a wait that outlasts it. "The rest of a longer wait runs at the normal rate."',
      task: 0,
      repro: [...firstApprentice, ...minutes(2), { kind: 'catch' }, minute],
    },
    {
      name: 'spent-sparks-lose-bonus',
      description: 'Buying a perk lowers production, which should rise "50% for each spark ever earned, spent or not".',
      task: 2,
      repro: [...twoSparksDue, rekindle, ...firstApprentice, perk(1)],
    },
    {
      name: 'frenzy-survives-rekindle',
      description: 'A running frenzy carries into the new run. Rekindling clears "any moth and any frenzy".',
      task: 2,
      repro: [...twoSparksDue, ...minutes(5), { kind: 'catch' }, rekindle],
    },
    {
      name: 'refund-ignores-discount',
      description:
        'With the Guild Discount a maker still sells for half of the full price. "Refunds follow the lower price."',
      task: 2,
      repro: [...twoSparksDue, rekindle, perk(1), ...firstApprentice, sell(0)],
    },
  ],
};
