import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import type { Good, Port } from './content.ts';
import { createTallowAndTide, type Voyage } from './game.ts';

function trade(kind: string, good: Good, total: number): Action[] {
  const lots: number[] = [...Array(Math.floor(total / 5)).fill(5), ...Array(total % 5).fill(1)];
  return lots.map((crates) => ({ kind, good, crates }));
}

const buy = (good: Good, total: number) => trade('buy', good, total);
const sell = (good: Good, total: number) => trade('sell', good, total);
const sail = (to: Port): Action => ({ kind: 'sail', to });
const sign = (serial: number): Action => ({ kind: 'sign', contract: `C-${serial}` });
const deliver = (serial: number): Action => ({ kind: 'deliver', contract: `C-${serial}` });
const abandon = (serial: number): Action => ({ kind: 'abandon', contract: `C-${serial}` });
const borrow: Action = { kind: 'borrow' };
const repay: Action = { kind: 'repay' };
const refit: Action = { kind: 'refit' };
const retire: Action = { kind: 'retire' };

const FULL_SIZE = 24;
const isDebtFreeWith = (marks: number) => (voyage: Voyage) => voyage.debt === 0 && voyage.balance >= marks;

export const entry: Entry<Voyage> = {
  name: 'tallow-and-tide',
  genre: 'trading',
  create: createTallowAndTide,
  tasks: [
    {
      goal: 'Deliver a contract',
      done: (voyage) => voyage.delivered >= 1,
      solution: [sign(1), ...buy('tallow', 10), sail('Corvane'), deliver(1)],
    },
    {
      goal: 'Have at least 450 marks and no debt',
      done: isDebtFreeWith(450),
      solution: [
        ...buy('tallow', 5),
        sail('Corvane'),
        ...sell('tallow', 5),
        ...buy('iron', 5),
        sail('Dunmarrow'),
        ...sell('iron', 5),
        ...buy('silk', 6),
        sail('Aldmouth'),
        ...sell('silk', 6),
      ],
    },
    {
      goal: 'Enlarge the hold to 24 tons and deliver three contracts, and owe the bank nothing',
      done: ({ capacity, delivered, debt }) => capacity === FULL_SIZE && delivered >= 3 && debt === 0,
      solution: [
        sign(1),
        ...buy('tallow', 6),
        sail('Corvane'),
        deliver(1),
        ...buy('iron', 5),
        sign(2),
        sail('Aldmouth'),
        deliver(2),
        sign(3),
        ...buy('tallow', 10),
        sail('Corvane'),
        deliver(3),
        refit,
        refit,
      ],
    },
    {
      goal: 'Retire rich at Aldmouth',
      done: (voyage) => voyage.ending === 'retired',
      solution: [
        ...buy('tallow', 5),
        sail('Corvane'),
        ...sell('tallow', 5),
        ...buy('iron', 5),
        sail('Dunmarrow'),
        ...sell('iron', 5),
        ...buy('silk', 5),
        sail('Aldmouth'),
        ...sell('silk', 5),
        sail('Corvane'),
        ...buy('iron', 5),
        sail('Dunmarrow'),
        ...sell('iron', 5),
        ...buy('silk', 10),
        sail('Aldmouth'),
        ...sell('silk', 10),
        sail('Corvane'),
        ...buy('iron', 5),
        sail('Dunmarrow'),
        ...sell('iron', 5),
        ...buy('silk', 10),
        sail('Aldmouth'),
        ...sell('silk', 10),
        sail('Dunmarrow'),
        ...buy('silk', 10),
        sail('Aldmouth'),
        ...sell('silk', 10),
        retire,
      ],
    },
  ],
  bugs: [
    {
      name: 'holdCheckCountsCrates',
      description:
        'The check for room counts a crate of iron as one ton, so the ship can be overloaded. `laden` "never exceeds the capacity".',
      task: 0,
      repro: [borrow, borrow, ...buy('tallow', 5)],
    },
    {
      name: 'forfeitBookedAsIncome',
      description:
        'A fine is taken from the balance but written in the ledger with a plus sign. "Income is positive and spending is negative."',
      task: 0,
      repro: [sign(1), abandon(1)],
    },
    {
      name: 'lastInstalmentOverpays',
      description:
        'Repaying a debt of under 100 costs the full 100. "A repayment is 100 marks, or just what is left of the debt if that is less."',
      task: 0,
      repro: [borrow, sail('Brine'), sail('Aldmouth'), repay, repay],
    },
    {
      name: 'lapsesOnDueDay',
      description: 'A contract is forfeit on arrival on its due day. It "may still be delivered on its due day".',
      task: 0,
      repro: [sign(1), sail('Dunmarrow'), sail('Corvane')],
    },
    {
      name: 'spoiledHerringKeepsItsRoom',
      description:
        'Spoiled herring leaves the cargo but stays in `laden` for good. Throwing it overboard "frees its room".',
      task: 0,
      repro: [...buy('herring', 1), sail('Dunmarrow')],
    },
    {
      name: 'closingDropsTwinContract',
      description:
        'Closing one of two contracts for the same good removes both. "Each is delivered or forfeit on its own."',
      task: 0,
      repro: [sign(1), sail('Corvane'), sail('Aldmouth'), sign(3), sail('Corvane')],
    },
  ],
};
