// A sweep of a level generator through Vitest: which seeds are lost, and two cores against one. SEEDS sets the count.
import { readFileSync } from 'node:fs';
import type { SweepPlay } from 'gametask';
import { makeProject, pluginConfig } from '../tests/support/project.ts';
import { generate } from './sweep/dungeon.ts';
import { printTable } from './table.ts';

const SEEDS = Number(process.env.SEEDS ?? 1000);

const SPEC = `import { writeFileSync } from 'node:fs';
import { gameSweep } from 'gametask/vitest';
import { dungeon } from './dungeon.ts';
gameSweep('escape', {
  game: dungeon,
  seeds: ${SEEDS},
  done: (state) => state.escaped,
  measures: { gold: (state) => state.gold },
  expect: ({ plays }) => (writeFileSync('plays.json', JSON.stringify(plays)), true),
});`;

export default async function sweepBench(): Promise<void> {
  const project = makeProject({
    'vitest.config.js': pluginConfig(),
    'dungeon.ts': readFileSync(new URL('sweep/dungeon.ts', import.meta.url), 'utf8'),
    'levels.test.js': SPEC,
  });
  async function runOn(cores: string): Promise<{ seconds: number; inTest: number; plays: string }> {
    const began = performance.now();
    const { exitCode, all } = await project.vitest(['run'], {}, ['taskset', '-c', cores, process.execPath]);
    if (exitCode !== 0) throw new Error(all);
    const [, inTest] = project.read('.gametask/junit-vitest.xml').match(/<testcase [^>]*time="([\d.]+)"/) ?? [];
    return { seconds: (performance.now() - began) / 1000, inTest: Number(inTest), plays: project.read('plays.json') };
  }
  const one = await runOn('0');
  const two = await runOn('0,1');
  project.remove();

  const plays: SweepPlay[] = JSON.parse(two.plays);
  const unwinnable = plays.filter(({ seed }) => generate(seed).key === generate(seed).exit);
  console.log(`${SEEDS} seeds, played by the planner. The times are of the whole "vitest run".\n`);
  printTable([
    {
      Unwinnable: unwinnable.length,
      'Of those, named': unwinnable.filter(({ won }) => !won).length,
      'Winnable but lost': plays.filter((play) => !play.won && !unwinnable.includes(play)).length,
      'One core': `${one.seconds.toFixed(1)} s`,
      'Two cores': `${two.seconds.toFixed(1)} s`,
      'Speed-up': (one.seconds / two.seconds).toFixed(2),
      'Of the test alone': (one.inTest / two.inTest).toFixed(2),
      'Same plays': one.plays === two.plays ? 'yes' : 'no',
    },
  ]);
}
