import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openWorld } from 'gametask/world';
import { median, printTable } from './table.ts';
import { bank } from './world/bank.ts';
import { killInCommits } from './world/kills.ts';
import { proposeBadly } from './world/proposals.ts';

const SIZES = [100, 1000, 10_000];
const ROUNDS = 9;
const TURNS = 100;
// A commit of two entities writes up to 9 files, with 3 points each.
const POINTS = 27;

async function cpuMs(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The sizes take turns, so that a change in the machine's load falls on all alike. */
async function turnCosts(folder: string | undefined): Promise<number[]> {
  const worlds = SIZES.map((size) => openWorld(bank(size), { dir: folder && join(folder, String(size)) }));
  const costs = SIZES.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, world] of worlds.entries()) {
      const ms = await cpuMs(async () => {
        for (let turn = 0; turn < TURNS; turn++) await world.turn({ kind: 'pay', n: world.head.turn });
      });
      costs[index]?.push(ms / TURNS);
    }
  }
  await Promise.all(worlds.map((world) => world.close()));
  return costs.map(median);
}

export default async function world(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'gametask-world-'));
  try {
    const [disk, memory] = [await turnCosts(folder), await turnCosts(undefined)];
    const against = (costs: number[], index: number): string =>
      `${costs[index]?.toFixed(2)} (${((costs[index] as number) / (costs[0] as number)).toFixed(2)}x)`;
    const rows = [];
    for (const [index, size] of SIZES.entries()) {
      const definition = bank(size);
      const opening = await cpuMs(() => openWorld(definition, { dir: join(folder, String(size)) }).close());
      rows.push({
        entities: size,
        'a turn on disk': against(disk, index),
        'a turn in memory': against(memory, index),
        opening: opening.toFixed(0),
      });
    }
    console.log(`CPU milliseconds; for a turn, the median of ${ROUNDS} rounds of ${TURNS}.\n`);
    printTable(rows);
    const tallies = await proposeBadly(10_000, 1, join(folder, 'proposals'));
    printTable(Object.entries(tallies).map(([fault, tally]) => ({ fault, ...tally })));
    const points = Array.from({ length: 100 }, (_, kill) => kill % POINTS);
    printTable([{ ...(await killInCommits(join(folder, 'kills'), points)) }]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
