import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Host, play, type Task } from 'gametask';
import { completionOf, type Outcome, playAtRandom } from '../players.ts';

export interface Result extends Outcome {
  routeLength: number;
  /** Those that were answered. */
  calls: number;
  inputTokens: number;
  modelActions: number;
}

export type Contestant = (task: Task<unknown>, host: Host) => Promise<Result>;

export const gametask: Contestant = async (task, host) => {
  const outputDir = await mkdtemp(join(tmpdir(), 'gametask-bench-'));
  const run = await play({ ...task, explore: 0, routes: { shortenActions: 0 }, outputDir }, host);
  await rm(outputDir, { recursive: true });
  if (run.error) throw new Error(`${task.game.name}, "${task.goal}": ${run.error.message}`);
  const { model = 0, planner = 0, return: returns = 0 } = run.actionsBy;
  return {
    completed: run.completed,
    actions: model + planner + returns,
    routeLength: run.route.length,
    calls: run.usage.modelCalls - (run.modelUse?.retries ?? 0),
    inputTokens: run.usage.inputTokens,
    modelActions: model,
  };
};

export const planner: Contestant = (task, host) => gametask({ ...task, model: undefined }, host);

export const random: Contestant = async (task) => ({
  ...(await playAtRandom(task)),
  ...{ routeLength: 0, calls: 0, inputTokens: 0, modelActions: 0 },
});

export function total(results: Result[], key: Exclude<keyof Result, 'completed'>): number {
  return results.reduce((sum, result) => sum + result[key], 0);
}

/** Calls of runs that did not finish count too, against the steps of those that did. */
export function costs(results: Result[]): Record<string, string | number> {
  const steps = total(results, 'routeLength');
  const aTask = (key: Parameters<typeof total>[1]): number => total(results, key) / results.length;
  return {
    completed: completionOf(results),
    'actions a task': Math.round(aTask('actions')),
    "the model's": Math.round(aTask('modelActions')),
    'calls a task': aTask('calls').toFixed(1),
    'calls a route step': steps > 0 ? (total(results, 'calls') / steps).toFixed(3) : '-',
    'input tokens a task': Math.round(aTask('inputTokens')),
  };
}

export function shareOfTokens(own: Result[], baseline: Result[] = []): string {
  return baseline.length > 0 ? (total(own, 'inputTokens') / total(baseline, 'inputTokens')).toFixed(3) : '';
}

/** Whether a list in the environment, such as `BENCH_GAMES=realm;station`, names it. No list names everything. */
export function isChosen(variable: string, name: string): boolean {
  return process.env[variable]?.split(';').includes(name) ?? true;
}
