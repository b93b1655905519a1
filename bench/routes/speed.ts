import { fileURLToPath } from 'node:url';
import { type Action, defineGame, play, type Task } from 'gametask';
import { stdio } from 'gametask/adapters';
import { solve, taskOf } from '../../examples/catalogue.ts';
import { realmCatalogue } from '../../examples/realm/catalogue.ts';
import { realm } from '../../examples/realm/realm.game.ts';
import { median } from '../table.ts';
import { storeScript } from './store-script.ts';

const ROUNDS = 7;

type Row = Record<string, string | number>;

export async function speedRows(root: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of ['cull', 'crypt']) {
    const task = taskOf(realmCatalogue, name);
    const { goal, done, setup } = task;
    rows.push(await race(`realm ${name}`, { game: realm, goal, done, setup }, solve(realmCatalogue, task), root));
  }
  for (const sales of [10, 100, 600]) rows.push(await race('caravan', caravan(sales), tradingRun(sales), root));
  return rows;
}

export function caravan(sales: number): Task<{ sales: number }> {
  const connect = stdio<{ sales: number }>({
    command: process.execPath,
    args: [fileURLToPath(new URL('caravan.js', import.meta.url))],
  });
  return { game: defineGame({ name: 'caravan', connect }), goal: 'trade', done: (state) => state.sales >= sales };
}

export function tradingRun(sales: number): Action[] {
  return Array.from({ length: sales }, (_, sale) => {
    const good = ['salt', 'wool', 'tin'][sale % 3] as string;
    const to = ['Birch', 'Cedar', 'Dale', 'Ash'][sale % 4] as string;
    return [
      { kind: 'buy', good },
      { kind: 'travel', to },
      { kind: 'sell', good },
    ] as Action[];
  }).flat();
}

/** Each side starts the game, takes the same steps, checks the goal and closes the game. */
async function race<State>(name: string, task: Task<State>, script: Action[], root: string): Promise<Row> {
  const { game, setup } = task;
  const file = `speed-${name}-${script.length}.json`;
  await storeScript(game, script, { root, file, setup, goal: task.goal, done: task.done });
  const bare = async (): Promise<void> => {
    const connected = await game.connect({ signal: new AbortController().signal, workerIndex: 0, fixtures: {}, root });
    let observation = await connected.reset({ seed: 1, setup });
    for (const action of script) observation = await connected.act(action);
    await connected.close?.();
    if (!(task.done as (state: State) => boolean)(observation.state)) throw new Error(`The script for ${name} failed`);
  };
  let modelCalls = 0;
  const replay = async (): Promise<void> => {
    const run = await play({ ...task, explore: 0, routes: { file } }, { root, update: 'none' });
    if (run.verdict !== 'passed' || run.actionsBy.route !== script.length)
      throw new Error(`The route for ${name} failed`);
    modelCalls += run.usage.modelCalls;
  };
  const rounds: [number, number][] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push([await timed(bare), await timed(replay)]);
  const [scriptMs, routeMs] = [median(rounds.map(([ms]) => ms)), median(rounds.map(([, ms]) => ms))];
  return {
    Task: name,
    Steps: script.length,
    'Bare script, ms': scriptMs.toFixed(0),
    'Route with all oracles, ms': routeMs.toFixed(0),
    Ratio: (routeMs / scriptMs).toFixed(2),
    'Model calls': modelCalls,
  };
}

async function timed(work: () => Promise<void>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
