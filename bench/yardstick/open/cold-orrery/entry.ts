import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createColdOrrery, type View } from './game.ts';

const press = (...kinds: string[]): Action[] => kinds.map((kind) => ({ kind }));
const look = (at: string): Action => ({ kind: 'look', at });
const flame = (to: number): Action => ({ kind: 'set', dial: 'flame', to });
const valve = (to: string): Action => ({ kind: 'set', dial: 'valve', to });
const turn = (ring: string, by: number): Action => ({ kind: 'turn', ring, by });
const pump = (times: number) => press(...Array<string>(times).fill('pump'));

const FULL_BATTERY = 8;

function isShutDown({ heat, steam }: View) {
  return heat < 0 && steam === 0;
}

export const entry: Entry<View> = {
  name: 'cold-orrery',
  genre: 'escape-room puzzle',
  create: createColdOrrery,
  tasks: [
    {
      goal: 'Get the fuse out of the desk',
      done: (view) => view.fuse !== 'drawer',
      solution: [
        look('furnace'),
        flame(3),
        ...pump(3),
        ...press('back'),
        look('desk'),
        ...press('openDrawer', 'takeFuse'),
      ],
    },
    {
      goal: 'Charge the battery fully, then bring the heat below zero with no steam left',
      done: (view) => view.charge === FULL_BATTERY && isShutDown(view),
      solution: [
        look('furnace'),
        flame(3),
        ...pump(2),
        valve('dynamo'),
        ...pump(1),
        flame(2),
        ...pump(2),
        flame(0),
        ...pump(3),
      ],
    },
    {
      goal: 'Get the key from the orrery',
      done: (view) => view.hasKey,
      solution: [
        look('furnace'),
        flame(3),
        ...pump(2),
        valve('dynamo'),
        ...pump(3),
        ...press('back'),
        look('desk'),
        ...press('openDrawer', 'takeFuse', 'back'),
        look('orrery'),
        ...press('fitFuse'),
        turn('sun', -1),
        turn('sun', -1),
        turn('moon', 1),
        turn('moon', 1),
        turn('comet', 1),
        turn('comet', 1),
        turn('comet', 1),
        ...press('chime'),
      ],
    },
    {
      goal: 'Escape from the observatory',
      done: ({ escaped }) => escaped,
      solution: [
        look('furnace'),
        flame(3),
        ...pump(2),
        valve('dynamo'),
        ...pump(3),
        flame(0),
        ...pump(1),
        ...press('back'),
        look('desk'),
        ...press('openDrawer', 'takeFuse', 'back'),
        look('orrery'),
        ...press('fitFuse'),
        turn('sun', -1),
        turn('sun', -1),
        turn('moon', 1),
        turn('moon', 1),
        turn('comet', 1),
        turn('comet', 1),
        turn('comet', 1),
        ...press('chime', 'back'),
        look('furnace'),
        valve('shut'),
        ...pump(3),
        ...press('back'),
        look('door'),
        ...press('unlock'),
      ],
    },
  ],
  bugs: [
    {
      name: 'ventBelowZero',
      description: 'Venting with under 4 steam takes the gauge below zero. "No gauge ever leaves its range."',
      task: 0,
      repro: [look('furnace'), valve('vent'), ...pump(1)],
    },
    {
      name: 'undoForgetsCharge',
      description: 'Undo leaves the charge as it is. It should restore "dials, all three gauges, rings, items".',
      task: 0,
      repro: [look('furnace'), flame(3), ...pump(2), valve('dynamo'), ...pump(1), ...press('undo')],
    },
    {
      name: 'fahrenheitWithoutOffset',
      description: 'Messages in Fahrenheit are 32 degrees too low. The design says "°C × 9/5 + 32".',
      task: 0,
      repro: [look('furnace'), ...press('menu', 'switchScale', 'resume')],
    },
    {
      name: 'startOverKeepsHistory',
      description:
        'After starting over, undo brings back the abandoned room. Starting over "empties the undo history".',
      task: 0,
      repro: [look('furnace'), ...pump(1), ...press('menu', 'startOver', 'yes')],
    },
    {
      name: 'draggedCometDoesNotWrap',
      description: 'Dragged by the moon, the comet runs on to house 0 or 7. "1 follows 6, and 6 comes before 1."',
      task: 0,
      repro: [
        look('furnace'),
        flame(3),
        valve('dynamo'),
        ...pump(3),
        ...press('back'),
        look('desk'),
        ...press('openDrawer', 'takeFuse', 'back'),
        look('orrery'),
        ...press('fitFuse'),
        turn('moon', 1),
      ],
    },
    {
      name: 'plugBlowsBeforeValve',
      description:
        'The plug blows although the valve took the excess away. It blows "only if steam is still above 9 after the valve has acted".',
      task: 0,
      repro: [look('furnace'), flame(3), ...pump(5), valve('dynamo'), ...pump(1)],
    },
  ],
};
