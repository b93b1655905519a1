import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { messageOf, TaskError } from '@gametask/core/base';
import type { Repro } from '@gametask/core/engine';
import { type Declared, type Found, isTitled, readSpec } from './read-spec.ts';

/** Finds a repro's game: in `file` if one is given, else in the test that found it, else where it was defined. */
export async function findGame(repro: Repro, root: string, file?: string): Promise<Found> {
  const places = file
    ? [resolve(file)]
    : [repro.test?.file, repro.game.source].flatMap((path) => (path ? resolve(root, path) : []));
  const problems: string[] = [];
  for (const place of places) {
    try {
      if (!existsSync(place)) throw new Error('there is no such file');
      const title = repro.test?.titles.at(-1);
      const named = (await readSpec(place, title)).declared.filter(({ game }) => game.name === repro.game.name);
      const found =
        named.find((one) => isTitled(one, title)) ??
        named.find((one) => one.goal !== undefined && one.goal === repro.goal);
      const [any] = named;
      if (found ?? any) return found ?? { game: (any as Declared).game, settings: {} };
      problems.push(`${place} defines no such game`);
    } catch (error) {
      problems.push(`${place}: ${messageOf(error).split('\n')[0]}`);
    }
  }
  const tried = problems.map((problem) => `${problem}; `).join('');
  throw new TaskError(
    'settings',
    `the game "${repro.game.name}" was not found: ${tried}name a file that exports it with --game`,
  );
}
