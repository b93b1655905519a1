import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Host, play, type Run, type Task } from 'gametask';
import { completionOf, type Outcome } from '../players.ts';

export type Result = Outcome & Run['usage'] & { modelActions: number };

export type Contestant = (task: Task<unknown>, host: Host) => Promise<Result>;

export const gametask: Contestant = async (task, host) => {
  const outputDir = await mkdtemp(join(tmpdir(), 'gametask-bench-'));
  const { error, usage, completed, route, actionsBy } = await play({ ...task, explore: 0, outputDir }, host);
  await rm(outputDir, { recursive: true });
  if (error) throw new Error(`${task.game.name}, "${task.goal}": ${error.message}`);
  return { ...usage, completed, routeLength: route.length, modelActions: actionsBy.model ?? 0 };
};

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
    'calls a task': aTask('modelCalls').toFixed(1),
    'calls a route step': steps > 0 ? (total(results, 'modelCalls') / steps).toFixed(3) : '-',
    'input tokens a task': Math.round(aTask('inputTokens')),
  };
}
