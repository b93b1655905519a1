import type { Host } from '../../contract/host.ts';
import { confirmedIn, type Run } from '../../contract/run.ts';
import type { Step } from '../../contract/step.ts';
import type { SweepPlay } from '../../contract/sweep.ts';
import { TaskError } from '../../lib/errors.ts';
import { plain } from '../../lib/secrets.ts';
import { callUser } from '../../lib/user-code.ts';
import { readDocs } from '../../perception/docs.ts';
import { reachGoal } from '../../players/reach.ts';
import { Goal } from '../../session/goal.ts';
import { RunBuilder } from '../run-builder.ts';
import type { SweepCase, SweepOptions } from './options.ts';

/** What a sweep keeps of one play's Run. */
export interface Played
  extends Pick<Run, 'usage' | 'actionsBy' | 'findings' | 'error' | 'notes' | 'model' | 'modelUse' | 'rules'> {
  play: SweepPlay;
}

export type Sweep<State> = SweepOptions<State> & { goal: string };

/** A model that is named for the whole project would otherwise be paid for a thousand times. */
export const usesModel = <State>({ model }: SweepOptions<State>): boolean => model !== undefined;

/** Plays one seed, with nothing from any other, so that no figure depends on which process played what. */
export async function playCase<State>(sweep: Sweep<State>, one: SweepCase, host: Host, prove = false): Promise<Played> {
  const { seeds, setups, measures, expect, rewind, workers, parts, game, goal: text, done, progress, ...rest } = sweep;
  const settings = {
    ...rest,
    seed: one.seed,
    setup: one.setup,
    agent: { ...rest.agent, storedMemory: false },
    report: { ...rest.report, ...(!prove && { screenshots: 'off' as const }) },
  };
  const trial = new RunBuilder('task', text, game);
  const play: SweepPlay = { ...one, won: false, stop: 'fault', measures: {} };
  await trial.guard(async () => {
    const session = await trial.open(settings, host);
    const goal = new Goal({ goal: text, done, progress }, session.current);
    session.goal = goal;
    session.referee.docs = await readDocs(session);
    trial.attempt = goal.reached(session.current)
      ? { completed: true, last: session.current }
      : await reachGoal(session, goal, { forwardOnly: rewind === false, useModel: usesModel(sweep) });
    const { completed, last, stop } = trial.attempt;
    Object.assign(play, { won: completed, stop: stop?.reason, measures: readMeasures(measures, last, completed) });
  });
  const run = await (prove ? trial.finish() : trial.finishUnproved());
  const { usage, actionsBy, error, notes, model, modelUse, rules } = run;
  return { play: plain(play), findings: confirmedIn(run), usage, actionsBy, error, notes, model, modelUse, rules };
}

function readMeasures<State>(
  measures: Sweep<State>['measures'],
  last: Step<State>,
  won: boolean,
): Record<string, number> {
  const values: Record<string, number> = won ? { steps: last.number } : {};
  for (const [name, read] of Object.entries(measures ?? {})) {
    const value = callUser(`measures.${name}`, read, last.state, last);
    if (value === undefined) continue;
    if (!Number.isFinite(value))
      throw new TaskError('predicate', `measures.${name} returned ${String(value)}; it must return a number`);
    values[name] = value;
  }
  return values;
}
