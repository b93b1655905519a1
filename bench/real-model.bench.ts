import type { Task } from 'gametask';
import { games } from './games.ts';
import {
  type Contestant,
  costs,
  gametask,
  isChosen,
  planner,
  type Result,
  random,
  shareOfTokens,
} from './model/contest.ts';
import { react } from './model/react.ts';
import { ACTIONS } from './players.ts';
import { printTable } from './table.ts';

const { BENCH_MODEL, BENCH_CALLS = '50', BENCH_REACT_CALLS = '300', BENCH_OUTPUT_TOKENS = '4096' } = process.env;

const TASKS: [name: string, task: Task<unknown>][] = games.flatMap((game) =>
  game.tasks.map(({ name, goal, done, setup }): [string, Task<unknown>] => [
    name,
    { game: game.define(), goal, done, setup },
  ]),
);

const PLAYERS: Record<string, [Contestant, Task<unknown>['budget']?]> = {
  gametask: [gametask, { modelCalls: Number(BENCH_CALLS) }],
  ReAct: [react({ docs: true }), { modelCalls: Number(BENCH_REACT_CALLS), tokens: 100_000_000 }],
  planner: [planner],
  random: [random],
};

/** The model that BENCH_MODEL names, at OPENAI_BASE_URL, as gametask's lead and as a ReAct agent. */
export default async function realModel(): Promise<void> {
  if (!BENCH_MODEL) {
    console.log('Not run: it needs BENCH_MODEL and OPENAI_BASE_URL. See docs/results/real-model.md.');
    return;
  }
  // On a CPU a first prompt can outlast the longest timeout. The server then goes on from where it had got to.
  const model = { name: BENCH_MODEL, timeout: 300_000, retries: 10, outputTokens: Number(BENCH_OUTPUT_TOKENS) };
  const results = new Map<string, Result[]>();
  const rows: Record<string, string>[] = [];
  for (const [name, task] of chosenTasks()) {
    const row: Record<string, string> = { task: name };
    for (const [player, [contestant, caps]] of Object.entries(PLAYERS)) {
      if (!isChosen('BENCH_PLAYERS', player)) continue;
      const result = await contestant({ ...task, model, budget: { actions: ACTIONS, seconds: 36_000, ...caps } }, {});
      results.set(player, [...(results.get(player) ?? []), result]);
      row[player] = describe(result);
      console.error(`${name}, ${player}: ${JSON.stringify(result)}`);
    }
    rows.push(row);
  }
  console.log(
    `${BENCH_MODEL}, seed 1. A task may take ${ACTIONS} actions, and ${BENCH_CALLS} calls (ReAct: ${BENCH_REACT_CALLS}).\n`,
  );
  printTable(rows);
  printTable(
    [...results].map(([player, own]) => ({
      player,
      ...costs(own),
      "share of ReAct's": shareOfTokens(own, results.get('ReAct')),
    })),
  );
}

/** In the order given, so that a run which is cut short has done the first ones. */
function chosenTasks(): typeof TASKS {
  const chosen = process.env.BENCH_TASKS?.split(';').map((name) => {
    const found = TASKS.find(([own]) => own === name);
    if (!found) throw new Error(`No task named "${name}". There are: ${TASKS.map(([own]) => own).join(', ')}`);
    return found;
  });
  return chosen ?? TASKS;
}

function describe({ completed, actions, modelActions, calls }: Result): string {
  const outcome = `${completed ? 'won in' : 'not won in'} ${actions}`;
  return calls > 0 ? `${outcome} (${modelActions} by the model, ${calls} calls)` : outcome;
}
