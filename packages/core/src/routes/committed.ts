import { globSync } from 'tinyglobby';
import type { Json } from '../contract/game.ts';
import { isTaskError } from '../lib/errors.ts';
import { redact } from '../lib/secrets.ts';
import { counted } from '../lib/text.ts';
import type { RouteStep } from '../replay/route.ts';
import type { Session } from '../session/session.ts';
import { keyOf, MILESTONES_SUFFIX, ROUTES_FOLDER } from '../session/test-files.ts';
import { namedRouteFile, readRoute } from './file.ts';

export interface CommittedRoute {
  setup?: Json;
  seed: number;
  /** One for each action. */
  moves: RouteStep[];
}

/** The project's routes of the session's game, under a test runner unless `anywhere`. A damaged one is left to its own test. */
export function committedRoutes<State>(
  { game, host, settings, notes }: Session<State>,
  { anywhere = false } = {},
): CommittedRoute[] {
  if (!host.test && !anywhere) return [];
  const paths = globSync([`**/${ROUTES_FOLDER}/*.json`, '**/*.route.json'], {
    cwd: settings.root,
    ignore: ['**/node_modules/**', `**/*${MILESTONES_SUFFIX}`],
  });
  let unknown = 0;
  const routes = paths.sort().flatMap((path) => {
    try {
      const route = readRoute(namedRouteFile(settings.root, path));
      if (route?.game !== redact(game.name)) return [];
      // A route's file holds only a hash of its setup, in its name.
      const setups = [undefined, settings.setup, game.setup, ...(host.setups ?? [])];
      const index = setups.findIndex((setup) => path.endsWith(`.${keyOf(route, setup)}.json`));
      const isUnknown = index < 0 && route.spec !== undefined;
      if (isUnknown && anywhere) return [];
      unknown += Number(isUnknown);
      const moves = route.steps.flatMap(({ do: action, means, nth, unlisted, times = 1 }) =>
        Array.from({ length: times }, () => ({ do: action, means, nth, unlisted })),
      );
      return { setup: setups[index] ?? settings.setup, seed: route.seed ?? settings.seed, moves };
    } catch (error) {
      if (isTaskError(error, 'store')) return [];
      throw error;
    }
  });
  if (unknown > 0) {
    notes.add(
      `The setup of ${counted(unknown, 'route')} is not known here, so the baseline's own was used. ` +
        'Declare those tasks in the same spec as the baseline, or give it their setups in "from".',
    );
  }
  return routes;
}
