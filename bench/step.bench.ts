import type { Game } from 'gametask';
import { createRealm } from '../examples/realm/realm.ts';
import { createTown } from './step/town.ts';
import { cpuTime, playAfresh, ways } from './step/ways.ts';
import { median, printTable } from './table.ts';

const ROUNDS = 3;
const BYTES_TO_COPY = 10_000_000;

const GAMES: Record<string, { connect: () => Game<unknown>; steps: number }> = {
  'town, 5 KB': { connect: () => createTown(5_000), steps: 4000 },
  'town, 50 KB': { connect: () => createTown(50_000), steps: 1500 },
  'town, 500 KB': { connect: () => createTown(500_000), steps: 500 },
  Realm: { connect: () => createRealm({ saves: false }), steps: 500 },
};

function roundTrip(state: unknown): number {
  const times = Math.ceil(BYTES_TO_COPY / JSON.stringify(state).length);
  const began = cpuTime();
  for (let time = 0; time < times; time++) JSON.parse(JSON.stringify(state));
  return (cpuTime() - began) / times;
}

/** The game, with a count of the time that it takes itself. */
function timed(game: Game<unknown>, spent: { time: number }): Game<unknown> {
  const timing =
    <Argument, Result>(method: (argument: Argument) => Result) =>
    (argument: Argument): Result => {
      const began = cpuTime();
      const result = method(argument);
      spent.time += cpuTime() - began;
      return result;
    };
  return { reset: timing(game.reset), act: timing(game.act) };
}

/** A whole run's CPU time, less the game's, for each action, against one JSON round trip of the state. */
export default async function step(): Promise<void> {
  const rows = [];
  for (const [name, { connect, steps }] of Object.entries(GAMES)) {
    const { state } = await connect().reset({ seed: 1 });
    const row: Record<string, string | number> = { Game: name, Bytes: JSON.stringify(state).length, Steps: steps };
    const trips: number[] = [];
    const costs: [string, number][] = [];
    for (const [who, way] of Object.entries(ways)) {
      const times: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        trips.push(roundTrip(state));
        const spent = { time: 0 };
        const began = cpuTime();
        const { usage } = await playAfresh(way, () => timed(connect(), spent), steps);
        times.push((cpuTime() - began - spent.time) / usage.actions);
      }
      costs.push([who, median(times)]);
    }
    row['Round trip, µs'] = Math.round(median(trips));
    for (const [who, cost] of costs) row[who] = `${Math.round(cost)} µs, ${(cost / median(trips)).toFixed(1)}x`;
    rows.push(row);
  }
  printTable(rows);
}
