import { TaskError } from '../game/errors.ts';
import type { Run } from '../task/run.ts';
import { describeMilestones } from './describe.ts';
import type { TraceSource } from './source.ts';

/** The whole of `toPassMilestones`. With no file, it goes by the milestones that the run's own task has. */
export async function assertMilestones(
  received: TraceSource,
  file?: string,
  root?: string,
): Promise<{ pass: boolean; message: string }> {
  const result = file
    ? await (await import('./api.ts')).checkMilestones(received, file, root)
    : (received as Run)?.milestones;
  if (!result) {
    throw new TaskError(
      'settings',
      'toPassMilestones: this has no milestones; name their file, or write one with gametask learn',
    );
  }
  return { pass: result.passed, message: describeMilestones(result) };
}
