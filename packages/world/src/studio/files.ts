import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { GameDefinition } from '@gametask/core/base';
import { messageOf, parseOrExplain, readText, TaskError } from '@gametask/core/base';
import * as z from 'zod';
import { DIFFICULTIES } from './bugs/mutators.ts';
import { withBugs } from './bugs/trigger.ts';
import { blueprintSchema, routeSchema, ruleSchema, type State } from './rules/blueprint.ts';
import { allHold } from './rules/interpret.ts';
import { gameOf } from './rules/world.ts';
import type { StudioGame } from './team/producer.ts';

const [GAME_FILE, DESIGN_FILE] = ['game.json', 'design.md'];

const storedSchema = z.object({
  version: z.literal(1, 'this release reads version 1'),
  blueprint: blueprintSchema,
  bugs: z.array(
    z.object({
      id: z.string(),
      kind: z.string(),
      difficulty: z.enum(DIFFICULTIES),
      description: z.string(),
      repro: routeSchema,
      rule: ruleSchema,
    }),
  ),
  routes: z.object({ clean: routeSchema, buggy: routeSchema }),
});

export type StoredGame = z.output<typeof storedSchema> & { folder: string };

/** Writes a folder for each game. It never writes over a set, which a model may have been paid for. */
export function writeGames(dir: string, games: readonly StudioGame[]): void {
  checkIsFree(dir);
  try {
    for (const { design, ...game } of games) {
      const folder = join(dir, game.blueprint.name);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, DESIGN_FILE), design);
      writeFileSync(join(folder, GAME_FILE), `${JSON.stringify(game, null, 1)}\n`);
    }
  } catch (cause) {
    throw new TaskError('store', `the games could not be written to ${dir}: ${messageOf(cause)}`, { cause });
  }
}

export function checkIsFree(dir: string): void {
  if (existsSync(dir) && entriesOf(dir).length > 0) {
    throw new TaskError('settings', `${dir} is not empty: remove it, or name another folder`);
  }
}

function entriesOf(dir: string): string[] {
  try {
    return readdirSync(dir).sort();
  } catch (cause) {
    throw new TaskError('settings', `${dir} is not a folder that can be read: ${messageOf(cause)}`, { cause });
  }
}

export function readJson(file: string): unknown {
  try {
    return JSON.parse(readText(file));
  } catch (cause) {
    throw new TaskError('store', `${file} cannot be read as JSON: ${messageOf(cause)}`, { cause });
  }
}

export function readGame(folder: string): StoredGame {
  const file = join(folder, GAME_FILE);
  return { ...parseOrExplain(storedSchema, readJson(file), file, 'store'), folder: resolve(folder) };
}

export function readDesign(folder: string): string {
  const file = join(folder, DESIGN_FILE);
  return existsSync(file) ? readText(file) : '';
}

/** The games of a set, or the one game that the folder holds. */
export function readGames(dir: string): StoredGame[] {
  const folders = [dir, ...entriesOf(dir).map((name) => join(dir, name))];
  const games = folders.filter((folder) => existsSync(join(folder, GAME_FILE))).map(readGame);
  if (games.length === 0) throw new TaskError('settings', `${dir} holds no game; "gametask studio" makes some`);
  return games;
}

export function definitionOf({ blueprint, bugs, folder }: StoredGame, clean: boolean): GameDefinition<State> {
  const played = clean ? blueprint : withBugs(blueprint, bugs);
  const name = clean ? `${blueprint.name} (clean)` : blueprint.name;
  return { name, connect: () => gameOf(played), docs: [DESIGN_FILE], source: join(folder, GAME_FILE) };
}

export interface StudioTask {
  game: GameDefinition<State>;
  goal: string;
  done(state: State): boolean;
}

/** A generated game's definition, and its tasks as `gameTask` and `play` take them. */
export function studioGame(
  folder: string,
  { clean = false } = {},
): { game: GameDefinition<State>; tasks: StudioTask[] } {
  const stored = readGame(folder);
  const game = definitionOf(stored, clean);
  const tasks = stored.blueprint.tasks.map(({ goal, done }) => ({
    game,
    goal,
    done: (state: State) => allHold(done, state),
  }));
  return { game, tasks };
}
