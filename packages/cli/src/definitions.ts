import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { GameDefinition, Host, Json } from '@gametask/core/base';
import { importFile, isRecord, messageOf, TaskError } from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';
import { createSession, resolveSettings } from '@gametask/core/engine';
import { type Command, InvalidArgumentError } from 'commander';
import { type Found, isTitled, readSpec } from './read-spec.ts';

export interface GameChoice {
  game?: string;
  test?: string;
  seed?: number;
  setup?: Json;
  headed?: boolean;
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}

const integer = (text: string): number => (text.startsWith('-') ? -wholeNumber(text.slice(1)) : wholeNumber(text));

function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('Expected JSON, such as \'{"level": 5}\'.');
  }
}

/** Adds the argument and options with which a command picks a game and starts it. */
export function withGameChoice(command: Command): Command {
  return command
    .argument('[file]', "the module that exports the game's definition (default: the project's only *.game.* file)")
    .option('--game <name>', 'which definition, if the file exports several')
    .option('--test <title>', 'the file is a spec: take the game and the settings of this test')
    .option('--seed <number>', 'in place of the seed in the settings', integer)
    .option('--setup <json>', "passed to the game's reset", json)
    .option('--headed', 'show a browser game in a window');
}

async function onlyGameFile(): Promise<string> {
  const { glob } = await import('tinyglobby');
  const files = (await glob('**/*.game.{ts,mts,cts,js,mjs,cjs}', { ignore: ['**/node_modules/**', 'dist/**'] })).sort();
  if (files.length === 1) return files[0] as string;
  const found = files.length === 0 ? 'no *.game.ts is here; "gametask init" writes one' : files.slice(0, 10).join(', ');
  throw new TaskError('settings', `name the file that defines the game: ${found}`);
}

/** Generous, so that a definition with a mistake in it is found and told of the mistake. */
function isDefinition(value: unknown): boolean {
  return isRecord(value) && (Object.hasOwn(value, 'source') || Object.hasOwn(value, 'connect'));
}

export async function exportsOf(file: string): Promise<Record<string, unknown>> {
  if (!existsSync(file)) throw new TaskError('settings', `${file} does not exist`);
  return importFile(resolve(file)).catch((cause: unknown) => {
    throw new TaskError('settings', `${file} does not load: ${messageOf(cause)}`, { cause });
  });
}

export async function loadDefinition(
  given: string | undefined,
  name: string | undefined,
): Promise<GameDefinition<unknown>> {
  const file = given ?? (await onlyGameFile());
  const games = Object.entries(await exportsOf(file)).filter((entry): entry is [string, GameDefinition<unknown>] =>
    isDefinition(entry[1]),
  );
  const fitting = new Set(
    games.filter(([key, game]) => !name || key === name || game.name === name).map(([, game]) => game),
  );
  if (fitting.size === 1) return [...fitting][0] as GameDefinition<unknown>;
  if (games.length === 0) throw new TaskError('settings', `${file} exports nothing that defineGame made`);
  throw new TaskError('settings', `${file} exports ${games.map(([key]) => key).join(', ')}; choose one with --game`);
}

async function gameOfTest(spec: string | undefined, title: string): Promise<Found> {
  if (!spec || !existsSync(spec)) throw new TaskError('settings', '--test needs the spec that declares the test');
  const { declared } = await readSpec(resolve(spec), title).catch((cause: unknown) => {
    throw new TaskError('settings', `${spec} does not load outside its runner: ${messageOf(cause)}`, { cause });
  });
  const [found, twin] = declared.filter((one) => isTitled(one, title));
  if (found && (!twin || twin.game === found.game)) return found;
  throw new TaskError('settings', `${spec} has ${found ? 'more than one' : 'no'} game test with the title "${title}"`);
}

/** The chosen game, with the settings that the choice and its test give it. */
export async function chosenGame(file: string | undefined, choice: GameChoice): Promise<Found> {
  const { game, settings } = choice.test
    ? await gameOfTest(file, choice.test)
    : { game: await loadDefinition(file, choice.game), settings: {} };
  const { seed, setup } = { ...settings, ...choice };
  return { game, settings: { ...settings, seed, setup } };
}

/** A session on the chosen game, not yet reset. */
export async function openSession(
  file: string | undefined,
  choice: GameChoice,
  onWire?: Host['onWire'],
): Promise<Session<unknown>> {
  const { game, settings } = await chosenGame(file, choice);
  const host = { fixtures: { headed: choice.headed }, onWire };
  return createSession(game, await resolveSettings(game, settings, host), host);
}
