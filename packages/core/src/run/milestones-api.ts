import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { MilestoneResult } from '../contract/run.ts';
import { TaskError } from '../lib/errors.ts';
import { ModelClient } from '../llm/client.ts';
import { checkTrace } from '../milestones/check.ts';
import { type Milestones, requireMilestones, writeMilestones } from '../milestones/file.ts';
import { checkTraceCount, learnFromTraces } from '../milestones/learn.ts';
import { isFolder, type TraceSource, traceFrom } from '../milestones/source.ts';
import { resolveSettings } from './settings/resolve.ts';

export interface LearnOptions {
  /** Where paths start from. The default is the current folder. */
  root?: string;
  /** Overwrites a file that is already there, which a person may have edited. */
  force?: boolean;
  goal?: string;
}

export async function learnFromSources(
  sources: readonly TraceSource[],
  file: string,
  { root = process.cwd(), force, goal }: LearnOptions = {},
): Promise<Milestones> {
  checkTraceCount(sources.length);
  const path = resolve(root, file);
  if (!force && existsSync(path)) throw new TaskError('store', `${file} is already there; --force overwrites it`);
  const folders = sources.filter((source) => isFolder(source, root)).map((folder) => resolve(root, folder));
  let learned: Milestones;
  if (folders.length === sources.length)
    learned = await (await screens()).learnFromScreens(folders, path, await modelIn(root));
  else if (folders.length > 0)
    throw new TaskError('settings', 'the traces must be all files or all folders of screenshots');
  else {
    const traces = sources.map((source, index) => {
      const trace = traceFrom(source, root);
      const problem = trace.completed === false ? 'it did not reach the goal' : trace.trouble;
      if (!problem) return trace;
      throw new TaskError(
        'settings',
        `${typeof source === 'string' ? source : `trace ${index + 1}`} is not a passing trace: ${problem}`,
      );
    });
    learned = learnFromTraces(traces, goal);
  }
  await writeMilestones(path, learned);
  return learned;
}

export async function checkSource(source: TraceSource, file: string, root = process.cwd()): Promise<MilestoneResult> {
  const path = resolve(root, file);
  const accepted = requireMilestones(path, file);
  const ofScreens = accepted.milestones.some(({ screen }) => screen);
  if (isFolder(source, root)) {
    if (ofScreens)
      return (await screens()).checkScreens(accepted, resolve(root, source), path, file, await modelIn(root));
    throw new TaskError('settings', `${file} is about game states, and ${source} is a folder`);
  }
  if (ofScreens) throw new TaskError('settings', `${file} is about screenshots, so it needs a folder of them`);
  return checkTrace(accepted, traceFrom(source, root), file);
}

/** The project's model, if it names one, for screenshots that the measures disagree on. */
async function modelIn(root: string): Promise<ModelClient | undefined> {
  const { model, budget, outputDir } = await resolveSettings(undefined, {}, { root });
  return model.name ? new ModelClient(model, { outputDir, caps: () => budget }) : undefined;
}

async function screens(): Promise<typeof import('../milestones/screens/folders.ts')> {
  try {
    return await import('../milestones/screens/folders.ts');
  } catch (cause) {
    throw new TaskError('settings', 'screenshots need three optional packages: npm install sharp ssim.js pixelmatch', {
      cause,
    });
  }
}
