import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';

import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { counted, oneLine, readText, TaskError } from '@gametask/core/base';
import type { LearnOutcome, LearnRequest, Milestones } from '@gametask/core/engine';
import {
  checkMilestones,
  checkTraceCount,
  describeMilestones,
  learnMilestones,
  requireMilestones,
} from '@gametask/core/engine';
import { Command, Option } from 'commander';
import { startRunner } from '../start-runner.ts';

interface Options {
  out: string;
  check?: string;
  traces: string;
  title?: string;
  runner?: 'vitest' | 'playwright';
  force?: boolean;
}

const SPEC = /\.[cm]?[jt]sx?$/;
const TITLE_FILTERS = { vitest: '-t', playwright: '-g' };

export function learn(): Command {
  return new Command('learn')
    .description('learn the milestones that every passing play of a task goes through')
    .argument('<inputs...>', 'spec files to play; or 2 to 10 trace files, or folders of screenshots')
    .option('-t, --title <pattern>', 'for specs: only the tests whose titles match')
    .option('-n, --traces <count>', 'for specs: how many traces to learn from, 2 to 10', '10')
    .addOption(
      new Option('--runner <name>', 'for specs (default: the one that they import)').choices(
        Object.keys(TITLE_FILTERS),
      ),
    )
    .option('-o, --out <file>', 'for traces: the file to write', 'milestones.json')
    .option('--check <file>', 'check the traces against this file instead of learning')
    .option('--force', 'overwrite milestones that are already there')
    .action(async (inputs: string[], options: Options) => {
      if (options.check) await checkEach(inputs, options.check);
      else if (inputs.every((input) => SPEC.test(input))) await learnFromSpecs(inputs, options);
      else show(await learnMilestones(inputs, options.out, { force: options.force }), options.out);
    });
}

async function checkEach(inputs: string[], file: string): Promise<void> {
  for (const input of inputs) {
    const result = await checkMilestones(input, file);
    console.log(`${oneLine(input)}\n${describeMilestones(result)}\n`);
    if (!result.passed) process.exitCode = 1;
  }
}

/** Tasks live in specs, which only their runner can load; so it runs them, and each task learns for itself. */
async function learnFromSpecs(specs: string[], options: Options): Promise<void> {
  checkTraceCount(Number(options.traces));
  const absent = specs.find((spec) => !existsSync(spec));
  if (absent) throw new TaskError('settings', `${absent} does not exist`);
  const folder = mkdtempSync(join(tmpdir(), 'gametask-learn-'));
  const request: LearnRequest = {
    traces: Number(options.traces),
    force: options.force ?? false,
    outcomes: join(folder, 'outcomes'),
  };
  try {
    writeFileSync(request.outcomes, '');
    const passed = await runSpecs(specs, options, request);
    const outcomes = readText(request.outcomes)
      .split('\n')
      .filter(Boolean)
      .map((line): LearnOutcome => JSON.parse(line));
    if (outcomes.length === 0) throw new TaskError('settings', 'no task was played, so nothing was learned');
    for (const { title, file, problem } of outcomes) {
      if (problem) console.log(`Nothing learned for "${oneLine(title)}": ${oneLine(problem)}\n`);
      else show(requireMilestones(file, file), relative('.', file));
    }
    if (!passed || outcomes.some(({ problem }) => problem)) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function runSpecs(specs: string[], { runner, title }: Options, request: LearnRequest): Promise<boolean> {
  const usesPlaywright = specs.some((spec) => /gametask\/playwright|@playwright\/test/.test(readText(spec)));
  const chosen = runner ?? (usesPlaywright ? 'playwright' : 'vitest');
  const args = [...specs, ...(title ? [TITLE_FILTERS[chosen], title] : [])];
  return startRunner(chosen, args, { GAMETASK_LEARN: JSON.stringify(request) }, 'inherit').passed;
}

function show({ milestones, traces = 0 }: Milestones, file: string): void {
  console.log(`Learned ${counted(milestones.length, 'milestone')} from ${counted(traces, 'trace')}:\n`);
  let stage = 0;
  for (const { name, anyOrder } of milestones)
    console.log(`  ${(anyOrder ? '' : String(++stage)).padEnd(4)}${oneLine(name)}`);
  console.log(`\nRead ${oneLine(file, 400)}, delete what is not essential, and commit it.\n`);
}
