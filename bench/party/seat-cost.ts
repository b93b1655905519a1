import { defineGame, type Game, hunt } from 'gametask';
import { party } from 'gametask/adapters';
import { inScratch } from '../scratch.ts';
import { printTable } from '../table.ts';

const ACTIONS = 3000;

/** Every seat sees a shared well and its own bucket, so each action changes every view. */
function wellOf(size: number) {
  let water = 0;
  const client = (): Game<object> => {
    let bucket = 0;
    const observe = () => ({ state: { water, bucket }, actions: [{ kind: 'draw' }, { kind: 'pour' }] });
    return {
      observe,
      reset() {
        bucket = 0;
        return observe();
      },
      act({ kind }) {
        const amount = kind === 'draw' ? Math.min(water, 2) : -bucket;
        [water, bucket] = [water - amount, bucket + amount];
        return observe();
      },
    };
  };
  const seats = Object.fromEntries([...'abcdefgh'.slice(0, size)].map((seat) => [seat, client]));
  const reset = (): void => {
    water = 1000;
  };
  return defineGame({ name: 'well', connect: party({ seats, reset, rejoin: false }) });
}

/** What a step of a hunt costs, with its probes and oracles, as the seats grow. */
export async function seatCost(): Promise<void> {
  const rows = [];
  for (const seats of [2, 1, 2, 8]) {
    const began = process.cpuUsage();
    const { usage } = await inScratch((root) => hunt({ game: wellOf(seats), budget: { actions: ACTIONS } }, { root }));
    const { user, system } = process.cpuUsage(began);
    rows.push({ seats, actions: usage.actions, 'CPU µs a step': Math.round((user + system) / usage.actions) });
  }
  // The first only warms up.
  printTable(rows.slice(1));
}
