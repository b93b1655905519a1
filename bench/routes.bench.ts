import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Action, type Host, play, type Run, type Task } from 'gametask';
import { type Build, type ExampleGame, type ExampleTask, solve, taskOf, type Update } from '../examples/catalogue.ts';
import { realmCatalogue } from '../examples/realm/catalogue.ts';
import { realm } from '../examples/realm/realm.game.ts';
import { savePlayAsRoute } from '../packages/core/src/routes/person.ts';
import { games } from './games.ts';
import { sessionFor } from './sessions.ts';
import { median, printTable } from './table.ts';

type Game = ExampleGame<unknown>;

const ROUNDS = 3;

export default async function routes(): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'gametask-routes-'));
  try {
    await replaySpeed(root);
    await changes(root, 'updates');
    await changes(root, 'regressions');
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** The usual way to the goal on the clean build, stored as a route. */
async function recordSolver(
  root: string,
  game: Game,
  task: ExampleTask<unknown>,
): Promise<{ file: string; script: Action[] }> {
  const script = solve(game, task);
  const session = await sessionFor(game, task, root);
  for (const action of script) await session.step(action, { by: 'script' });
  return { file: await savePlayAsRoute(session, session.current, `${game.name}-${task.name}.json`), script };
}

function inCi<State>(root: string, file: string, game: Task<State>['game'], task: ExampleTask<State>): Promise<Run> {
  const host: Host = { root, update: 'none' };
  return play({ game, goal: task.goal, done: task.done, setup: task.setup, explore: 0, routes: { file } }, host);
}

async function replaySpeed(root: string): Promise<void> {
  const rows = [];
  for (const name of ['cull', 'wolves', 'crypt']) {
    const task = taskOf(realmCatalogue, name);
    const { file, script } = await recordSolver(root, realmCatalogue as Game, task as ExampleTask<unknown>);
    const bare = async (): Promise<void> => {
      const game = await realm.connect({ signal: new AbortController().signal, workerIndex: 0, fixtures: {}, root });
      let observation = await game.reset({ seed: 1, setup: task.setup });
      for (const action of script) observation = await game.act(action);
      await game.close?.();
      if (!task.done(observation.state)) throw new Error(`The script for ${name} failed`);
    };
    let modelCalls = 0;
    const replay = async (): Promise<void> => {
      const run = await inCi(root, file, realm, task);
      if (run.storedRoute?.status !== 'followed' || !run.completed) throw new Error(`The route for ${name} failed`);
      modelCalls += run.usage.modelCalls;
    };
    const times: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      times[0].push(await timed(bare));
      times[1].push(await timed(replay));
    }
    const [scriptMs, routeMs] = times.map(median) as [number, number];
    rows.push({
      Task: `realm ${name}`,
      Steps: script.length,
      'Bare script (ms)': scriptMs.toFixed(0),
      'Route, all oracles (ms)': routeMs.toFixed(0),
      Ratio: (routeMs / scriptMs).toFixed(2),
      'Model calls': modelCalls,
    });
  }
  printTable(rows);
}

async function timed(work: () => Promise<void>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

async function changes(root: string, kind: 'updates' | 'regressions'): Promise<void> {
  const rows = [];
  for (const game of games) for (const update of game[kind]) rows.push(await tryChange(root, game, update));
  printTable(rows);
  const count = (test: (row: (typeof rows)[number]) => boolean): string =>
    `${rows.filter(test).length} of ${rows.length}`;
  printTable([
    {
      [kind]: rows.length,
      Absorbed: count(({ Route }) => Route === 'absorbed'),
      Repaired: count(({ Route }) => Route === 'repaired'),
      'Pass in CI': count((row) => row['Verdict in CI'] === 'passed'),
      'Fixed script passes': count((row) => row['Fixed script'] === 'passes'),
    },
  ]);
}

async function tryChange(root: string, game: Game, update: Update): Promise<Record<string, string | number>> {
  const task = taskOf(game, update.task);
  const build = { updates: [update.name] };
  const { file, script } = await recordSolver(root, game, task);
  const run = await inCi(root, file, game.define(build), task);
  const { status = '', repair } = run.storedRoute ?? {};
  const lines = (change: string): number => repair?.diff.filter((line) => line.change === change).length ?? 0;
  if (process.env.DBG)
    console.log(
      update.name,
      run.error,
      run.storedRoute?.absorbed,
      repair?.reason,
      repair?.diff.map((l) => (l.change === 'same' ? '' : l.change === 'added' ? '+' : '-') + l.text).join(', '),
      JSON.stringify(run.actionsBy),
    );
  return {
    Change: `${game.name} ${update.name}`,
    'Fixed script': scriptPasses(game, build, task, script) ? 'passes' : 'fails',
    Route: status === 'followed' && run.completed ? 'absorbed' : status,
    'Lines kept, removed, added': repair?.by ? `${lines('same')}, ${lines('removed')}, ${lines('added')}` : '',
    Actions: run.usage.actions,
    'Verdict in CI': run.verdict,
  };
}

function scriptPasses(game: Game, build: Build, task: ExampleTask<unknown>, script: Action[]): boolean {
  const engine = game.engine(build);
  engine.reset({ seed: 1, setup: task.setup });
  return script.some((action) => {
    const observation = engine.act(action);
    return !(observation instanceof Promise) && task.done(observation.state);
  });
}
