// What a baseline notices, with no rules and no model. PLAYERS picks among the parts.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { baseline, type Run } from 'gametask';
import { browserCosts } from './baselines/browser.ts';
import { realmCosts } from './baselines/realm.ts';
import { tasksOn } from './baselines/tasks.ts';
import { inScratch } from './scratch.ts';
import { median, printTable } from './table.ts';
import type { Engine } from './yardstick/entry.ts';
import { explore } from './yardstick/explorer.ts';
import { harmlessBuilds, unseeded } from './yardstick/harmless.ts';
import { measureGames } from './yardstick/jobs.ts';
import { loadGame, type YardstickGame } from './yardstick/load.ts';
import { PlayLog, transcriptOf, triggeredAt } from './yardstick/log.ts';
import { mutantsOf } from './yardstick/mutants.ts';
import { type Options, readOptions } from './yardstick/options.ts';
import { groupBy, shareOf } from './yardstick/totals.ts';

export interface Row {
  game: string;
  sort: string;
  name: string;
  faulty: boolean;
  verdict: Run['verdict'];
  titles: string[];
  actions: number;
  kilobytes: number;
}

const PARTS = ['bugs', 'mutants', 'harmless', 'unseeded', 'tasks', 'realm', 'browser'];
/** A mutant changes play if the reference explorer meets another answer within this many actions, or the baseline does. */
const REFERENCE_ACTIONS = 10_000;
const UNSEEDED_RUNS = 3;

export default async function baselines(): Promise<void> {
  const options = await readOptions(PARTS);
  if (options.players.includes('realm')) printTable([await realmCosts()]);
  if (options.players.includes('browser')) printTable(await browserCosts());
  if (options.players.every((part) => part === 'realm' || part === 'browser')) return;
  const { rows, cpuSeconds } = await measureGames<Row>(import.meta.url, options);
  const fails = ({ verdict }: Row): boolean => ['stale', 'bug', 'gave-up'].includes(verdict);
  printTable(
    groupBy(rows, ({ sort }) => sort).map(([sort, builds]) => ({
      Builds: sort,
      Failed: shareOf(builds, fails),
      'Of those, with at most 3 differences': shareOf(builds.filter(fails), ({ titles }) => titles.length <= 3),
      Errors: builds.filter(({ verdict }) => verdict === 'error').length,
      'Median actions': median(builds.map(({ actions }) => actions)),
      'Most actions': Math.max(...builds.map(({ actions }) => actions)),
    })),
  );
  console.log(
    `The largest file has ${Math.max(...rows.map(({ kilobytes }) => kilobytes))} KB. ${cpuSeconds} s of CPU.`,
  );
  for (const row of options.half === 'open' ? rows : []) {
    if (fails(row) !== row.faulty || row.titles.length > 3)
      console.log(`${row.game}, ${row.sort}, ${row.name}: ${[row.verdict, ...row.titles].join('\n    ')}`);
  }
}

export async function measure(name: string, { half, players: parts }: Options): Promise<Row[]> {
  const game = await loadGame(half, name);
  const rows: Row[] = [];
  type Compare = (sort: string, build: string, faulty: boolean, create: () => Engine<unknown>) => Promise<Row>;
  const against = (healthy: () => Engine<unknown>, work: (compare: Compare) => Promise<void>): Promise<void> =>
    inScratch(async (root) => {
      const { verdict, error } = await run(game, healthy, root);
      if (verdict !== 'passed') throw new Error(`Recording ended as ${verdict}: ${error?.message}`);
      const kilobytes = Math.round(statSync(join(root, 'baseline.json')).size / 1000);
      await work(async (sort, build, faulty, create) => {
        const { verdict, differences = [], usage } = await run(game, create, root);
        const titles = differences.map(({ title }) => title);
        return { game: name, sort, name: build, faulty, verdict, titles, actions: usage.actions, kilobytes };
      });
    });

  if (parts.includes('tasks')) rows.push(...(await tasksOn(game)).map((row) => ({ ...row, game: name })));
  if (parts.every((part) => ['tasks', 'realm', 'browser'].includes(part))) return rows;
  await against(game.create, async (compare) => {
    rows.push(await compare('the same', 'the same', false, game.create));
    for (const bug of parts.includes('bugs') ? game.bugs : [])
      rows.push(await compare('a planted bug', bug.name, true, () => game.create(new Set([bug.name]))));
    const changesPlay = parts.includes('mutants') ? referenceFor(game) : undefined;
    for (const mutant of changesPlay ? mutantsOf(game) : []) {
      const row = await compare('a mutant that changes play', mutant.name, true, mutant.create);
      if (row.verdict !== 'passed' || changesPlay?.(mutant.create)) rows.push(row);
    }
    for (const build of parts.includes('harmless') ? harmlessBuilds(game) : [])
      rows.push(await compare(build.sort, build.name, false, build.create));
  });
  if (parts.includes('unseeded')) {
    const create = unseeded(game);
    await against(create, async (compare) => {
      for (let count = 0; count < UNSEEDED_RUNS; count++)
        rows.push(await compare('Math.random: the same', 'the same', false, create));
      for (const { name: bug } of game.bugs)
        rows.push(await compare('Math.random: a planted bug', bug, true, () => create(new Set([bug]))));
    });
  }
  return rows;
}

function run(game: YardstickGame, create: () => Engine<unknown>, root: string): Promise<Run> {
  return baseline(
    {
      game: { name: '1', connect: () => create() },
      title: 'baseline',
      file: 'baseline.json',
      from: game.tasks.map(({ setup, solution }) => ({ setup, route: solution })),
      mute: ['slow'],
      budget: { seconds: 100_000 },
      proof: { replays: 0, actions: 0 },
    },
    { root },
  );
}

/** Whether a build answers the reference explorer otherwise than the healthy one. */
function referenceFor(game: YardstickGame): (create: () => Engine<unknown>) => boolean {
  const log = new PlayLog();
  explore(log.wrap(game.create()), game.tasks, REFERENCE_ACTIONS, 1);
  const transcript = transcriptOf(log, () => game.create());
  return (create) => Number.isFinite(triggeredAt(transcript, create));
}
