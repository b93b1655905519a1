import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { GameDefinition } from '@gametask/core/base';
import { messageOf, readText, type SettingsInput, settingsShape, TaskError } from '@gametask/core/base';
import type { Repro } from '@gametask/core/engine';
import { publicApi } from '@gametask/core/engine';

/** A game with the settings that one test gives it, such as the task's own rules. */
export interface Found {
  game: GameDefinition<unknown>;
  settings: SettingsInput<unknown>;
}

interface Declared extends Found {
  title?: string;
  goal?: unknown;
}

type Options = Record<string, unknown>;

const RUNNERS = ['gametask/vitest', 'gametask/playwright', 'vitest', '@playwright/test'];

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
      const named = (await declaredIn(place, title)).filter(({ game }) => game.name === repro.game.name);
      const found =
        named.find((one) => one.title !== undefined && one.title === title) ??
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

/** Loads a spec with stand-ins for its runner, which note each game and run no test beyond its `agent.start`. */
async function declaredIn(file: string, wantedTitle: string | undefined): Promise<Declared[]> {
  const declared: Declared[] = [];
  const pending: Promise<unknown>[] = [];
  const note = (game: unknown, options: Options = {}, title?: string): void => {
    if (typeof (game as GameDefinition<unknown> | undefined)?.connect !== 'function') return;
    const settings = Object.fromEntries(Object.entries(options).filter(([key]) => key in settingsShape));
    declared.push({ game: game as GameDefinition<unknown>, settings, title, goal: options.goal ?? title });
  };
  const task = standIn((title, options) =>
    note((options as Options | undefined)?.game, options as Options, String(title)),
  );
  const describe = standIn((...args) => (args.at(-1) as (() => void) | undefined)?.());
  const test = standIn(
    (title, ...rest) => {
      const start = (game: unknown, options?: Options): never => {
        note(game, options, String(title));
        throw new Error('only the game was wanted');
      };
      const body = rest.find((argument) => typeof argument === 'function');
      if (title === wantedTitle)
        pending.push(
          Promise.resolve()
            .then(() => body?.({ agent: { start } }))
            .catch(() => {}),
        );
    },
    { describe },
  );
  const runner = standIn(() => {}, { gameTask: task, gameHunt: task, test, it: test, describe, suite: describe });
  const { createJiti } = await import('jiti');
  const virtualModules = { gametask: publicApi, ...Object.fromEntries(RUNNERS.map((name) => [name, runner])) };
  const jiti = createJiti(file, { virtualModules, interopDefault: false, nativeModules: ['gametask'] });
  const exported = await jiti.evalModule(readText(file), { filename: file, async: true, forceTranspile: true });
  await Promise.all(pending);
  for (const value of Object.values(exported ?? {})) {
    note(value);
    note((value as Options | undefined)?.game, value as Options);
  }
  return declared;
}

/** Takes any call and any modifier: `test.only(...)`, `describe.each(rows)(...)`, `test.extend({})`. */
function standIn(declare: (...args: unknown[]) => unknown, members: Options = {}): unknown {
  const each = (rows: unknown[]) => (title: unknown, make: (...row: unknown[]) => unknown) => {
    for (const row of rows) {
      const args = Array.isArray(row) ? row : [row];
      if (declare.length === 2) declare(title, typeof make === 'function' ? make(...args) : make);
      else declare(title, () => make(...args));
    }
  };
  const self: unknown = new Proxy(() => {}, {
    get: (_, key: string) =>
      key === 'then' ? undefined : key === 'each' || key === 'for' ? each : (members[key] ?? self),
    apply(_target, _this, args: unknown[]) {
      if (typeof args[0] === 'string' && args.length > 1) declare(...args);
      return self;
    },
  });
  return self;
}
