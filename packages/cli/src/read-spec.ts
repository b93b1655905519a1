import type { GameDefinition } from '@gametask/core/base';
import { readText, type SettingsInput, settingsShape } from '@gametask/core/base';
import { publicApi } from '@gametask/core/engine';
import { partTitles, titleFor } from '@gametask/core/runner';

/** A game with the settings that one test gives it, such as the task's own rules. */
export interface Found {
  game: GameDefinition<unknown>;
  settings: SettingsInput<unknown>;
}

export interface Declared extends Found {
  /** Those of its `describe`s, and its own. None for what the file exports. */
  titles: string[];
  goal?: unknown;
  options: Options;
}

export interface Spec {
  declared: Declared[];
  /** What it uses that only its runner can do, and that may change how a game plays or look at what play left behind. */
  needs: Set<string>;
}

type Options = Record<string, unknown>;

const RUNNERS = ['gametask/vitest', 'gametask/playwright', 'vitest', '@playwright/test'];
const DECLARERS = ['gameTask', 'gameHunt', 'gameBaseline', 'gameSweep'];
const SET_UPS = ['beforeAll', 'beforeEach', 'afterAll', 'afterEach', 'aroundAll', 'aroundEach', 'use', 'vi', 'inject'];

/** Loads a spec with stand-ins for its runner, which note each game and run no test beyond its `agent.start`. */
export async function readSpec(file: string, wantedTitle?: string): Promise<Spec> {
  const declared: Declared[] = [];
  const needs = new Set<string>();
  const pending: Promise<unknown>[] = [];
  const within: string[] = [];
  const note = (game: unknown, options: Options = {}, titles: string[] = []): void => {
    if (typeof (game as GameDefinition<unknown> | undefined)?.connect !== 'function') return;
    const settings = Object.fromEntries(Object.entries(options).filter(([key]) => key in settingsShape));
    const goal = options.goal ?? titles.at(-1);
    declared.push({ game: game as GameDefinition<unknown>, settings, titles, goal, options });
  };
  const noteTask = (title: unknown, options: unknown): void =>
    note((options as Options | undefined)?.game, options as Options, [...within, String(title)]);
  const task = standIn(noteTask, {
    each: (rows: unknown[]) => (title: string, options: unknown) => {
      for (const [index, row] of rows.entries())
        noteTask(titleFor(title, row, index), typeof options === 'function' ? options(row, index) : options);
    },
  });
  const describe = standIn((title, ...rest) => {
    within.push(String(title));
    (rest.at(-1) as (() => void) | undefined)?.();
    within.pop();
  });
  const setUps = Object.fromEntries(SET_UPS.map((name) => [name, watched(() => needs.add(name))]));
  const test = standIn(
    (title, ...rest) => {
      const titles = [...within, String(title)];
      const start = (game: unknown, options?: Options): never => {
        note(game, options, titles);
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
    { describe, ...setUps },
  );
  const declarers = Object.fromEntries(DECLARERS.map((name) => [name, task]));
  const runner = standIn(() => {}, { ...declarers, ...setUps, test, it: test, describe, suite: describe });
  const { createJiti } = await import('jiti');
  const virtualModules = { gametask: publicApi, ...Object.fromEntries(RUNNERS.map((name) => [name, runner])) };
  const jiti = createJiti(file, { virtualModules, interopDefault: false, nativeModules: ['gametask'] });
  const exported = await jiti.evalModule(readText(file), { filename: file, async: true, forceTranspile: true });
  await Promise.all(pending);
  for (const value of Object.values(exported ?? {})) {
    note(value);
    note((value as Options | undefined)?.game, value as Options);
  }
  return { declared, needs };
}

/** Whether a runner gives this title to the declaration, or to one of its parts. */
export function isTitled({ titles, options }: Declared, title: string | undefined): boolean {
  const own = titles.at(-1);
  return own !== undefined && [own, ...partTitles(own, options.parts)].includes(title as string);
}

/** Takes any call and any modifier: `test.only(...)`, `describe.each(rows)(...)`, `test.extend({})`. */
function standIn(declare: (...args: unknown[]) => unknown, members: Options = {}): unknown {
  const each = (rows: unknown[]) => (title: unknown, body: (...row: unknown[]) => unknown) => {
    for (const [index, row] of rows.entries())
      declare(titleFor(String(title), row, index), () => body(...(Array.isArray(row) ? row : [row])));
  };
  const self: unknown = new Proxy(() => {}, {
    get: (_, key: string) =>
      key === 'then' ? undefined : (members[key] ?? (key === 'each' || key === 'for' ? each : self)),
    apply(_target, _this, args: unknown[]) {
      if (typeof args[0] === 'string' && args.length > 1) declare(...args);
      return self;
    },
  });
  return self;
}

/** Does nothing but tell that it, or a member of it, was called. */
function watched(called: () => void): unknown {
  const self: unknown = new Proxy(() => {}, {
    get: (_, key) => (key === 'then' ? undefined : self),
    apply() {
      called();
      return self;
    },
  });
  return self;
}
