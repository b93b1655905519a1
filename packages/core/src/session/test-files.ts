// The names of the files that are kept beside a spec: routes, milestones and baselines.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { canonical, hashText } from '../lib/hash.ts';
import { redact, redactJson } from '../lib/secrets.ts';
import { slug } from '../lib/text.ts';
import type { Session } from './session.ts';

export const ROUTES_FOLDER = '__routes__';
export const BASELINES_FOLDER = '__baselines__';
export const MILESTONES_SUFFIX = '.milestones.json';
export const ROUTE_VERSION = 2;
export const BASELINE_VERSION = 1;

/** The play of a test that a route's or a baseline's file says it belongs to. */
export interface RouteOwner {
  spec?: string;
  project?: string;
  titles?: string[];
  repeat?: number;
  play?: number;
  seed?: number;
}

/** Whose a file is, for people and for finding obsolete ones. */
export function ownerOf<State>({ host: { test } }: Session<State>, play = 0): RouteOwner | undefined {
  if (!test) return undefined;
  const { file, project, titles, repeat } = test;
  return {
    spec: basename(file),
    project: project || undefined,
    titles,
    repeat: repeat || undefined,
    play: play || undefined,
  };
}

/** The path, but for its ending, of the files that belong to a play of the session's test. */
export function stemFor<State>(
  { host: { test }, settings }: Session<State>,
  index: number,
  folder = ROUTES_FOLDER,
): string | undefined {
  if (!test) return undefined;
  const spec = basename(test.file);
  const key = keyOf({ ...test, spec, play: index, seed: settings.seed }, settings.setup);
  const title = slug(redact(test.titles.at(-1) ?? '')) || 'task';
  return join(dirname(test.file), folder, `${prefixFor(spec)}${title}.${key}`);
}

/** The hash in the name of a play's files. */
export function keyOf({ project = '', spec, titles, repeat = 0, play = 0, seed }: RouteOwner, setup: unknown): string {
  return digest(redactJson([project, spec, titles, repeat, play, seed, setup]));
}

export function prefixFor(spec: string): string {
  return `${[...spec.replace(/\.\w+$/, '')].slice(0, 24).join('')}.`;
}

/** A milestones file, and the parts of the name that `stemFor` gave it. */
export interface MilestonesName {
  path: string;
  prefix: string;
  title: string;
}

export function milestonesIn(folder: string): MilestonesName[] {
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder).sort() : [];
  return names.flatMap((name) => {
    const [, prefix, title] = /^(.+\.)([^.]+)\.[\da-z]{8}\.milestones\.json$/.exec(name) ?? [];
    return prefix && title ? { path: join(folder, name), prefix, title } : [];
  });
}

export function digest(value: unknown): string {
  return hashText(canonical(value)).toString(36).slice(-8).padStart(8, '0');
}
