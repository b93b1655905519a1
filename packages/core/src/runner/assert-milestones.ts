import type { Awaitable } from '../contract/game.ts';
import type { MilestoneResult, Run } from '../contract/run.ts';
import { TaskError } from '../lib/errors.ts';
import { describeMilestones } from '../milestones/describe.ts';
import type { TraceSource } from '../milestones/source.ts';
import { checkMilestones } from '../run/milestones.ts';

interface Assertion {
  pass: boolean;
  message: string;
}

/** The whole of `toPassMilestones`. With no file, it answers at once from the milestones of the run's own task. */
export function assertMilestones(received: TraceSource, file?: string, root?: string): Awaitable<Assertion> {
  if (file) return checkMilestones(received, file, root).then(assertionOf);
  const result = (received as Run | undefined)?.milestones;
  if (result) return assertionOf(result);
  throw new TaskError(
    'settings',
    'toPassMilestones: this has no milestones; name their file, or write one with gametask learn',
  );
}

function assertionOf(result: MilestoneResult): Assertion {
  return { pass: result.passed, message: describeMilestones(result) };
}
