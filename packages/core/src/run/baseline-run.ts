import { resolve } from 'node:path';
import * as z from 'zod';
import type { Baseline } from '../baselines/baseline.ts';
import { differencesIn } from '../baselines/causes.ts';
import { Comparer } from '../baselines/compare.ts';
import { type BaselineFile, baselineText, loadBaseline } from '../baselines/file.ts';
import { Performer } from '../baselines/perform.ts';
import { type MoveList, recordBaseline, routesDigest } from '../baselines/record.ts';
import type { Host } from '../contract/host.ts';
import { isAction } from '../contract/observation.ts';
import type { BaselineReport, Difference, Run } from '../contract/run.ts';
import { settingsShape } from '../contract/settings/schema.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { section } from '../lib/schema.ts';
import { plain } from '../lib/secrets.ts';
import { writeStored } from '../lib/stored-file.ts';
import { pathFrom } from '../lib/text-file.ts';
import { committedRoutes } from '../routes/committed.ts';
import type { Session } from '../session/session.ts';
import { BASELINES_FOLDER, stemFor } from '../session/test-files.ts';
import type { BaselineOptions } from './baseline.ts';
import { Effort } from './effort.ts';
import { slim } from './recording/slim.ts';
import { RunGroup } from './run-group.ts';

const action = z.custom(isAction, 'expected an action, with a string "kind"');

const baselineShape = {
  game: z.unknown(),
  title: z.string().min(1),
  file: z.string().min(1).optional(),
  from: z.array(section({ setup: settingsShape.setup, seed: z.int().optional(), route: z.array(action) })).optional(),
  update: z.boolean().optional(),
  wording: z.boolean().optional(),
  pictures: z.boolean().optional(),
};

export async function runBaseline<State>(options: BaselineOptions<State>, host: Host): Promise<Run> {
  const group = new RunGroup('baseline', options?.title, options, host, baselineShape);
  let result: Result | undefined;
  await group.guard(async () => {
    result = await compareOrRecord(group, await group.open(), options, host);
  });
  const run = await group.finish();
  if (!result) return run;
  const { file, fresh, differences } = result;
  const report = { ...result.report };
  // A build with a bug in it is no standard for later ones.
  if (fresh && run.verdict === 'passed') {
    try {
      writeStored(file.path, baselineText(fresh, file, { game: run.game, title: run.goal }));
      report.status = report.status === 'missing' ? 'recorded' : 'updated';
      Object.assign(report, playCounts(fresh));
    } catch (error) {
      const message = `${file.shownAs} cannot be written: ${messageOf(error)}`;
      return { ...run, verdict: 'error', error: { kind: 'store', message } };
    }
  }
  const shown = differences.map(({ pictures, ...difference }) => ({
    ...plain({ ...difference, steps: slim(difference.steps) }),
    ...(pictures && { pictures }),
  }));
  const isStale = run.verdict === 'passed' && ['missing', 'differs'].includes(report.status);
  return {
    ...run,
    verdict: isStale ? 'stale' : run.verdict,
    differences: report.status === 'updated' ? [] : shown,
    baseline: { ...report, ...(report.status === 'updated' && { accepted: shown.map(({ title }) => title) }) },
  };
}

interface Result {
  file: BaselineFile;
  report: BaselineReport;
  differences: Difference[];
  /** To be written, unless a bug is confirmed. */
  fresh?: Baseline;
}

async function compareOrRecord<State>(
  group: RunGroup<State>,
  session: Session<State>,
  { file: named, from = [], update, wording = true, pictures = true }: BaselineOptions<State>,
  host: Host,
): Promise<Result> {
  if (!session.canReset)
    throw new TaskError('settings', "a baseline replays its plays, so reset cannot be 'impossible'");
  const { root, seed, setup } = session.settings;
  const stem = stemFor(session, 0, BASELINES_FOLDER);
  if (!named && !stem) throw new TaskError('settings', 'the task: file: with no test runner, a baseline needs one');
  const path = resolve(root, named ?? `${stem}.json`);
  const setups = {
    own: setup,
    given: from.map((start) => start.setup),
    declared: [session.game.setup, ...(host.setups ?? [])],
  };
  const file = {
    path,
    setups,
    shownAs: pathFrom(root, path),
    accept: host.test ? 'run with -u' : 'run with update: true',
  };
  const old = loadBaseline(file);
  const updates = update ?? host.update === 'all';
  const routes = (): MoveList[] => [
    { setup, seed, moves: [] },
    ...committedRoutes(session),
    ...from.map((start) => ({
      setup: start.setup ?? setup,
      seed: start.seed ?? seed,
      moves: start.route.map((step) => ({ do: step })),
    })),
  ];
  const sees = pictures && session.supports('screenshot');
  const record = async (): Promise<Baseline> => {
    const fresh = await recordBaseline(group.sessionFor, routes(), old);
    if (!sees) return fresh;
    const { recordPictures } = await import('../baselines/pictures/record.ts');
    const taken = await recordPictures(new Performer(group.sessionFor, fresh), fresh.plays);
    return taken.length > 0 ? { ...fresh, pictures: taken } : fresh;
  };
  const report: BaselineReport = {
    file: file.shownAs,
    status: 'missing',
    accept: file.accept,
    added: [],
    ...playCounts(old),
  };
  if (!old) {
    if (host.update === 'none' && !updates) return { file, report, differences: [] };
    const effort = new Effort(session);
    const fresh = await record();
    effort.judge(group.title, 0, undefined);
    return { file, report, differences: [], fresh };
  }
  await group.replaySavedRepros();
  const comparer = new Comparer(group.sessionFor, old, { wording });
  const comparison = await comparer.compare();
  const differences = await differencesIn(comparison, old, comparer.performer);
  if (sees && old.pictures?.length) {
    const { pictureDifferences } = await import('../baselines/pictures/compare.ts');
    differences.push(...(await pictureDifferences(comparer.performer, old.pictures)));
  }
  // The values of a difference are not filtered by `profile.hide`.
  if (differences.length > 0 && session.settings.model.name && !updates && !session.game.profile?.hide)
    await (await import('../players/model/review.ts')).reviewDifferences(session, differences);
  const { added, diceMoved } = comparison;
  const isOutdated = (): boolean =>
    differences.length + added.length > 0 || old.routes !== routesDigest(routes()) || sees !== !!old.pictures?.length;
  return {
    file,
    report: { ...report, status: differences.length > 0 ? 'differs' : 'same', added, diceMoved },
    differences,
    fresh: updates && (diceMoved || isOutdated()) ? await record() : undefined,
  };
}

function playCounts(baseline: Baseline | undefined): Pick<BaselineReport, 'plays' | 'steps'> {
  const plays = baseline?.plays ?? [];
  return { plays: plays.length, steps: plays.reduce((sum, { steps }) => sum + steps.length - 1, 0) };
}
