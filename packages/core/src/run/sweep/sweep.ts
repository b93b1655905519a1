import type { Host } from '../../contract/host.ts';
import type { Run } from '../../contract/run.ts';
import type { SweepReport } from '../../contract/sweep.ts';
import { now } from '../../lib/clock.ts';
import { TaskError } from '../../lib/errors.ts';
import { redact } from '../../lib/secrets.ts';
import { counted, grouped } from '../../lib/text.ts';
import { pathFrom } from '../../lib/text-file.ts';
import { RunBuilder } from '../run-builder.ts';
import { checkIsDefinition, resolveSettings } from '../settings/resolve.ts';
import { casesOf, type SweepOptions, sweepShape } from './options.ts';
import { type Played, playCase, type Sweep } from './play-case.ts';
import { SweepPool } from './pool.ts';
import { addUp, askBound, concludeSweep, errorOf } from './tally.ts';

const MAX_PROVED = 5;

/** Plays a task over many seeds, or over one part of them. It resolves for every verdict. */
export async function runSweep<State>(
  title: string,
  options: SweepOptions<State>,
  { host: given, tell }: { host: Host; tell(describe: () => string): void },
  part?: SweepReport['part'],
): Promise<Run> {
  const began = now();
  // A play that a deadline cut short would count as lost, and a runner could not show the steps of them all.
  const host = { ...given, deadline: undefined, aroundStep: undefined };
  const sweep = { ...options, goal: options.goal ?? title };
  const report: SweepReport = { title: redact(title), plays: [], planned: 0, part };
  let run = new RunBuilder('sweep', redact(title), options.game).soFar();
  try {
    checkIsDefinition(options.game);
    const { seed, setup, root } = await resolveSettings(options.game, options, host, sweepShape);
    if (options.game.reset === 'impossible')
      throw new TaskError('settings', 'a sweep starts a new game for each seed, which this game cannot do (reset)');
    const cases = casesOf(options, { seed, setup });
    const own = cases.filter(({ index }) => !part || index % part.count === part.index - 1);
    const pool = new SweepPool(sweep, own, host);
    tell(() => `${grouped(pool.played.length)} of ${counted(own.length, 'play')}`);
    await pool.run();
    const played = pool.played.sort((a, b) => a.play.index - b.play.index);
    const proofs = await proveBugs(sweep, played, host);
    const buggy = played.filter(({ findings }) => findings.length > 0).length;
    const notes = buggy > 0 ? [`${grouped(buggy)} of ${counted(played.length, 'play')} met a bug.`] : [];
    run = addUp({ ...run, seed, notes: [...notes, ...pool.notes] }, [...proofs, ...played].map(withSeed));
    report.plays = played.flatMap(({ play, error }) => (error ? [] : play));
    report.planned = cases.length;
    report.measured = Object.keys(options.measures ?? {});
    report.file = host.test && pathFrom(root, host.test.file);
    if (host.signal?.aborted && report.plays.length < own.length)
      run.error = { kind: 'aborted', message: 'the sweep was stopped' };
  } catch (error) {
    run.error = errorOf(error);
  }
  return concludeSweep({ ...run, ms: Math.round(now() - began) }, report, async (plays) => askBound(options, plays));
}

/** Plays the first seed of each bug once more, this time to shrink it and write its repro. */
async function proveBugs<State>(sweep: Sweep<State>, played: Played[], host: Host): Promise<Played[]> {
  const tried = new Set<string>();
  const proofs: Played[] = [];
  for (const { play, findings } of played) {
    if (proofs.length >= MAX_PROVED || findings.every(({ id }) => tried.has(id))) continue;
    const { index, seed, setup } = play;
    const proof = await playCase(sweep, { index, seed, setup }, { ...host, knownToStart: true }, true);
    for (const { id } of [...findings, ...proof.findings]) tried.add(id);
    proofs.push(proof);
  }
  return proofs;
}

function withSeed({ play: { seed, setup }, findings, error, ...rest }: Played): Omit<Played, 'play'> {
  const where = `seed ${seed}${setup === undefined ? '' : `, setup ${JSON.stringify(setup)}`}`;
  return {
    ...rest,
    findings: findings.map((finding) => ({ ...finding, seed, setup })),
    error: error && { ...error, message: `${where}: ${error.message}` },
  };
}
