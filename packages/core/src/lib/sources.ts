import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

// One for the process, since a runner may load the package twice.
const sharedSources = globalThis as { [key: symbol]: Set<string> | undefined };
const SOURCES_KEY = Symbol.for('gametask.sources');
sharedSources[SOURCES_KEY] ??= new Set();
const sources: Set<string> = sharedSources[SOURCES_KEY];

/**
 * Tells watch mode where a game that no spec imports comes from: the folder that it runs in, and those of `words` that
 * name a file or folder there.
 */
export function noteSources(folder: string, words: readonly string[] = []): void {
  sources.add(folder);
  for (const word of words) {
    try {
      const path = resolve(folder, word);
      if (statSync(path).isFile()) sources.add(dirname(path));
      sources.add(path);
    } catch {
      // Most arguments are no paths.
    }
  }
}

export function notedSources(): string[] {
  return [...sources];
}
