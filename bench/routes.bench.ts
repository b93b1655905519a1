import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Action, play, type Task } from 'gametask';
import { type Build, type ExampleGame, type ExampleTask, solve, taskOf, type Update } from '../examples/catalogue.ts';
import { genres } from '../tests/agent/genres/index.ts';
import { games } from './games.ts';
import { storeScript } from './routes/store-script.ts';
import { inScratch } from './scratch.ts';
import { printTable } from './table.ts';

type Game = ExampleGame<unknown>;
type Row = Record<string, string | number>;

export default function routes(): Promise<void> {
  return inScratch(async (root) => {
    await changes(root, 'updates');
    await changes(root, 'regressions');
    await lengths(root);
  });
}

async function changes(root: string, kind: 'updates' | 'regressions'): Promise<void> {
  const rows: Row[] = [];
  for (const game of games) for (const update of game[kind]) rows.push(await tryChange(root, game, update));
  printTable(rows);
  const count = (column: string, value: string): number => rows.filter((row) => row[column] === value).length;
  printTable([
    {
      [kind]: rows.length,
      Absorbed: count('Route', 'absorbed'),
      Repaired: count('Route', 'repaired'),
      'Pass in CI': count('Verdict in CI', 'passed'),
      'Fixed script passes': count('Fixed script', 'passes'),
    },
  ]);
}

/** The route and the script both take the solver's way on the clean build, which is the way that each change touches. */
async function tryChange(root: string, game: Game, update: Update): Promise<Row> {
  const task = taskOf(game, update.task);
  const { goal, done, setup } = task;
  const [build, script, file] = [{ updates: [update.name] }, solve(game, task), `${update.name}.json`];
  await storeScript(game.define(), script, { root, file, setup, goal, done });
  const changed = { game: game.define(build), goal, done, setup, explore: 0, routes: { file } };
  const run = await play(changed, { root, update: 'none' });
  const { status = '', repair } = run.storedRoute ?? {};
  const lines = (change: string): number => repair?.diff.filter((line) => line.change === change).length ?? 0;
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

/** The planner records a route in each of several small games, and a second run replays it as CI would. */
async function lengths(root: string): Promise<void> {
  const rows: Row[] = [];
  for (const task of genres as Task<unknown>[]) {
    const file = `${task.game.name}.json`;
    const routed = { ...task, explore: 0, routes: { file } };
    const { route, shortenedFrom, storedRoute, verdict } = await play(routed, { root, update: 'new' });
    if (!storedRoute?.saved) rows.push({ Game: task.game.name, Replay: `no route: ${verdict}` });
    else {
      const again = await play(routed, { root, update: 'none' });
      rows.push({
        Game: task.game.name,
        'Steps as played': shortenedFrom ?? route.length,
        'Steps in the route': route.length,
        Lines: JSON.parse(readFileSync(join(root, file), 'utf8')).steps.length,
        Replay: `${again.storedRoute?.status}, ${again.verdict}`,
      });
    }
  }
  printTable(rows);
}
