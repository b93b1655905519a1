import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

// Once built, all our files are in one folder.
const OWN_CODE = [new URL('.', import.meta.url).href, dirname(fileURLToPath(import.meta.url))];

/** A stack without the frames of gametask and Node, which say nothing about the game. */
export function withoutOwnFrames(stack: string | undefined): string | undefined {
  const ours = (line: string): boolean =>
    /^\s+at /.test(line) && (line.includes('node:internal') || OWN_CODE.some((folder) => line.includes(folder)));
  return stack
    ?.split('\n')
    .filter((line) => !ours(line))
    .join('\n');
}
