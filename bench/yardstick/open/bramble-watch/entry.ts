import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import type { TowerType } from './content.ts';
import { createBrambleWatch, type Watch } from './game.ts';

const confirm: Action = { kind: 'confirm' };
const select = (plot: number): Action => ({ kind: 'select', plot });
const build = (tower: TowerType): Action[] => [{ kind: 'build', tower }, confirm];
const upgrade: Action[] = [{ kind: 'upgrade' }, confirm];
const mend: Action[] = [{ kind: 'mend' }, confirm];
const callWave: Action[] = [{ kind: 'callWave' }, confirm];
const turns = (count: number): Action[] => Array.from({ length: count }, () => ({ kind: 'endTurn' }));

const towers = (watch: Watch) => watch.garden.plots.flatMap(({ tower }) => tower ?? []);
const holdsOut = (waves: number) => (watch: Watch) => watch.raid.cleared >= waves && watch.tally.leaks === 0;

export const entry: Entry<Watch> = {
  name: 'bramble-watch',
  genre: 'tower defence',
  create: createBrambleWatch,
  tasks: [
    {
      goal: 'Clear the first wave without letting a pest through',
      done: holdsOut(1),
      solution: [...callWave, select(0), ...build('hive'), ...turns(5)],
    },
    {
      goal: 'Own a hive of rank 3',
      setup: { acorns: 80 },
      done: (watch) => towers(watch).some(({ type, rank }) => type === 'hive' && rank === 3),
      solution: [select(0), ...build('hive'), ...callWave, ...upgrade, ...turns(4), ...upgrade],
    },
    {
      goal: 'Clear two waves without letting a pest through, and have at least 80 acorns in hand',
      done: (watch) => holdsOut(2)(watch) && watch.garden.acorns >= 80,
      solution: [
        select(1),
        ...build('sling'),
        select(0),
        ...build('sling'),
        ...callWave,
        ...turns(2),
        ...upgrade,
        ...turns(1),
        ...callWave,
        ...turns(4),
      ],
    },
    {
      goal: 'Win the game with the fence at all 10 planks',
      done: ({ phase, garden }) => phase === 'won' && garden.fence >= 10,
      solution: [
        select(1),
        ...build('sling'),
        ...callWave,
        select(0),
        ...build('sling'),
        ...turns(2),
        ...upgrade,
        ...turns(1),
        ...callWave,
        ...turns(2),
        ...upgrade,
        ...turns(2),
        select(1),
        ...upgrade,
        ...callWave,
        ...turns(4),
        ...upgrade,
        ...turns(1),
        ...callWave,
        select(2),
        ...build('sling'),
        ...turns(1),
        ...upgrade,
        ...turns(5),
      ],
    },
  ],
  bugs: [
    {
      name: 'refundIgnoresUpgrades',
      description:
        'The refund is worked out from the building cost alone. Selling returns a share of "all that was spent on the tower, upgrades included".',
      task: 0,
      repro: [select(0), ...build('sling'), ...upgrade, { kind: 'sell' }],
    },
    {
      name: 'emptyLaneEndsWave',
      description:
        'A wave ends as soon as the lane is empty, with pests still waiting. It is over "when all of its pests have entered and none is left in the lane".',
      task: 0,
      repro: [select(1), ...build('sling'), select(0), ...build('sling'), ...callWave, ...turns(1)],
    },
    {
      name: 'upgradeChecksOldPrice',
      description:
        'Rank 3 is sold to anyone with the price of rank 2, and charged in full. "Acorns never go below zero."',
      task: 0,
      repro: [...callWave, select(0), ...build('sling'), ...turns(2), ...upgrade, ...turns(1), ...upgrade],
    },
    {
      name: 'mendPastFull',
      description: 'Mending a fence of 8 or 9 planks adds all 3. It is mended "never to more than 10".',
      task: 0,
      repro: [...callWave, ...turns(6), select(3), ...build('sling'), ...turns(5), ...mend],
    },
    {
      name: 'shellHeals',
      description: 'A tarpot of rank 1 deals -1 to a beetle, which heals it. "A hit always deals at least 1."',
      task: 0,
      repro: [
        select(1),
        ...build('sling'),
        select(0),
        ...build('sling'),
        ...callWave,
        ...turns(2),
        ...upgrade,
        ...turns(1),
        ...callWave,
        ...turns(4),
        { kind: 'sell' },
        confirm,
        ...callWave,
        ...build('tarpot'),
        ...turns(1),
      ],
    },
    {
      name: 'hivePaysForTheFallen',
      description:
        'A hive hits a pest that another tower felled in the same turn, and the bounty is paid again. "A fallen pest pays its bounty once".',
      task: 0,
      repro: [
        ...callWave,
        select(0),
        ...build('sling'),
        ...turns(2),
        select(1),
        ...turns(1),
        ...build('hive'),
        ...turns(1),
      ],
    },
  ],
};
