import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Host } from '../contract/host.ts';
import type { Run } from '../contract/run.ts';
import { pathFrom } from '../lib/text-file.ts';
import { removeReport } from '../report/files.ts';
import { playsOf } from '../report/phrases.ts';
import type { TestRecord } from '../report/suite.ts';

/** Lines about routes and baselines that no test uses. As with snapshots, `-u` removes them. The tests' files are absolute. */
export async function sweepRoutes(tests: TestRecord[], root: string, update: Host['update']): Promise<string[]> {
  const routes = tests.flatMap(({ runs }) => runs.flatMap(playsOf).flatMap(({ storedRoute }) => storedRoute ?? []));
  const baselines = tests.flatMap(({ runs }) => runs.flatMap(({ baseline }) => baseline ?? []));
  const used = new Set([...routes, ...baselines].map(({ file }) => resolve(root, file)));
  const specs = [...new Set(tests.map(({ file }) => file))];
  const folders = [
    ...new Set(specs.flatMap((spec) => ['__routes__', '__baselines__'].map((name) => join(dirname(spec), name)))),
  ].filter(existsSync);
  // Reading a route needs zod, which the runner's main process has no other cause to load.
  if (folders.every((folder) => readdirSync(folder).every((name) => used.has(join(folder, name))))) return [];

  const { obsoleteRoutes, orphanedMilestones, orphanedRoutes } = await import('../routes/obsolete.ts');
  const key = ({ file, project }: TestRecord): string => JSON.stringify([file, project]);
  const whole = new Map(tests.map((test) => [key(test), test]));
  for (const test of tests) if (!showsItsRoutes(test)) whole.delete(key(test));
  const unused = [...whole].flatMap(([spec, { file, project }]) => {
    const ran = tests
      .filter((test) => key(test) === spec)
      .map(({ titles, repeat, runs }) => ({
        titles,
        repeat,
        seeds: runs.filter((run) => hasRoutes(run) || run.baseline).flatMap((run) => playsOf(run).map(() => run.seed)),
      }));
    return obsoleteRoutes(file, [...used], project, ran);
  });
  const obsolete = [...new Set([...unused, ...orphanedRoutes(specs)])].filter((file) => !used.has(file)).sort();
  const removable = obsolete.map((file) => {
    if (update === 'all') removeReport(file);
    const what = basename(dirname(file)) === '__routes__' ? 'route' : 'baseline';
    return `${pathFrom(process.cwd(), file)} (${existsSync(file) ? `no test uses this ${what}; -u removes it` : 'removed'})`;
  });
  const unchecked = orphanedMilestones(specs.filter(existsSync)).map(
    (file) => `${pathFrom(process.cwd(), file)} (the spec of these milestones is gone, so nothing checks them)`,
  );
  return [...unchecked, ...removable];
}

const hasRoutes = ({ kind }: Run): boolean => kind === 'task' || kind === 'script';

/** A test that was skipped, stopped early or played with routes switched off may still own one. */
function showsItsRoutes({ outcome, runs }: TestRecord): boolean {
  const played = runs.filter(hasRoutes);
  return (
    outcome === 'passed' && played.every((run) => !run.error && playsOf(run).every(({ storedRoute }) => storedRoute))
  );
}
