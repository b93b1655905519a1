import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { MilestoneResult } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import type { Attempt } from '../session/attempt.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { MILESTONES_SUFFIX, stemFor } from '../session/test-files.ts';
import { checkForStrays } from './strays.ts';

/** A task's committed milestones. */
export interface Accepted<State> {
  passes(last: Step<State>): boolean;
  /** Checks the attempt, and reports a goal that was reached without a milestone as a bug. */
  judge(attempt: Attempt<State>): MilestoneResult;
}

export function milestonesFileFor<State>(session: Session<State>, index: number): string | undefined {
  const { milestones, root } = session.settings;
  if (milestones) return resolve(root, milestones);
  const stem = stemFor(session, index);
  return stem && stem + MILESTONES_SUFFIX;
}

export async function acceptedMilestones<State>(
  session: Session<State>,
  goal: Goal<State>,
  index: number,
): Promise<Accepted<State> | undefined> {
  const path = milestonesFileFor(session, index);
  if (!path || process.env.GAMETASK_LEARN) return undefined;
  // A file that the settings name must exist, unless it is about to be learned.
  if (session.settings.milestones || existsSync(path)) return (await import('./judge.ts')).judgeBy(path, session, goal);
  checkForStrays(session, path, index);
  return undefined;
}
