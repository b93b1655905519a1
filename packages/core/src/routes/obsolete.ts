import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { mayDeclare } from '../lib/spec-titles.ts';
import { readStored } from '../lib/stored-file.ts';
import { readText } from '../lib/text-file.ts';
import {
  BASELINE_VERSION,
  BASELINES_FOLDER,
  MILESTONES_SUFFIX,
  milestonesIn,
  prefixFor,
  ROUTES_FOLDER,
  type RouteOwner,
} from '../session/test-files.ts';
import { readRoute } from './file.ts';

interface Owned extends RouteOwner {
  path: string;
  spec: string;
  project: string;
}

/** A test of this run, with the seed of each play that it has a route for. */
export interface RanTest {
  titles: string[];
  repeat?: number;
  seeds: number[];
}

/**
 * The routes and baselines of a spec whose test is gone. Ask only about a spec whose tests all ran and passed. A test has a route for
 * each seed and setup that it is ever run with, and this run knows of only one.
 */
export function obsoleteRoutes(
  specFile: string,
  usedFiles: readonly string[],
  project = '',
  tests: RanTest[] = [],
): string[] {
  const spec = basename(specFile);
  const used = new Set(usedFiles);
  const source = existsSync(specFile) ? readText(specFile) : '';
  const declared = tests.map(({ titles }) => titles);
  const isGone = ({ titles = [], repeat = 0, play = 0, seed }: Owned): boolean => {
    const test = tests.find((test) => isDeepStrictEqual([test.titles, test.repeat ?? 0], [titles, repeat]));
    if (test) return play >= test.seeds.length && (test.seeds[0] ?? seed) === seed;
    const seeds = tests.flatMap(({ seeds }) => seeds);
    return !mayDeclare(source, titles, declared) && (seeds.length === 0 || seeds.some((other) => other === seed));
  };
  return routesIn(dirname(specFile), (path) => basename(path).startsWith(prefixFor(spec)) && !used.has(path))
    .filter((route) => route.spec === spec && route.project === project && isGone(route))
    .map(({ path }) => path);
}

/** The routes beside these specs whose own spec is gone. */
export function orphanedRoutes(specFiles: readonly string[]): string[] {
  return [...new Set(specFiles.map(dirname))].flatMap((folder) =>
    routesIn(folder, () => true)
      .filter(({ spec }) => !existsSync(join(folder, spec)))
      .map(({ path }) => path),
  );
}

/** Only sound routes that we wrote, since obsolete ones get deleted: nothing damaged, edited, newer or foreign. */
function routesIn(specFolder: string, wanted: (path: string) => boolean): Owned[] {
  const folders = [ROUTES_FOLDER, BASELINES_FOLDER].map((name) => join(specFolder, name)).filter(existsSync);
  const paths = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  return paths.sort().flatMap((path) => {
    if (!path.endsWith('.json') || !wanted(path)) return [];
    // The route is what says whose the milestones are.
    if (paths.includes(path.replace(/\.json$/, MILESTONES_SUFFIX))) return [];
    try {
      const route: (RouteOwner & { edited?: boolean }) | undefined =
        basename(dirname(path)) === ROUTES_FOLDER
          ? readRoute({ path, shownAs: path })
          : readStored(path, path, BASELINE_VERSION);
      return typeof route?.spec === 'string' && !route.edited
        ? { ...route, path, spec: route.spec, project: route.project ?? '' }
        : [];
    } catch {
      return [];
    }
  });
}

/** The milestones beside these specs whose own spec is gone. Nothing ever removes them. */
export function orphanedMilestones(specFiles: readonly string[]): string[] {
  return [...new Set(specFiles.map(dirname))].flatMap((folder) => {
    const prefixes = readdirSync(folder).map(prefixFor);
    return milestonesIn(join(folder, ROUTES_FOLDER))
      .filter(({ prefix }) => !prefixes.includes(prefix))
      .map(({ path }) => path);
  });
}
