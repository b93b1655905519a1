import { resolve } from 'node:path';
import * as z from 'zod';
import { actionSchema } from '../contract/action-schema.ts';
import { canonical } from '../lib/hash.ts';
import { parseOrExplain } from '../lib/parse.ts';
import { section } from '../lib/schema.ts';
import { redactJson, revealJson } from '../lib/secrets.ts';
import { damaged, lineByLine, readStored, writeStored } from '../lib/stored-file.ts';
import { pathFrom } from '../lib/text-file.ts';
import { type Route, withoutGuesses } from '../replay/route.ts';
import type { Session } from '../session/session.ts';
import { digest, ownerOf, ROUTE_VERSION, type RouteOwner, stemFor } from '../session/test-files.ts';

export interface StoredRoute extends Route, RouteOwner {
  game?: string;
  /** What the steps hash to now. */
  checksum: string;
  /** A person has changed the steps, so we never write over them. */
  edited: boolean;
}

/** One play of one test has one file to itself, so workers never write the same one. */
export interface RouteFile {
  path: string;
  shownAs: string;
  owner?: RouteOwner;
}

export function routeFileFor<State>(session: Session<State>, index: number): RouteFile | undefined {
  const { root, routes } = session.settings;
  if (!routes.enabled) return undefined;
  if (routes.file)
    return namedRouteFile(root, index > 0 ? routes.file.replace(/(\.json)?$/, `.${index}$1`) : routes.file);
  const owner = ownerOf(session, index);
  return owner && { ...namedRouteFile(root, `${stemFor(session, index)}.json`), owner };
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
  const route = data as unknown as StoredRoute;
  // A task always writes its goal.
  const played = data.goal === undefined && route.spec === undefined;
  return { ...route, steps: revealJson(route.steps), checksum, edited, played, rigid: data.version === 1 };
}

/** Writes the route unless the file already holds it, or has changed since `old` was read. Says whether it wrote. */
export async function writeRoute<State>(
  session: Session<State>,
  file: RouteFile,
  goal: string,
  route: Route,
  old: StoredRoute | undefined,
): Promise<boolean> {
  const data = routeData(session, file, goal, route);
  const now = readRoute(file);
  if (now?.edited || now?.played || now?.checksum !== old?.checksum) return false;
  if (now?.checksum === data.checksum && !now.rigid) return false;
  writeStored(file.path, lineByLine(data));
  return true;
}

export function routeData<State>(
  { game, settings }: Session<State>,
  file: RouteFile,
  goal: string | undefined,
  route: Route,
): { checksum: string } & Record<string, unknown> {
  const taken = JSON.parse(JSON.stringify(route.steps.map(withoutGuesses)));
  const steps = redactJson(taken);
  // An action that held an encoded secret cannot be put together again, so its failure would show nothing.
  const hint = route.hint || canonical(revealJson(steps)) !== canonical(revealJson(taken)) || undefined;
  // The setup counts in the file's name only, since it may hold a password.
  const about = redactJson({ ...file.owner, game: game.name, goal, seed: settings.seed });
  return { version: ROUTE_VERSION, ...about, hint, steps, checksum: digest([steps, hint]) };
}

function routeSchema(): z.ZodType {
  const condition = section({
    field: z.string(),
    is: z.union([z.string(), z.number(), z.boolean()]).optional(),
    atLeast: z.number().optional(),
    atMost: z.number().optional(),
    count: z.int().positive().optional(),
    left: z.int().nonnegative().optional(),
  });
  const step = section({
    do: actionSchema,
    means: z.record(z.string(), z.string()).optional(),
    nth: z.int().nonnegative().optional(),
    times: z.int().positive().optional(),
    changes: z.record(z.string(), z.int().positive()).optional(),
    optional: z.boolean().optional(),
    refused: z.boolean().optional(),
    unlisted: z.boolean().optional(),
    loose: z.boolean().optional(),
    seen: z.string().optional(),
    needed: z.boolean().optional(),
    until: z.array(condition).min(1).optional(),
  });
  return z.object({
    version: z.literal([1, ROUTE_VERSION]),
    hint: z.boolean().optional(),
    steps: z.array(step).min(1),
  });
}
