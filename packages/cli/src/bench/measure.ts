import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { TaskError } from '@gametask/core/base';
import { ModelClient, resolveSettings, writeReport } from '@gametask/core/engine';
import { ownSubjects } from '@gametask/world/studio/bench/own';
import { MODES, type Mode } from '@gametask/world/studio/bench/result';
import { runBench } from '@gametask/world/studio/bench/run';
import { type Subject, subjectOf } from '@gametask/world/studio/bench/subject';
import { scoreWritten } from '@gametask/world/studio/bench/written';
import { readGames, writeGames } from '@gametask/world/studio/files';
import { generateGames } from '@gametask/world/studio/studio';
import { loadDefinition } from '../definitions.ts';
import { svgCurves } from './curves.ts';
import { benchText, writtenText } from './text.ts';

export interface BenchFlags {
  seed?: number;
  games?: number;
  genre?: string;
  set?: string;
  bugs?: string;
  game?: string;
  steps: number;
  mode?: Mode;
  critic?: boolean;
  reports?: string;
  out?: string;
  force?: boolean;
  json?: boolean;
}

const MAX_STEPS = 100_000;

export async function measure(file: string | undefined, flags: BenchFlags): Promise<void> {
  const { steps, mode, json, critic = false } = flags;
  if (steps < 1 || steps > MAX_STEPS) throw new TaskError('settings', `--steps must be from 1 to ${MAX_STEPS}`);
  if ((file ?? flags.game) && !flags.bugs)
    throw new TaskError('settings', 'your own game needs its list of bugs: --bugs');
  const taken = ['recall.svg', 'result.json'].map((name) => join(flags.out ?? '', name)).find(existsSync);
  if (flags.out && taken && !flags.force && !flags.reports)
    throw new TaskError('store', `${taken} is already there; --force overwrites it`);
  const own = flags.bugs === undefined ? undefined : await loadDefinition(file, flags.game);
  const settings = await resolveSettings(own, {}, {});
  if (critic && !settings.model.name)
    throw new TaskError('settings', '--critic needs a model: set model.name or GAMETASK_MODEL');
  const scratch = mkdtempSync(join(tmpdir(), 'gametask-bench-'));
  try {
    const subjects = own ? await ownSubjects(own, flags.bugs as string) : await studioSubjects(flags, scratch);
    if (flags.reports) {
      const judge = settings.model.name ? new ModelClient(settings.model, { outputDir: scratch }) : undefined;
      const result = await scoreWritten(flags.reports, subjects, judge);
      console.log(json ? JSON.stringify(result) : writtenText(result));
      return;
    }
    const modes = mode ? [mode] : MODES;
    const result = await runBench({ subjects, steps, modes, settings, scratch, critic, foreign: !own, onHunt });
    console.log(json ? JSON.stringify(result) : benchText(result));
    const out = flags.out ?? relative('.', join(settings.outputDir, 'bench'));
    const files = { 'recall.svg': svgCurves(result), 'result.json': `${JSON.stringify(result, null, 1)}\n` };
    for (const [name, content] of Object.entries(files)) {
      const problem = writeReport(join(out, name), content);
      if (problem) throw new TaskError('store', problem);
    }
    if (!json) console.log(`\nCurves   ${join(out, 'recall.svg')}\nDetails  ${join(out, 'result.json')}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** A seed's games are made with no model, so that every model is measured on the same ones. */
async function studioSubjects({ set, seed, games, genre }: BenchFlags, scratch: string): Promise<Subject[]> {
  const dir = set ?? join(scratch, 'games');
  if (!set) writeGames(dir, await generateGames({ seed, games, genre }));
  return readGames(dir).map(subjectOf);
}

function onHunt(done: number, total: number): void {
  if (process.stderr.isTTY) process.stderr.write(done < total ? `\rHunted ${done} of ${total}` : '\r\x1b[K');
}
