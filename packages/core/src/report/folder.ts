import { join, relative, sep } from 'node:path';
import type { Host } from '../contract/host.ts';
import { canonical, hashText } from '../lib/hash.ts';
import { redact, redactJson } from '../lib/secrets.ts';
import { slug } from '../lib/text.ts';
import type { Session } from '../session/session.ts';

/** `seat` counts the players that the same test started earlier. */
export type SeatedHost = Host & { seat?: number };

const folders = new WeakMap<object, string>();

/** Where a session's diagnosis and repros go. It is absolute, the same in every run of the test, and not yet made. */
export function reportFolder<State>(session: Session<State>): string {
  const { game, goal, host, settings } = session;
  const { seat } = host as SeatedHost;
  let folder = folders.get(session);
  folder ??= folderFor(settings, host.test, goal?.text ?? game.name, [
    game.name,
    settings.seed,
    settings.setup,
    ...(seat ? [seat] : []),
  ]);
  folders.set(session, folder);
  return folder;
}

/** Titles repeat between files and projects, and a test may start several games, so a hash of all that follows the title. */
export function folderFor(
  { root, outputDir }: { root: string; outputDir: string },
  test: Host['test'],
  goal: string,
  variant: unknown[],
): string {
  const identity = test ? [test.project ?? '', pathFrom(root, test.file), test.titles, test.repeat ?? 0] : [goal];
  const hash = hashText(canonical(redactJson([identity, variant]))).toString(36);
  return join(outputDir, 'reports', `${slug(redact(test?.titles.at(-1) ?? goal)) || 'task'}-${hash.slice(-6)}`);
}

/** As reports and stored files write a path, on any system. */
export function pathFrom(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, '/');
}
