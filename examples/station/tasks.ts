import type { ExampleTask } from '../catalogue.ts';
import type { StationState } from './game/world.ts';
import { buy, claim, inOrder, lightBreakers, reach, repair, unlockBridge } from './solver.ts';

export const tasks: ExampleTask<StationState>[] = [
  {
    name: 'bridge',
    goal: 'get onto the bridge',
    size: 'simple',
    done: (s) => s.crew.module === 'bridge',
    next: inOrder(unlockBridge, reach('bridge')),
  },
  {
    name: 'breakers',
    goal: 'turn on all four breakers',
    size: 'simple',
    done: (s) => s.grid.breakers.every((live) => live),
    next: inOrder(lightBreakers),
  },
  {
    name: 'scrubber',
    goal: 'repair the scrubber',
    size: 'simple',
    done: (s) => s.systems.scrubber?.faults === 0,
    next: inOrder(repair('scrubber')),
  },
  {
    name: 'chart',
    goal: 'buy a chart from the trader',
    size: 'medium',
    done: (s) => (s.crew.cargo.chart ?? 0) > 0,
    next: inOrder(buy('chart')),
  },
  {
    name: 'antenna',
    goal: 'repair the antenna',
    size: 'medium',
    done: (s) => s.systems.antenna?.faults === 0,
    next: inOrder(repair('antenna')),
  },
  {
    name: 'breaches',
    goal: 'seal 3 hull breaches and claim the bounty',
    size: 'medium',
    done: (s) => s.orders.find((order) => order.ref === 'hull-work')?.stage === 'settled',
    next: inOrder(repair('breach'), claim('hull-work')),
  },
  {
    name: 'reactor',
    goal: 'repair the reactor',
    size: 'hard',
    done: (s) => s.systems.reactor?.faults === 0,
    next: inOrder(lightBreakers, repair('reactor')),
  },
  {
    name: 'beacon',
    goal: 'repair the distress beacon on the bridge',
    size: 'hard',
    done: (s) => s.systems.beacon?.faults === 0,
    next: inOrder(repair('antenna'), repair('beacon')),
  },
];
