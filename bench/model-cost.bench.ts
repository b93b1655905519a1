import type { Task } from 'gametask';
import type { ExampleGame, ExampleTask } from '../examples/catalogue.ts';
import { startModelServer } from '../tests/support/model-server.ts';
import { games } from './games.ts';
import { type Contestant, costs, gametask, type Result, total } from './model/contest.ts';
import { react } from './model/react.ts';
import { babbling, guessing, knowing, type Position, type StandIn } from './model/scripted.ts';
import { ACTIONS, playAtRandom } from './players.ts';
import { printTable } from './table.ts';

const { BENCH_MODEL, BENCH_TASKS, BENCH_PLAYERS, BENCH_SEEDS = '1', BENCH_REACT_CALLS = '300' } = process.env;
const SEEDS = Array.from({ length: Number(BENCH_SEEDS) }, (_, index) => index + 1);
const WITH_DOCS = 'ReAct';
const WITHOUT_DOCS = 'ReAct, no docs';
// ReAct needs a call for every step, so the default caps would end it early.
const REACT_BUDGET = { modelCalls: Number(BENCH_REACT_CALLS), tokens: 100_000_000 };

interface Entry {
  contestant: Contestant;
  standIn?: StandIn;
  budget?: Task<unknown>['budget'];
  usesModel?: false;
}

const random: Contestant = async (task) => ({
  ...(await playAtRandom(task)),
  ...{ modelCalls: 0, inputTokens: 0, outputTokens: 0, modelActions: 0 },
});

const WITHOUT_A_MODEL: Record<string, Entry> = {
  planner: { contestant: gametask, usesModel: false },
  random: { contestant: random, usesModel: false },
};

const SCRIPTED: Record<string, Entry> = {
  'gametask, knows the whole way': { contestant: gametask, standIn: knowing(Number.POSITIVE_INFINITY) },
  'gametask, knows 10 actions ahead': { contestant: gametask, standIn: knowing(10) },
  'gametask, knows 5 actions ahead': { contestant: gametask, standIn: knowing(5) },
  [WITH_DOCS]: { contestant: react({ docs: true }), standIn: knowing(1), budget: REACT_BUDGET },
  [WITHOUT_DOCS]: { contestant: react({ docs: false }), standIn: knowing(1), budget: REACT_BUDGET },
  'gametask, guesses': { contestant: gametask, standIn: guessing },
  'gametask, answers in prose': { contestant: gametask, standIn: babbling },
};

const REAL: Record<string, Entry> = {
  gametask: { contestant: gametask },
  [WITH_DOCS]: { contestant: react({ docs: true }), budget: REACT_BUDGET },
};

/** With BENCH_MODEL set, that model plays at OPENAI_BASE_URL in place of the scripted server. */
export default async function modelCost(): Promise<void> {
  const all = Object.entries({ ...(BENCH_MODEL ? REAL : SCRIPTED), ...WITHOUT_A_MODEL });
  const entries = all.filter(([name]) => BENCH_PLAYERS?.split(';').includes(name) ?? true);
  const who = BENCH_MODEL ?? 'a scripted server, at four characters a token';
  for (const game of games) {
    const tasks = game.tasks.filter(({ name }) => BENCH_TASKS?.split(',').includes(name) ?? true);
    if (tasks.length === 0) continue;
    const results = new Map(entries.map(([name]): [string, Result[]] => [name, []]));
    for (const task of tasks) {
      for (const [name, entry] of entries) {
        for (const seed of SEEDS) {
          const result = await contest(entry, game, task, seed);
          results.get(name)?.push(result);
          if (BENCH_MODEL) console.error(`${game.name} ${task.name}, ${name}: ${JSON.stringify(result)}`);
        }
      }
    }
    console.log(`${game.name}: ${tasks.length} tasks, seeds ${SEEDS.join(', ')}. The model is ${who}.\n`);
    printTable(
      [...results].map(([player, own]) => ({
        player,
        ...costs(own),
        ...shareOfTokens("of ReAct's", own, results.get(WITH_DOCS)),
        ...shareOfTokens("of ReAct's with no docs", own, results.get(WITHOUT_DOCS)),
      })),
    );
  }
}

async function contest(
  entry: Entry,
  game: ExampleGame<unknown>,
  task: ExampleTask<unknown>,
  seed: number,
): Promise<Result> {
  const { contestant, standIn, usesModel = true } = entry;
  const position = { game, task, seed } as Position;
  const server = standIn && (await startModelServer(({ name }) => standIn(position, name)));
  const model = usesModel ? (server?.model ?? { name: BENCH_MODEL, timeout: 300_000 }) : undefined;
  const { goal, done, setup } = task;
  const budget = { actions: ACTIONS, seconds: 3600, ...entry.budget };
  // Without save and load every return is made of steps, so the stand-in always knows where the game is.
  const played = { game: game.define({ saves: false }), goal, done, setup, seed, model, budget };
  try {
    return await contestant(played, { onStep: (step) => Object.assign(position, { step }) });
  } finally {
    await server?.close();
  }
}

function shareOfTokens(column: string, own: Result[], baseline: Result[] | undefined): Record<string, string> {
  return baseline ? { [column]: (total(own, 'inputTokens') / total(baseline, 'inputTokens')).toFixed(3) } : {};
}
