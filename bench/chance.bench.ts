// Routes in games with chance, as CI would follow them. Each game is recorded many times, since a recording has luck too.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { play, type Task } from 'gametask';
import { inScratch } from './scratch.ts';
import { printTable } from './table.ts';

interface Build {
  dice: number | 'random';
  jammed?: boolean;
  tuned?: boolean;
}

const RECORDINGS = 20;
const HEALTHY_RUNS = 10;

export default function chance(): Promise<void> {
  return inScratch(async (root) => {
    const fixtures = new URL('../tests/routes/fixtures/chance.js', import.meta.url);
    const { GAMES }: { GAMES: Record<string, (build: Build) => Task<unknown>> } = await import(fixtures.href);
    const rows = [];
    for (const [name, make] of Object.entries(GAMES)) {
      for (const isSeeded of [false, true]) {
        const verdicts = { healthy: [] as string[], tuned: [] as string[], jammed: [] as string[] };
        for (let recording = 0; recording < RECORDINGS; recording++) {
          const dice = (draws: number): Build['dice'] => (isSeeded ? recording * HEALTHY_RUNS + draws : 'random');
          const run = async (build: Build, update: 'new' | 'none' = 'none'): Promise<string> =>
            (await play({ ...make(build), explore: 0, routes: { file: 'route.json' } }, { root, update })).verdict;
          rmSync(join(root, 'route.json'), { force: true });
          await run({ dice: dice(0) }, 'new');
          for (let draws = 1; draws <= HEALTHY_RUNS; draws++) verdicts.healthy.push(await run({ dice: dice(draws) }));
          verdicts.tuned.push(await run({ dice: dice(0), tuned: true }));
          verdicts.jammed.push(await run({ dice: dice(1), jammed: true }));
        }
        const share = (all: string[], wanted: string): string =>
          `${all.filter((verdict) => verdict === wanted).length} of ${all.length}`;
        rows.push({
          Game: name,
          Dice: isSeeded ? 'seeded, with extra draws' : 'Math.random',
          'Healthy: passed': share(verdicts.healthy, 'passed'),
          'A number tuned: passed': share(verdicts.tuned, 'passed'),
          'The door jammed: stale': share(verdicts.jammed, 'stale'),
        });
      }
    }
    printTable(rows);
  });
}
