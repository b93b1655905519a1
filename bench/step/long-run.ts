import { createTown } from './town.ts';
import { cpuTime, playAfresh, ways } from './ways.ts';

/** CPU µs for each step: in all, and in each half of the run. */
export interface Measured {
  each: number;
  first: number;
  last: number;
  /** In MB: the heap still in use at the last step, and the process's highest resident memory. */
  held: number;
  peak: number;
}

const WARM_UP = 1000;
const way = ways[process.argv[2] as keyof typeof ways];
const steps = Number(process.argv[3]);
const connect = (): ReturnType<typeof createTown> => createTown(5000);

await playAfresh(way, connect, WARM_UP);
const began = cpuTime();
let half = 0;
let held = 0;
let collecting = 0;
const { usage } = await playAfresh(way, connect, steps, {
  onStep(_, { actions }) {
    if (actions === steps / 2) half = cpuTime();
    if (actions < steps || held > 0) return;
    const before = cpuTime();
    gc?.();
    held = process.memoryUsage().heapUsed / 2 ** 20;
    collecting = cpuTime() - before;
  },
});
const ended = cpuTime() - collecting;
if (usage.actions < steps) throw new Error(`The run ended after ${usage.actions} of ${steps} steps`);
const measured: Measured = {
  each: (ended - began) / steps,
  first: (2 * (half - began)) / steps,
  last: (2 * (ended - half)) / steps,
  held,
  peak: process.resourceUsage().maxRSS / 1024,
};
console.log(JSON.stringify(measured));
