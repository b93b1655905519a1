// Each spec loads a runner's entry, and each start of a served game loads the adapters.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/project.ts';

function loadedBy(file: string, loaded = new Set<string>()) {
  if (loaded.has(file)) return loaded;
  loaded.add(file);
  const code = readFileSync(join(REPO, 'dist', file), 'utf8');
  for (const [, other] of code.matchAll(/^(?:import|export) [^;]*?"\.\/([^"]+)";/gm)) loadedBy(other, loaded);
  return loaded;
}

const heavyIn = (entry: string) => [...loadedBy(entry)].filter((file) => /^(?:engine|schema)-/.test(file));

test.each(['vitest.js', 'playwright.js', 'adapters.js'])('%s loads neither the engine nor zod at once', (entry) => {
  expect(heavyIn('index.js')).toHaveLength(2);
  expect(heavyIn(entry)).toEqual([]);
});
