import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createRimefell, type Fell } from './game.ts';

const walk = (...headings: string[]): Action[] => headings.map((heading) => ({ kind: 'walk', heading }));
const times = (count: number, kind: string): Action[] => Array.from({ length: count }, () => ({ kind }));
const gather = (count = 1) => times(count, 'gather');
const build = (structure: string): Action => ({ kind: 'build', structure });
const craft = (gear: string): Action => ({ kind: 'craft', gear });
const stoke = { kind: 'stoke' };
const sleep = { kind: 'sleep' };

const woodAndStone = [...walk('north'), ...gather(), ...walk('east', 'south'), ...gather()];
const reedAndWood = (reed: number, wood: number) => [
  ...walk('west'),
  ...gather(reed),
  ...walk('east', 'north'),
  ...gather(wood),
];
const campSupplies = [...walk('east'), ...gather(), ...walk('west'), ...reedAndWood(2, 3)];
const roastHare = [
  ...walk('east', 'south'),
  ...gather(),
  build('shelter'),
  build('snare'),
  build('firepit'),
  sleep,
  sleep,
  { kind: 'empty-snare' },
  stoke,
  { kind: 'cook' },
];

function hasWarmCamp({ map }: Fell): boolean {
  return map.flat().some((tile) => tile.built.includes('shelter') && tile.fuel > 0);
}

export const entry: Entry<Fell> = {
  name: 'rimefell',
  genre: 'survival',
  create: createRimefell,
  tasks: [
    {
      goal: 'Craft an axe.',
      done: (state) => state.walker.gear.includes('axe'),
      solution: [...woodAndStone, craft('axe')],
    },
    {
      goal: 'Make camp: have a shelter and a burning fire on the same tile.',
      done: hasWarmCamp,
      solution: [
        ...reedAndWood(1, 2),
        ...walk('east', 'south'),
        ...gather(),
        build('shelter'),
        build('firepit'),
        stoke,
      ],
    },
    {
      goal: 'Snare a hare and roast it.',
      done: ({ walker }) => walker.pack.roast > 0,
      solution: [...reedAndWood(2, 3), ...roastHare],
    },
    {
      goal: 'Get rescued by signalling from a beacon on the summit, with a roast hare still in the pack.',
      done: ({ fate, walker }) => fate === 'rescued' && walker.pack.roast >= 1,
      solution: [
        { kind: 'eat', item: 'berries' },
        ...reedAndWood(3, 3),
        ...roastHare,
        ...gather(2),
        ...walk('north', 'east'),
        ...gather(3),
        ...walk('north', 'east'),
        build('beacon'),
        { kind: 'signal' },
      ],
    },
  ],
  bugs: [
    {
      name: 'craft-spends-first-material',
      description: 'Crafting the axe takes the wood but not the stone. "Every material listed is used up."',
      task: 0,
      repro: [...woodAndStone, craft('axe')],
    },
    {
      name: 'stoke-resets-fuel',
      description: 'Stoking a burning fire sets its fuel to 3. Stoking "adds 3 hours to the fuel that is left".',
      task: 1,
      repro: [...woodAndStone, build('firepit'), stoke, stoke],
    },
    {
      name: 'dawn-slept-through',
      description:
        'Nothing regrows and snares stay empty if 06:00 passes in sleep. Dawn comes "whether the walker is awake or asleep".',
      task: 2,
      repro: [...reedAndWood(1, 2), build('shelter'), sleep, sleep, sleep],
    },
    {
      name: 'shelter-replaces-cloak',
      description: 'In a shelter the cloak no longer counts towards the felt temperature. "All three add up."',
      task: 1,
      repro: [...reedAndWood(3, 2), craft('cloak'), build('shelter')],
    },
    {
      name: 'fire-outlives-pit',
      description: 'A burning firepit that is dismantled keeps its fuel and its heat. "A fire goes out with its pit."',
      task: 1,
      repro: [...woodAndStone, build('firepit'), stoke, { kind: 'dismantle', structure: 'firepit' }],
    },
    {
      name: 'gather-reports-full-yield',
      description:
        'With a nearly full pack the message names the whole yield. "The message says how much really went into the pack."',
      task: 3,
      repro: [...campSupplies, ...walk('east', 'east'), ...gather()],
    },
  ],
};
