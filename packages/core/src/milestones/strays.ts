import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Host } from '../contract/host.ts';
import { TaskError } from '../lib/errors.ts';
import { redactJson } from '../lib/secrets.ts';
import { fitsPattern, mayDeclare, titlePatterns } from '../lib/spec-titles.ts';
import { readStored } from '../lib/stored-file.ts';
import { slug } from '../lib/text.ts';
import { pathFrom, readText } from '../lib/text-file.ts';
import type { Session } from '../session/session.ts';
import {
  MILESTONES_SUFFIX,
  type MilestonesName,
  milestonesIn,
  prefixFor,
  ROUTE_VERSION,
  type RouteOwner,
} from '../session/test-files.ts';

/** `elsewhere`: the file is this test's, or may be another's, in a run with other variables. */
type MilestonesClaim = 'claimed' | 'elsewhere' | 'stray';

interface Spec {
  test: NonNullable<Host['test']>;
  /** The titles of its tests. */
  declared: string[][];
  whole: boolean;
  source: string;
}

// Playwright does not tell a test of the others, so the titles of scripted tests and groups are known from the source alone.
const COMPUTED_TITLE = /(?:(?<![\w.])test|\bdescribe)\(\s*[\w.]+\s*,/;

/**
 * For a play that found no milestones at `expected`. Their file's name comes from the test's titles, so a file that no
 * test claims may be this one's under its old name, and the play must not pass unchecked.
 */
export function checkForStrays<State>({ host, settings, notes }: Session<State>, expected: string, play: number): void {
  const { test, specTests } = host;
  const files = milestonesIn(dirname(expected));
  if (!test || !specTests || files.length === 0) return;
  const spec = {
    test: { ...test, titles: redactJson(test.titles) },
    ...redactJson(specTests()),
    source: readText(test.file),
  };
  const shown = (path: string): string => pathFrom(settings.root, path);
  for (const file of files) {
    const claim = claimOn(file, spec, play);
    if (claim === 'elsewhere')
      notes.add(
        `The milestones in ${shown(file.path)} are for another seed, setup, project or title, and were not checked.`,
      );
    if (claim !== 'stray') continue;
    throw new TaskError(
      'store',
      `the milestones in ${shown(file.path)} belong to no test, as after a change of title\n` +
        `If they are this test's, rename the file to ${shown(expected)}\nIf their test is gone, delete it.`,
    );
  }
}

function claimOn(file: MilestonesName, spec: Spec, play: number): MilestonesClaim {
  const { test, declared, source } = spec;
  const folder = dirname(test.file);
  const route = routeBeside(file);
  const owners = readdirSync(folder).filter(
    (name) => (route ? name === route.spec : prefixFor(name) === file.prefix) && statSync(join(folder, name)).isFile(),
  );
  if (source.includes(basename(file.path))) return 'claimed';
  // The spec was renamed.
  if (owners.length === 0) return declared.concat([test.titles]).some(isNamedIn(file)) ? 'stray' : 'claimed';
  if (owners.some((name) => name !== basename(test.file))) return 'claimed';
  const claim = route?.titles ? claimByTitles(route, route.titles, spec, play) : claimByName(file, spec, play);
  return claim === 'stray' && !spec.whole && COMPUTED_TITLE.test(source) ? 'elsewhere' : claim;
}

function claimByTitles(
  route: RouteOwner,
  titles: string[],
  { test, declared, whole, source }: Spec,
  play: number,
): MilestonesClaim {
  if (isDeepStrictEqual(titles, test.titles)) {
    const isThisPlay = (route.repeat ?? 0) === (test.repeat ?? 0) && (route.play ?? 0) === play;
    return isThisPlay ? 'elsewhere' : 'claimed';
  }
  const known = new Set([...declared.flat(), ...test.titles]);
  if (!mayDeclare(source, titles, [[...known]])) {
    if (titles.some((title) => !known.has(title))) return 'stray';
    // Each title is still there, but the test may have moved into or out of a group.
    const namesakes = declared.filter((other) => other.at(-1) === titles.at(-1));
    if (whole) return namesakes.some((other) => isDeepStrictEqual(other, titles)) ? 'claimed' : 'stray';
    return namesakes.length === 1 && titles.at(-1) === test.titles.at(-1) ? 'stray' : 'claimed';
  }
  const written = titlePatterns(source).flatMap((parts) => (parts.length === 1 ? parts : []));
  const isKnown = (title: string): boolean => written.includes(title) || known.has(title);
  return !whole && titles.every(isKnown) ? 'claimed' : 'elsewhere';
}

/** With no route beside it, the file's name is all that there is to go by. */
function claimByName(file: MilestonesName, { test, declared, whole, source }: Spec, play: number): MilestonesClaim {
  const namesakes = declared.filter(isNamedIn(file)).length;
  if (isNamedIn(file)(test.titles)) return namesakes <= 1 && play === 0 ? 'elsewhere' : 'claimed';
  if (namesakes > 0) return 'claimed';
  const fitting = titlePatterns(source).filter((parts) => fitsPattern(file.title, parts.map(slug)));
  if (fitting.length === 0) return 'stray';
  return !whole && fitting.some((parts) => parts.length === 1) ? 'claimed' : 'elsewhere';
}

function isNamedIn({ title }: MilestonesName): (titles: string[]) => boolean {
  return (titles) => (slug(titles.at(-1) ?? '') || 'task') === title;
}

function routeBeside({ path }: MilestonesName): RouteOwner | undefined {
  const route = `${path.slice(0, -MILESTONES_SUFFIX.length)}.json`;
  try {
    return readStored(route, route, ROUTE_VERSION);
  } catch {
    // A damaged route fails its own test.
    return undefined;
  }
}
