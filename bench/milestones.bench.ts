import { tmpdir } from 'node:os';
import { type ExampleGame, type ExampleTask, solve } from '../examples/catalogue.ts';
import { checkTrace } from '../packages/core/src/milestones/check.ts';
import type { Milestones } from '../packages/core/src/milestones/file.ts';
import { gatherTraces } from '../packages/core/src/milestones/gather.ts';
import { learnFromTraces } from '../packages/core/src/milestones/learn.ts';
import { Goal } from '../packages/core/src/task/goal.ts';
import { games } from './games.ts';
import { type Case, casesFor } from './milestone-cases.ts';
import { sessionFor } from './sessions.ts';
import { percent, printTable } from './table.ts';

const TRAINING_TRACES = 3;

interface Outcome extends Case {
  passed: boolean;
  blamedOn?: string;
}

export default async function milestones(): Promise<void> {
  const outcomes: Outcome[] = [];
  const byTask = [];
  for (const game of games) {
    for (const task of game.tasks.filter(({ size, name }) =>
      process.env.ONLY ? process.env.ONLY.includes(name) : size === 'simple',
    )) {
      const t0 = process.cpuUsage();
      const learned = await learn(game, task);
      if (process.env.DBG) console.log(task.name, 'cpu', process.cpuUsage(t0).user / 1e6);
      if (process.env.DBG) for (const m of learned.milestones) console.log(JSON.stringify(m));
      const judged = casesFor(game, task).map((one): Outcome => {
        const { passed, blame, missing } = checkTrace(learned, one.trace, '');
        if (process.env.DBG && (passed !== one.shouldPass || (!passed && blame?.on !== one.fault)))
          console.log(
            '  WRONG',
            one.kind,
            one.name,
            passed,
            missing,
            blame,
            one.trace.moments.map((m) => m.label + (m.rejected ? '!' : '')).join(', '),
          );
        return { ...one, passed, blamedOn: blame?.on };
      });
      outcomes.push(...judged);
      byTask.push({ Task: `${game.name} ${task.name}`, Milestones: learned.milestones.length, ...score(judged) });
    }
  }
  printTable(byTask);
  const kinds = [...new Set(outcomes.map(({ kind }) => kind))];
  printTable([
    ...kinds.map((kind) => ({ 'Kind of trace': kind, ...score(outcomes.filter((one) => one.kind === kind)) })),
    { 'Kind of trace': 'all', ...score(outcomes) },
  ]);
  const blamed = outcomes.filter(({ blamedOn }) => blamedOn === 'agent');
  const slips = outcomes.filter(({ fault }) => fault === 'agent');
  const right = blamed.filter(({ fault }) => fault === 'agent').length;
  printTable([
    {
      'Right on pass or fail': percent(
        outcomes.filter(({ passed, shouldPass }) => passed === shouldPass).length,
        outcomes.length,
      ),
      "Not the game's fault: precision": percent(right, blamed.length),
      Recall: percent(right, slips.length),
      F1: percent(2 * right, blamed.length + slips.length),
    },
  ]);
}

/** As `gametask learn --traces 3` does it, with the solver's way as the task's route. */
async function learn(game: ExampleGame<unknown>, task: ExampleTask<unknown>): Promise<Milestones> {
  const session = await sessionFor(game, task, tmpdir());
  const goal = new Goal(task, session.current);
  for (const action of solve(game, task)) await session.step(action, { by: 'script' });
  return learnFromTraces(await gatherTraces(session, goal, session.current, TRAINING_TRACES), task.goal);
}

function score(outcomes: Outcome[]): Record<string, number | string> {
  const failing = outcomes.filter(({ shouldPass }) => !shouldPass);
  return {
    Traces: outcomes.length,
    'Right on pass or fail': outcomes.filter(({ passed, shouldPass }) => passed === shouldPass).length,
    'Right on whose fault':
      failing.length > 0
        ? `${failing.filter(({ fault, blamedOn }) => fault === blamedOn).length} of ${failing.length}`
        : '',
  };
}
