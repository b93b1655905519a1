import { mkdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import { build } from 'rolldown';
import type { Measured } from './step/long-run.ts';
import { printTable } from './table.ts';

const SIZES = (process.env.STEPS ?? '1000,10000,100000').split(',');
const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Runs of growing length, each in a process of its own that holds nothing but the package and the game. */
export default async function scale(): Promise<void> {
  const folder = beside('../.cache/scale');
  const file = `${folder}/long-run.js`;
  mkdirSync(folder, { recursive: true });
  try {
    await build({ input: beside('step/long-run.ts'), platform: 'node', external: ['gametask'], output: { file } });
    const rows = [];
    for (const way of ['script', 'hunt']) {
      for (const steps of SIZES) {
        const { stdout } = await execaNode(file, [way, steps], { nodeOptions: ['--expose-gc'] });
        const { each, first, last, peak, held }: Measured = JSON.parse(stdout);
        rows.push({
          Run: way,
          Steps: steps,
          'µs a step': Math.round(each),
          'First half': Math.round(first),
          'Second half': Math.round(last),
          'Held MB': Math.round(held),
          'Peak MB': Math.round(peak),
        });
      }
    }
    printTable(rows);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
