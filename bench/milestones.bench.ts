import { join } from 'node:path';
import { checkMilestones, learnMilestones, play } from 'gametask';
import type { ExampleGame, ExampleTask } from '../examples/catalogue.ts';
import { games } from './games.ts';
import { bruteForceRows } from './milestones/brute-force.ts';
import { type Case, casesFor, recordingsFor } from './milestones/cases.ts';
import { inScratch } from './scratch.ts';
import { percent, printTable } from './table.ts';

const TRAINING_TRACES = 3;

type Learner = (game: ExampleGame<unknown>, task: ExampleTask<unknown>, file: string, root: string) => Promise<unknown>;

interface Outcome extends Case {
  task: string;
  passed: boolean;
  blamedOn?: string;
}

const LEARNERS: Record<string, Learner> = {
  /** What `gametask learn --traces 3` asks of each task in a spec. */
  async 'gathered by the planner'(game, { goal, done, setup }, milestones, root) {
    const request = { traces: TRAINING_TRACES, force: true, outcomes: join(root, 'outcomes') };
    process.env.GAMETASK_LEARN = JSON.stringify(request);
    await play({ game: game.define(), goal, done, setup, explore: 0, milestones }, { root });
    delete process.env.GAMETASK_LEARN;
  },
  'given as recordings': (game, task, file, root) =>
    learnMilestones(recordingsFor(game, task), file, { root, goal: task.goal, force: true }),
};

export default function milestones(): Promise<void> {
  return inScratch(async (root) => {
    const summary = [];
    for (const [source, learn] of Object.entries(LEARNERS)) {
      const outcomes = await judgeAll(learn, root);
      const kinds = [...new Set(outcomes.map(({ kind }) => kind))];
      printTable(
        kinds.map((kind) => ({ [`Traces ${source}`]: kind, ...score(outcomes.filter((one) => one.kind === kind)) })),
      );
      for (const { task, kind, name, blamedOn, ...one } of outcomes) {
        const said = one.passed ? 'passed' : `blamed on the ${blamedOn}`;
        if (blamedOn !== one.fault) console.log(`Wrong: ${task}, ${kind} (${name}) was ${said}.\n`);
      }
      summary.push({ 'Three traces': source, ...overall(outcomes) });
    }
    printTable(summary);
    printTable(await bruteForceRows());
  });
}

async function judgeAll(learn: Learner, root: string): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const game of games) {
    for (const task of game.tasks.filter(({ size }) => size === 'simple')) {
      const file = `${task.name}.json`;
      await learn(game, task, file, root);
      for (const one of casesFor(game, task)) {
        const { passed, blame } = await checkMilestones(one.steps, file, root);
        outcomes.push({ ...one, task: `${game.name} ${task.name}`, passed, blamedOn: blame?.on });
      }
    }
  }
  return outcomes;
}

const isRight = ({ passed, shouldPass }: Outcome): boolean => passed === shouldPass;

function score(outcomes: Outcome[]): Record<string, number | string> {
  const failing = outcomes.filter(({ shouldPass }) => !shouldPass);
  const blamedRightly = failing.filter(({ fault, blamedOn }) => fault === blamedOn);
  return {
    Tried: outcomes.length,
    'Right on pass or fail': outcomes.filter(isRight).length,
    'Right on whose fault': failing.length > 0 ? `${blamedRightly.length} of ${failing.length}` : '',
  };
}

function overall(outcomes: Outcome[]): Record<string, number | string> {
  const blamed = outcomes.filter(({ blamedOn }) => blamedOn === 'agent');
  const slips = outcomes.filter(({ fault }) => fault === 'agent');
  const right = blamed.filter(({ fault }) => fault === 'agent').length;
  return {
    'Tried on': outcomes.length,
    'Right on pass or fail': percent(outcomes.filter(isRight).length, outcomes.length),
    "Not the game's fault: precision": percent(right, blamed.length),
    Recall: percent(right, slips.length),
    F1: percent(2 * right, blamed.length + slips.length),
  };
}
