import { join } from 'node:path';
import { canonical, hashText } from '../lib/hash.ts';
import { redact, redactJson } from '../lib/secrets.ts';
import { slug } from '../lib/text.ts';
import { pathFrom } from '../lib/text-file.ts';
import type { Host } from './host.ts';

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
