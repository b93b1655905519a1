// How many of the yardstick's tasks the planner finishes, how short its routes are, and what a step costs.
import type { Run } from 'gametask';
import { printTable } from './table.ts';
import { observationsOf } from './yardstick/answers.ts';
import { BUILDS, type Build, definitionOf, loadBuilds, NO_PROOFS } from './yardstick/builds.ts';
import type { Engine, YardstickTask } from './yardstick/entry.ts';
import { measureGames } from './yardstick/jobs.ts';
import { loadGame, type YardstickGame } from './yardstick/load.ts';
import { type Options, readOptions } from './yardstick/options.ts';
import { groupBy, isShort, shareOf, sum } from './yardstick/totals.ts';
import { twinOf } from './yardstick/twin.ts';

interface Outcome {
  finished: boolean;
  /** The length of the stored route, if one was asked for and stored. */
  route?: number;
  actions: number;
  /** Processor time, less the game's share. */
  ownMs: number;
  error?: string;
}

interface Row {
  player: string;
  task: string;
  reference: number;
  english: Outcome;
  twin: Outcome;
}

export async function measure(name: string, options: Options): Promise<Row[]> {
  const game = await loadGame(options.half, name);
  const twin = twinOf(game);
  const rows: Row[] = [];
  for (const build of await loadBuilds(options)) {
    for (const [index, { solution }] of game.tasks.entries()) {
      for (const seed of options.seeds) {
        rows.push({
          player: build.name,
          task: `${name} ${index}`,
          reference: solution.length,
          // The authors' solutions are for seed 1.
          english: await attempt(build, game, index, { seed, storesRoute: seed === 1 }),
          twin: await attempt(build, twin, index, { seed, storesRoute: false }),
        });
      }
    }
  }
  return rows;
}

async function attempt(
  build: Build,
  game: YardstickGame,
  index: number,
  { seed, storesRoute }: { seed: number; storesRoute: boolean },
): Promise<Outcome> {
  const { goal, done, setup } = game.tasks[index] as YardstickTask<unknown>;
  const inGame = { ms: 0 };
  const definition = definitionOf(game, () => timed(game.create(), inGame));
  const routes = storesRoute ? { file: 'route.json' } : { shortenActions: 0 };
  const [start, cpuAtStart] = [performance.now(), process.cpuUsage()];
  const task = { game: definition, goal, done, setup, seed, explore: 0, routes, ...NO_PROOFS };
  const run = await build.play(task, { update: 'new' });
  const { user, system } = process.cpuUsage(cpuAtStart);
  const ownShare = 1 - inGame.ms / (performance.now() - start);
  const finished = run.completed && done(endOf(game, run));
  return {
    finished,
    route: finished && run.storedRoute?.saved ? run.route.length : undefined,
    actions: run.usage.actions,
    ownMs: (ownShare * (user + system)) / 1000,
    error: run.completed && !finished ? 'its route does not reach the goal' : run.error?.message,
  };
}

/** The state to which a run's route leads in a fresh game. */
function endOf(game: YardstickGame, { seed, setup, route }: Run): unknown {
  return [...observationsOf(game.create(), { seed, setup, actions: route })].at(-1)?.state;
}

function timed(engine: Engine<unknown>, total: { ms: number }): Engine<unknown> {
  const time =
    <Args extends unknown[], Result>(method: (...args: Args) => Result) =>
    (...args: Args): Result => {
      const start = performance.now();
      const result = method.apply(engine, args);
      total.ms += performance.now() - start;
      return result;
    };
  const { reset, act, save, load } = engine;
  return { reset: time(reset), act: time(act), save: save && time(save), load: load && time(load) };
}

const errorsIn = (rows: Row[]): string[] =>
  rows.flatMap(({ english, twin }) => [english.error ?? [], twin.error ?? []].flat());

function summarise(rows: Row[]): Record<string, string | number> {
  const stored = rows.filter(({ english }) => english.route !== undefined);
  const ms = sum(rows.map(({ english }) => english.ownMs)) / sum(rows.map(({ english }) => english.actions));
  return {
    finished: shareOf(rows, ({ english }) => english.finished),
    'twins finished': shareOf(rows, ({ twin }) => twin.finished),
    'routes within 1.5 times': shareOf(stored, ({ english, reference }) => isShort(english.route ?? 0, reference)),
    'own ms a step': ms.toFixed(2),
    errors: errorsIn(rows).length,
  };
}

function printTasks(rows: Row[]): void {
  printTable(
    groupBy(rows, ({ task, player }) => `${task}, ${player}`).map(([task, seeds]) => {
      const { finished, 'twins finished': twins = '', 'own ms a step': ms = '' } = summarise(seeds);
      const [{ english, reference }] = seeds as [Row];
      const route = `${english.route ?? '-'} / ${reference}`;
      const errors = [...new Set(errorsIn(seeds))].join('; ');
      return { task, finished: finished ?? '', twins, 'route / reference': route, 'own ms a step': ms, errors };
    }),
  );
}

export default async function reach(): Promise<void> {
  const options = await readOptions(BUILDS);
  const { rows, cpuSeconds } = await measureGames<Row>(import.meta.url, options);
  console.log(
    `The ${options.half} half, ${options.seeds.length} seed(s), ${options.actions} actions a task, no model.\n`,
  );
  if (options.half === 'open') printTasks(rows);
  printTable(groupBy(rows, ({ player }) => player).map(([player, own]) => ({ player, ...summarise(own) })));
  console.log(`${cpuSeconds} s of processor time.`);
}
