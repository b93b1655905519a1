// SEED picks the set (default 1), STEPS the budget (500), GAMES how many (30) and MODE one mode only.
// SUSPECT=all asks for every kind of suspicion.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ModeResult } from '@gametask/world/studio/bench/result';
import type { BenchResult } from '@gametask/world/studio/bench/run';
import { execa } from 'execa';
import { percent, printTable } from './table.ts';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const { SEED = '1', STEPS = '500', GAMES = '30', MODE, SUSPECT } = process.env;

function printBy(column: string, { bugs }: ModeResult, groupOf: (bug: ModeResult['bugs'][number]) => string): void {
  printTable(
    [...new Set(bugs.map(groupOf))].sort().map((group) => {
      const some = bugs.filter((bug) => groupOf(bug) === group);
      return { [column]: group, bugs: some.length, found: some.filter(({ foundAfter }) => foundAfter !== null).length };
    }),
  );
}

export default async function studio(): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), 'gametask-studio-'));
  const gametask = (...args: string[]): Promise<{ stdout: string; durationMs: number }> =>
    execa(process.execPath, [CLI, ...args], { cwd });
  try {
    if (SUSPECT) writeFileSync(join(cwd, 'gametask.config.json'), JSON.stringify({ suspect: SUSPECT }));
    const made = await gametask('studio', '--seed', SEED, '--games', GAMES, '--no-model', '--out', 'set');
    const hunted = await gametask(
      'bench',
      '--set',
      'set',
      '--steps',
      STEPS,
      '--out',
      '.',
      ...(MODE ? ['--mode', MODE] : []),
    );
    const result: BenchResult = JSON.parse(readFileSync(join(cwd, 'result.json'), 'utf8'));
    const seconds = ({ durationMs }: { durationMs: number }): string => `${Math.round(durationMs / 1000)} s`;
    console.log(`Seed ${SEED}: ${result.games} games and ${result.bugs} bugs, made in ${seconds(made)}.`);
    console.log(`Played by ${result.player} in ${seconds(hunted)}.\n`);
    const modes = Object.entries(result.modes);
    printTable(
      modes.flatMap(([mode, { byDifficulty, recall }]) =>
        Object.entries({ ...byDifficulty, all: recall }).map(([bugs, marks]) => ({
          mode,
          bugs,
          ...Object.fromEntries(Object.entries(marks).map(([steps, share]) => [`${steps} steps`, percent(share, 1)])),
        })),
      ),
    );
    printTable(
      modes.map(([mode, one]) => ({
        mode,
        confirmed: percent(one.confirmedRecall, 1),
        'on the last step': percent(one.directRecall, 1),
        'false reports': `${one.falseReports} of ${one.reports.length}`,
        'false failures': one.falseFailures,
        'false suspicions': one.falseSuspicions,
      })),
    );
    const [, last] = modes.at(-1) as [string, ModeResult];
    printBy('genre', last, ({ id }) => id.replace(/-\d.*/, ''));
    printBy('mutator', last, ({ kind }) => String(kind));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
