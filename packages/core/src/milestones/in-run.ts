import { appendFileSync, existsSync } from 'node:fs';
import { messageOf } from '../lib/errors.ts';
import type { Attempt, ReachOptions } from '../session/attempt.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { milestonesFileFor } from './accepted.ts';
import { writeMilestones } from './file.ts';
import { gatherTraces } from './gather.ts';
import { learnFromTraces, TRACES } from './learn.ts';

/** What `gametask learn` asks of the test run that it starts, as JSON in GAMETASK_LEARN. */
export interface LearnRequest {
  traces: number;
  force: boolean;
  /** Each task adds a line to this file. */
  outcomes: string;
}

export interface LearnOutcome {
  title: string;
  file: string;
  problem?: string;
}

export async function learnInRun<State>(
  session: Session<State>,
  goal: Goal<State>,
  attempt: Attempt<State>,
  { forwardOnly, index }: ReachOptions,
): Promise<void> {
  const request: LearnRequest = JSON.parse(process.env.GAMETASK_LEARN as string);
  const file = milestonesFileFor(session, index);
  if (!file) return;
  const learn = async (path: string): Promise<string | undefined> => {
    if (existsSync(path) && !request.force) return 'it has milestones already; --force learns them again';
    if (forwardOnly) return 'its game cannot be played again from the start; learn from trace files instead';
    if (!attempt.completed) return 'the goal was not reached';
    if (session.referee.standing().some(({ violation }) => violation.status === 'confirmed'))
      return 'the game has a bug here';
    const traces = await gatherTraces(session, goal, attempt.last, request.traces);
    if (traces.length < TRACES.fewest) return 'the goal was reached only once';
    return writeMilestones(path, learnFromTraces(traces, goal.text)).then(() => undefined, messageOf);
  };
  const outcome: LearnOutcome = {
    title: session.host.test?.titles.join(' > ') ?? goal.text,
    file,
    problem: await learn(file),
  };
  appendFileSync(request.outcomes, `${JSON.stringify(outcome)}\n`);
}
