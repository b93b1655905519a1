// The players that the completion benchmarks compare, each given the same number of actions.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Action, createAgent, play, type Run, type Task } from 'gametask';
import * as z from 'zod';
import { seededRandom } from '../packages/core/src/lib/random.ts';
import { createSession } from '../packages/core/src/run/create-session.ts';
import { resolveSettings } from '../packages/core/src/run/settings/resolve.ts';
import type { Session } from '../packages/core/src/session/session.ts';
import { median, percent, printTable } from './table.ts';

export const ACTIONS = 2000;
export const SEEDS: number = z.coerce
  .number('SEEDS must be a number')
  .int()
  .positive()
  .parse(process.env.SEEDS ?? 5);

// The clock is no limit here, so that a busy machine gives the same figures.
const UNTIL_THE_GOAL = { explore: 0, routes: { shortenActions: 0 }, budget: { actions: ACTIONS, seconds: 3600 } };

export interface Outcome {
  completed: boolean;
  /** All that were spent on the goal, returns included. */
  actions: number;
}

/** Runs with an empty store, so that no run learns from an earlier one. An `error` verdict stops the benchmark. */
async function afresh<State>(task: Task<State>, run: (task: Task<State>) => Promise<Run>): Promise<Run> {
  const outputDir = await mkdtemp(join(tmpdir(), 'gametask-bench-'));
  try {
    const result = await run({ ...UNTIL_THE_GOAL, outputDir, ...task });
    if (result.error) throw new Error(`${task.game.name}, "${task.goal}": ${result.error.message}`);
    if (result.usage.modelCalls > 0) throw new Error('This benchmark measures the planner: unset GAMETASK_MODEL');
    return result;
  } finally {
    await rm(outputDir, { recursive: true });
  }
}

function outcomeOf({ completed, usage, actionsBy }: Run): Outcome {
  return { completed, actions: usage.actions - (actionsBy.proof ?? 0) };
}

export async function playWithPlanner<State>(task: Task<State>): Promise<Outcome> {
  return outcomeOf(await afresh(task, play));
}

/** As in a scripted test: one life, with no reset and no load. */
export async function playForwardOnly<State>(task: Task<State>): Promise<Outcome> {
  const run = await afresh(task, async ({ game, goal, done, ...settings }) => {
    const agent = createAgent();
    try {
      const player = await agent.start(game, settings);
      return await player.play(goal, { done });
    } finally {
      await agent.end();
    }
  });
  return outcomeOf(run);
}

/** The guarded step alone, with no player. */
export async function openSession<State>(task: Task<State>): Promise<Session<State>> {
  // The built package and its source declare the same types twice.
  const game = task.game as unknown as Session<State>['game'];
  const { setup, seed } = task;
  return createSession(game, await resolveSettings(game, { setup, seed }, {}), {});
}

/** Picks evenly among the actions on offer, and starts again when the game is over. */
export async function playAtRandom<State>(task: Task<State>): Promise<Outcome> {
  const session = await openSession(task);
  const random = seededRandom(session.settings.seed);
  try {
    await session.reset();
    for (let actions = 1; actions <= ACTIONS; actions++) {
      if (session.current.over) await session.reset();
      const offered = session.offered();
      const step = await session.step(offered[Math.floor(random() * offered.length)] as Action, { by: 'script' });
      if (task.done(step.state, step)) return { completed: true, actions };
    }
    return { completed: false, actions: ACTIONS };
  } finally {
    await session.close();
  }
}

export function completionOf(outcomes: Outcome[]): string {
  const wins = outcomes.filter(({ completed }) => completed).length;
  return `${wins}/${outcomes.length} (${percent(wins, outcomes.length)})`;
}

export function summarise(outcomes: Outcome[]): Record<string, string | number> {
  const wins = outcomes.filter(({ completed }) => completed);
  const middle = (values: number[]): string | number => (wins.length > 0 ? median(values) : '-');
  return {
    completed: completionOf(outcomes),
    'median actions to win': middle(wins.map(({ actions }) => actions)),
  };
}

export async function overSeeds<State>(
  task: Task<State>,
  player: (task: Task<State>) => Promise<Outcome>,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (let seed = 1; seed <= SEEDS; seed++) outcomes.push(await player({ ...task, seed }));
  return outcomes;
}

/** Prints a row a game, and their total, for the planner beside the random player. */
export async function compareOn(tasks: Task<unknown>[]): Promise<void> {
  const results: { game: string; planner: Outcome[]; random: Outcome[] }[] = [];
  for (const task of tasks) {
    const planner = await overSeeds(task, playWithPlanner);
    results.push({ game: task.game.name, planner, random: await overSeeds(task, playAtRandom) });
  }
  const all = { game: 'all', planner: results.flatMap((r) => r.planner), random: results.flatMap((r) => r.random) };
  console.log(`The planner on seeds 1 to ${SEEDS}, with ${ACTIONS} actions a task.\n`);
  printTable(
    [...results, all].map(({ game, planner, random }) => ({
      game,
      ...summarise(planner),
      'random player': completionOf(random),
    })),
  );
}
