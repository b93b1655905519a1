import { resolve } from 'node:path';
import * as z from 'zod';
import type { Baseline } from '../baselines/baseline.ts';
import { differencesIn } from '../baselines/causes.ts';
import { Comparer } from '../baselines/compare.ts';
import { type BaselineFile, baselineText, loadBaseline } from '../baselines/file.ts';
import { Performer } from '../baselines/perform.ts';
import { type MoveList, recordBaseline, routesDigest } from '../baselines/record.ts';
import { actionSchema } from '../contract/action-schema.ts';
import type { Host } from '../contract/host.ts';
import type { BaselineReport, Difference, Run } from '../contract/run.ts';
import { settingsShape } from '../contract/settings/schema.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { section, shardSchema } from '../lib/schema.ts';
import { plain } from '../lib/secrets.ts';
import { writeStored } from '../lib/stored-file.ts';
import { pathFrom } from '../lib/text-file.ts';
import { committedRoutes } from '../routes/committed.ts';
import type { Session } from '../session/session.ts';
import { BASELINES_FOLDER, ownerOf, type RouteOwner, stemFor } from '../session/test-files.ts';
import type { BaselineOptions } from './baseline.ts';
import { Effort } from './effort.ts';
import { slim } from './recording/slim.ts';
import { RunGroup } from './run-group.ts';

const baselineShape = {
  game: z.unknown(),
  title: z.string().min(1),
  file: z.string().min(1).optional(),
  from: z
    .array(section({ setup: settingsShape.setup, seed: z.int().optional(), route: z.array(actionSchema) }))
    .optional(),
  update: z.boolean().optional(),
  wording: z.boolean().optional(),
  pictures: z.boolean().optional(),
  shard: shardSchema.optional(),
};

export async function runBaseline<State>(options: BaselineOptions<State>, host: Host): Promise<Run> {
  const group = new RunGroup('baseline', options?.title, options, host, baselineShape);
  let result: Result | undefined;
  let owner: RouteOwner | undefined;
  await group.guard(async () => {
    const session = await group.open();
    owner = options.file ? undefined : { ...ownerOf(session), seed: session.settings.seed };
    result = await compareOrRecord(group, session, options, host);
  });
  const run = await group.finish();
  if (!result) return run;
  const { file, fresh, differences } = result;
  const report = { ...result.report };
  // A build with a bug in it is no standard for later ones.
  if (fresh && run.verdict === 'passed') {
    try {
      const accepted = differences.map(({ title }) => title);
      writeStored(file.path, baselineText(fresh, file, { ...owner, game: run.game, title: run.goal }, accepted));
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
  { file: named, from = [], update, wording = true, pictures = true, shard }: BaselineOptions<State>,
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
  const writes = updates || (!old && host.update !== 'none');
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
    part: shard,
    ...playCounts(old),
  };
  if (writes && shard && shard.index > 1) return { file, report: { ...report, status: 'left' }, differences: [] };
  if (!old) {
    if (!writes) return { file, report, differences: [] };
    const effort = new Effort(session);
    const fresh = await record();
    effort.judge(group.title, 0, undefined);
    return { file, report, differences: [], fresh };
  }
  await group.replaySavedRepros();
  const comparer = new Comparer(group.sessionFor, old, { wording });
  const plays = old.plays.filter((_, at) => !shard || updates || at % shard.count === shard.index - 1);
  const comparison = await comparer.compare(plays);
  const differences = await differencesIn(comparison, old, comparer.performer);
  if (sees && old.pictures?.length && (shard?.index ?? 1) === 1) {
    const { pictureDifferences } = await import('../baselines/pictures/compare.ts');
    differences.push(...(await pictureDifferences(comparer.performer, old.pictures)));
  }
  // The values of a difference are not filtered by `profile.hide`.
  if (differences.length > 0 && session.settings.model.name && !updates && !session.game.profile?.hide)
    await (await import('../players/model/review.ts')).reviewDifferences(session, differences);
  const { added, diceMoved } = comparison;
  const isOutdated = async (): Promise<boolean> =>
    differences.length + added.length > 0 ||
    old.routes !== routesDigest(routes()) ||
    sees !== !!old.pictures?.length ||
    (diceMoved && (await comparer.repeats()));
  return {
    file,
    report: {
      ...report,
      ...playCounts({ plays }),
      status: differences.length > 0 ? 'differs' : 'same',
      added,
      diceMoved,
    },
    differences,
    fresh: updates && (await isOutdated()) ? await record() : undefined,
  };
}

function playCounts(baseline: Pick<Baseline, 'plays'> | undefined): Pick<BaselineReport, 'plays' | 'steps'> {
  const plays = baseline?.plays ?? [];
  return { plays: plays.length, steps: plays.reduce((sum, { steps }) => sum + steps.length - 1, 0) };
}
