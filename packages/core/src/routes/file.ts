import { basename, dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { canonical, hashText } from '../game/hash.ts';
import { isAction } from '../game/observation.ts';
import type { Session } from '../game/session.ts';
import { pathFrom } from '../report/folder.ts';
import { redact, redactJson, revealJson } from '../report/secrets.ts';
import { slug } from '../report/text.ts';
import { parseOrExplain, section } from '../settings/section.ts';
import { type Route, withoutGuesses } from './route.ts';
import { damaged, lineByLine, readStored, writeStored } from './stored-json.ts';

export const ROUTES_FOLDER = '__routes__';
const ROUTE_VERSION = 1;

export interface StoredRoute extends Route {
  /** What the steps hash to now. */
  checksum: string;
  /** A person has changed the steps, so we never write over them. */
  edited: boolean;
  spec?: string;
  project?: string;
}

/** One play of one test has one file to itself, so workers never write the same one. */
export interface RouteFile {
  path: string;
  shownAs: string;
  /** Whose it is, for people and for finding obsolete routes. */
  owner?: { spec: string; project?: string; titles: string[]; repeat?: number; play?: number };
}

/** The path, but for its ending, of the files that belong to a play of the session's test. */
export function stemFor<State>({ host: { test }, settings }: Session<State>, index: number): string | undefined {
  if (!test) return undefined;
  const spec = basename(test.file);
  const key = [test.project ?? '', spec, test.titles, test.repeat ?? 0, index, settings.seed, settings.setup];
  const title = slug(redact(test.titles.at(-1) ?? '')) || 'task';
  return join(dirname(test.file), ROUTES_FOLDER, `${prefixFor(spec)}${title}.${digest(redactJson(key))}`);
}

export function prefixFor(spec: string): string {
  return `${[...spec.replace(/\.\w+$/, '')].slice(0, 24).join('')}.`;
}

export function routeFileFor<State>(session: Session<State>, index: number): RouteFile | undefined {
  const { root, routes } = session.settings;
  const { test } = session.host;
  if (!routes.enabled) return undefined;
  if (routes.file)
    return namedRouteFile(root, index > 0 ? routes.file.replace(/(\.json)?$/, `.${index}$1`) : routes.file);
  if (!test) return undefined;
  const owner = {
    spec: basename(test.file),
    project: test.project || undefined,
    titles: test.titles,
    repeat: test.repeat || undefined,
    play: index || undefined,
  };
  return { ...namedRouteFile(root, `${stemFor(session, index)}.json`), owner };
}

export function namedRouteFile(root: string, file: string): RouteFile {
  const path = resolve(root, file);
  return { path, shownAs: pathFrom(root, path) };
}

export function readRoute({ path, shownAs }: RouteFile): StoredRoute | undefined {
  const data = readStored(path, shownAs, ROUTE_VERSION);
  if (!data) return undefined;
  let checksum: string;
  try {
    checksum = digest([data.steps, data.hint]);
  } catch {
    throw damaged(shownAs, 'is nested too deeply');
  }
  const edited = checksum !== data.checksum;
  if (edited) parseOrExplain(routeSchema(), data, shownAs, 'store');
  const { steps, hint, spec, project } = data as unknown as StoredRoute;
  return { steps: revealJson(steps), hint, checksum, edited, spec, project };
}

/** Writes the route unless the file already holds it, or has changed since `old` was read. Says whether it wrote. */
export async function writeRoute<State>(
  { game, settings }: Session<State>,
  file: RouteFile,
  goal: string | undefined,
  route: Route,
  old: StoredRoute | undefined,
): Promise<boolean> {
  const steps = redactJson(JSON.parse(JSON.stringify(route.steps.map(withoutGuesses))));
  const hint = route.hint || undefined;
  const checksum = digest([steps, hint]);
  const now = readRoute(file);
  if (now?.edited || now?.checksum !== old?.checksum || now?.checksum === checksum) return false;
  // The setup counts in the file's name only, since it may hold a password.
  const about = redactJson({ ...file.owner, game: game.name, goal, seed: settings.seed });
  await writeStored(file.path, lineByLine({ version: ROUTE_VERSION, ...about, hint, steps, checksum }));
  return true;
}

function digest(value: unknown): string {
  return hashText(canonical(value)).toString(36).slice(-8).padStart(8, '0');
}

function routeSchema(): z.ZodType {
  const step = section({
    do: z.custom(isAction, 'expected an action, with a string "kind"'),
    means: z.record(z.string(), z.string()).optional(),
    nth: z.int().nonnegative().optional(),
    times: z.int().positive().optional(),
    changes: z.record(z.string(), z.int().positive()).optional(),
    optional: z.boolean().optional(),
    refused: z.boolean().optional(),
    unlisted: z.boolean().optional(),
  });
  return z.object({ version: z.literal(ROUTE_VERSION), hint: z.boolean().optional(), steps: z.array(step).min(1) });
}
