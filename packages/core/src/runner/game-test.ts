import type { GameDefinition } from '../contract/definition.ts';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import { defaultsForModel } from '../contract/settings/model.ts';
import { settingsShape } from '../contract/settings/schema.ts';
import type { SweepReport } from '../contract/sweep.ts';
import { MAX_PROCESSES } from '../contract/sweep.ts';
import { now } from '../lib/clock.ts';
import { TaskError } from '../lib/errors.ts';
import { suiteFolder } from '../lib/suite-folder.ts';
import { describeRun } from '../report/message.ts';
import { type BaselineOptions, baseline } from '../run/baseline.ts';
import { type Hunt, hunt } from '../run/hunt.ts';
import { play, type Task } from '../run/play.ts';
import type { SweepOptions } from '../run/sweep/options.ts';
import { startClock } from './clock.ts';
import { setupsOf } from './declarer.ts';
import { withDiagnosis } from './diagnoses.ts';
import { failure, type Site } from './failure.ts';
import { type Layers, numberIn, stopsWithin, timeoutFor } from './limits.ts';
import { showProgress } from './progress.ts';
import { projectOf } from './project.ts';
import { takeTurn } from './turn.ts';
import { noteForVerify } from './verify.ts';

/** What `gameTask` takes. The goal is the test's title unless it is given. */
export interface TaskOptions<State> extends Omit<Task<State>, 'goal'> {
  goal?: string;
  /** For the whole test, in ms, in place of what is derived from the budget. */
  timeout?: number;
}

export interface HuntOptions<State> extends Omit<Hunt<State>, 'title'>, Pick<TaskOptions<State>, 'timeout'> {}

export interface GameBaselineOptions<State>
  extends Omit<BaselineOptions<State>, 'title' | 'shard'>,
    Pick<TaskOptions<State>, 'timeout'> {
  /** Declares this many tests, each with a share of the plays, for the runner's shards. */
  parts?: number;
}

export interface GameSweepOptions<State, Measure extends string = string>
  extends SweepOptions<State, Measure>,
    Pick<TaskOptions<State>, 'timeout'> {}

export interface GameTest<State> {
  kind: 'task' | 'hunt' | 'baseline' | 'sweep';
  title: string;
  options: TaskOptions<State> | HuntOptions<State> | GameBaselineOptions<State> | GameSweepOptions<State>;
  part?: SweepReport['part'];
  /** Where it was declared. */
  site: Site;
}

export interface Outcome {
  runs: Run[];
  /** To throw, once the runs are attached to the test. */
  failure?: Error;
}

const defaults = {
  seconds: settingsShape.budget.parse({}).seconds,
  start: settingsShape.startTimeout.parse(undefined),
  action: settingsShape.actionTimeout.parse(undefined),
};

/**
 * The body of a `gameTask` or another declarer. It keeps its own time, from settings that are not known when the test is
 * declared, so the runner's timeout should be off unless `options.timeout` is set.
 */
export async function runGameTest<State>(
  { kind, title, options, site, part }: GameTest<State>,
  given: Host,
  sharded = false,
): Promise<Outcome> {
  // Nothing else would ask the bound. A shard's reporter may be only the blob.
  if (kind === 'sweep' && part && !sharded && !suiteFolder())
    throw new Error(
      "A sweep in parts needs gametask to join them: add gametask() to Vitest's plugins, or 'gametask/playwright' to Playwright's reporters, also where --reporter replaces those.",
    );
  const began = now();
  const { timeout, ...task } = options ?? {};
  const project = await projectOf(given);
  const layers = [task, task.game, project.config] as Layers;
  const endTurn = await takeTurn(task.game as GameDefinition<State> | undefined, project, given.signal);
  // Each play of a sweep has a budget of its own.
  const whole = timeout ?? (kind === 'sweep' ? 0 : timeoutFor([...layers, defaultsForModel(layers)], defaults));
  // The runner counts the wait for a turn, but a timeout of our own need not.
  const stops = stopsWithin(timeout ? whole - (now() - began) : whole);
  const verifying = process.env.GAMETASK_VERIFY;
  // A patch is verified against what is committed, which must not change under it.
  const update = verifying ? 'none' : given.update;
  const clock = startClock(
    { ...given, update, noMatchers: true, deadline: whole > 0 ? now() + stops.deadline : undefined },
    whole,
    stops.abort,
  );
  const progress = showProgress(
    title,
    clock.host,
    numberIn(layers, ({ report }) => report?.progressSeconds),
  );
  try {
    const played =
      kind === 'task'
        ? await play({ ...task, goal: (task as Partial<Task<State>>).goal ?? title } as Task<State>, progress.host)
        : kind === 'hunt'
          ? await hunt({ title, ...task } as Hunt<State>, progress.host)
          : kind === 'sweep'
            ? await (await import('../run/sweep/sweep.ts')).runSweep(title, task as SweepOptions<State>, progress, part)
            : await baselinePart(title, task as GameBaselineOptions<State>, progress.host, part);
    const run = withDiagnosis(clock.explain(played), project, given);
    const fails = verifying
      ? noteForVerify(verifying, run, given, describeRun(run, project))
      : run.verdict !== 'passed';
    return { runs: [run], failure: fails ? failure(describeRun(run, project), run, site) : undefined };
  } finally {
    progress.stop();
    clock.stop();
    endTurn();
  }
}

/** All parts share the file that the whole baseline would have. */
function baselinePart<State>(
  title: string,
  { parts, ...options }: GameBaselineOptions<State>,
  host: Host,
  shard: GameTest<State>['part'],
): Promise<Run> {
  if (parts !== undefined && parts !== 1 && !shard)
    throw new TaskError('settings', `parts must be a whole number from 1 to ${MAX_PROCESSES}`);
  const test = host.test && { ...host.test, titles: shard ? host.test.titles.with(-1, title) : host.test.titles };
  return baseline({ title, ...options, shard }, { ...host, test, setups: setupsOf(options.game) });
}
