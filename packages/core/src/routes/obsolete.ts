import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { prefixFor, ROUTES_FOLDER, readRoute } from './file.ts';

interface Owned {
  path: string;
  spec: string;
  project: string;
}

/** The routes of a spec that none of its tests used. Ask only about a spec whose tests all ran and passed. */
export function obsoleteRoutes(specFile: string, usedFiles: readonly string[], project = ''): string[] {
  const spec = basename(specFile);
  const used = new Set(usedFiles);
  return routesIn(dirname(specFile), (path) => basename(path).startsWith(prefixFor(spec)) && !used.has(path))
    .filter((route) => route.spec === spec && route.project === project)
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
  const folder = join(specFolder, ROUTES_FOLDER);
  const paths = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return paths.sort().flatMap((path) => {
    if (!path.endsWith('.json') || !wanted(path)) return [];
    try {
      const { spec, project = '', edited } = readRoute({ path, shownAs: path }) ?? {};
      return spec && !edited ? { path, spec, project } : [];
    } catch {
      return [];
    }
  });
}
