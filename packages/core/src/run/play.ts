import * as z from 'zod';
import type { GameDefinition } from '../contract/definition.ts';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import type { SettingsInput } from '../contract/settings/schema.ts';
import { readDocs } from '../perception/docs.ts';
import { MissingTrigger } from '../players/prober/missing-trigger.ts';
import { playOn } from '../players/prober/play-on.ts';
import { probe } from '../players/prober/probe.ts';
import { Goal, type GoalInput, goalShape } from '../session/goal.ts';
import { attemptGoal, keepRoute } from './reach.ts';
import { RunBuilder } from './run-builder.ts';

export interface Task<State> extends GoalInput<NoInfer<State>>, SettingsInput<NoInfer<State>> {
  game: GameDefinition<State>;
}

/** Plays a task, probes around its route and proves what it finds. It resolves for every verdict. */
export async function play<State>(task: Task<State>, host: Host = {}): Promise<Run> {
  const trial = new RunBuilder('task', task?.goal, task?.game);
  let keep: Parameters<typeof trial.finish>[0];
  await trial.guard(async () => {
    const session = await trial.open(task, host, { game: z.unknown(), ...goalShape });
    const goal = new Goal(task, session.current);
    goal.checkNotReached();
    session.goal = goal;
    session.referee.docs = await readDocs(session);
    await trial.replaySavedRepros();
    const triggers = session.settings.explore !== 0 && session.canReset ? new MissingTrigger(session) : undefined;
    const attempt = await attemptGoal(session, goal, { forwardOnly: !session.canReset, index: 0 });
    trial.attempt = attempt;
    keep = (verdict) => keepRoute(session, attempt, verdict);
    if (attempt.completed) await playOn(session, attempt.last);
    await probe(session, goal, attempt, trial.probes);
    triggers?.conclude(attempt.completed ? [] : goal.hints.pathsRead(attempt.last));
  });
  return trial.finish(keep);
}
