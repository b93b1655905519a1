// Each game is measured in a process of its own, so that nothing that a sealed game prints or throws is ever shown.
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { Options } from './options.ts';

export interface Job {
  /** The URL of a module that exports `measure(game, options)`. */
  module: string;
  game: string;
  options: Options;
}

export interface JobResult<Row> {
  rows: Row[];
  cpuSeconds: number;
}

const ENTRY = fileURLToPath(new URL('job.ts', import.meta.url));

/** The rows of all games, in the games' order however many are measured at once. */
export async function measureGames<Row>(module: string, options: Options): Promise<JobResult<Row>> {
  const results: JobResult<Row>[] = [];
  const queue = options.games.entries();
  const work = async (): Promise<void> => {
    for (const [index, game] of queue) results[index] = await runJob({ module, game, options });
  };
  await Promise.all(Array.from({ length: options.jobs }, work));
  return {
    rows: results.flatMap(({ rows }) => rows),
    cpuSeconds: Math.round(results.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0)),
  };
}

async function runJob<Row>(job: Job): Promise<JobResult<Row>> {
  const isOpen = job.options.half === 'open';
  const output = isOpen ? 'inherit' : 'ignore';
  const { failed, ipcOutput } = await execa('jiti', [ENTRY], {
    preferLocal: true,
    reject: false,
    ipcInput: job,
    serialization: 'advanced',
    stdio: ['ignore', output, output],
    env: { GAMETASK_MODEL: '' },
  });
  if (failed) throw new Error(isOpen ? `Measuring ${job.game} failed` : 'Measuring a game failed: try HALF=open');
  return ipcOutput[0] as JobResult<Row>;
}
