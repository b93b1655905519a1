import { hunt, play, type Run, type Task } from 'gametask';
import { intoTheCave } from '../examples/adventure/adventure.task.ts';
import { pig } from '../examples/boardgame/pig.game.ts';
import { lighthouse } from '../examples/ink/lighthouse.game.ts';
import { winABattle } from '../examples/pkmn/pkmn.task.ts';
import { checked, inFreshStore, isWanted, seeds } from './bugs/cases.ts';
import { games } from './games.ts';
import { printTable } from './table.ts';
import { zoo } from './zoo/index.ts';

type Trial = (seed: number, outputDir: string) => Promise<Run>;

const LARGE = [...games, intoTheCave.game, winABattle.game].map(({ name }) => name);
/** Seeds change little in the small games. */
const SMALL_GAME_SEEDS = 4;
const HUNT = { actions: 500 };

const playing =
  (task: Task<unknown>): Trial =>
  (seed, outputDir) =>
    play({ ...task, seed, outputDir });

const hunting =
  (game: Task<unknown>['game']): Trial =>
  (seed, outputDir) =>
    hunt({ game, seed, outputDir, budget: HUNT });

/** By game, the trials that its seeds take in turn. Every one has default settings. */
const HEALTHY: [string, Trial[]][] = [
  ...games.map((game): [string, Trial[]] => [
    game.name,
    [
      ...game.tasks.map(({ goal, done, setup }) => playing({ game: game.define(), goal, done, setup })),
      hunting(game.define()),
    ],
  ]),
  ...([intoTheCave, winABattle, ...zoo] as Task<unknown>[]).map((task): [string, Trial[]] => [
    task.game.name,
    [playing(task), hunting(task.game)],
  ]),
  ...([pig, lighthouse] as Task<unknown>['game'][]).map((game): [string, Trial[]] => [game.name, [hunting(game)]]),
];

export default async function falseReports(): Promise<void> {
  const rows: Record<string, string | number>[] = [];
  const titles = new Map<string, number[]>();
  for (const [game, trials] of HEALTHY.filter(([name]) => isWanted(name))) {
    const runs: Run[] = [];
    for (const seed of seeds(20).slice(0, LARGE.includes(game) ? undefined : SMALL_GAME_SEEDS)) {
      const run = checked(
        await inFreshStore((outputDir) => (trials[(seed - 1) % trials.length] as Trial)(seed, outputDir)),
      );
      runs.push(run);
      for (const { status, kind, title, observed } of run.findings) {
        const report = `${game}: ${status} ${kind}: ${title}`;
        if (!titles.has(report)) console.error(`${report} (seed ${seed}: ${observed})`);
        titles.set(report, [...(titles.get(report) ?? []), seed]);
      }
    }
    rows.push({
      game,
      runs: runs.length,
      actions: runs.reduce((sum, { usage }) => sum + usage.actions, 0),
      'false failures': runs.filter(({ verdict }) => verdict === 'bug').length,
      'false suspicions': runs.flatMap(({ findings }) => findings.filter(({ status }) => status === 'suspected'))
        .length,
      'gave up': runs.filter(({ verdict }) => verdict === 'gave-up').length,
    });
    console.error(Object.values(rows.at(-1) ?? {}).join(' '));
  }
  const total = (column: string): [string, number] => [column, rows.reduce((sum, row) => sum + Number(row[column]), 0)];
  console.log('Healthy games with default settings and no model.\n');
  printTable([...rows, { ...Object.fromEntries(Object.keys(rows[0] ?? {}).map(total)), game: 'all' }]);
  if (titles.size > 0) printTable([...titles].map(([report, met]) => ({ report, seeds: met.join(', ') })));
}
