import { mkdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { build } from 'rolldown';
import type { Measured } from './step/long-run.ts';
import { printTable } from './table.ts';

const RUNS: [way: string, steps: number, ...nodeOptions: string[]][] = [
  ['script', 1000],
  ['script', 10_000],
  ['script', 100_000],
  ['hunt', 1000],
  ['hunt', 10_000],
  ['hunt', 100_000],
  // With room to spare, Node lets garbage grow to several times what is in use.
  ['hunt', 100_000, '--max-old-space-size=150'],
];
const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Runs of growing length, each in a process of its own that holds nothing but the package and the game. */
export default async function scale(): Promise<void> {
  const folder = beside('../.cache/scale');
  const file = `${folder}/long-run.js`;
  mkdirSync(folder, { recursive: true });
  try {
    await build({ input: beside('step/long-run.ts'), platform: 'node', external: ['gametask'], output: { file } });
    const rows = [];
    for (const [way, steps, ...nodeOptions] of RUNS) {
      const { stdout } = await execaNode(file, [way, String(steps)], { nodeOptions });
      const { each, first, last, peak }: Measured = JSON.parse(stdout);
      rows.push({
        Run: [way, ...nodeOptions].join(', '),
        Steps: steps,
        'µs a step': Math.round(each),
        'First half': Math.round(first),
        'Second half': Math.round(last),
        'Peak MB': Math.round(peak),
      });
    }
    printTable(rows);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
