import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf, TaskError } from '../game/errors.ts';
import { importFile, readText } from './files.ts';

export interface ConfigFile {
  path: string;
  config: unknown;
}

const EXTENSIONS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json', 'yaml', 'yml'];
const found = new Map<string, Promise<ConfigFile | undefined>>();

/** The file at `path`, or the nearest `gametask.config.*` from `folder` up to the package's root. Read once. */
export function findConfig(folder: string, path?: string): Promise<ConfigFile | undefined> {
  const key = path ?? folder;
  if (!found.has(key)) found.set(key, read(path ?? nearest(resolve(folder))));
  return found.get(key) as Promise<ConfigFile | undefined>;
}

/** Not cosmiconfig's search, since loading it only to find no file would cost every test file some 20 ms. */
function nearest(folder: string): string | undefined {
  const file = EXTENSIONS.map((extension) => join(folder, `gametask.config.${extension}`)).find(existsSync);
  const top = existsSync(join(folder, 'package.json')) || dirname(folder) === folder;
  return file ?? (top ? undefined : nearest(dirname(folder)));
}

async function read(path: string | undefined): Promise<ConfigFile | undefined> {
  if (!path) return undefined;
  const { cosmiconfig } = await import('cosmiconfig');
  const named =
    (load: (file: string) => unknown) =>
    async (file: string): Promise<unknown> => {
      try {
        return await load(file);
      } catch (cause) {
        throw new TaskError('settings', `${file}: ${messageOf(cause)}`, { cause });
      }
    };
  const code = named(async (file) => ((await importFile(file)) as { default?: unknown }).default ?? {});
  const explorer = cosmiconfig('gametask', {
    // cosmiconfig's own TypeScript loader needs the compiler, and its JSON loader trips on a BOM.
    loaders: {
      ...Object.fromEntries(EXTENSIONS.slice(0, 6).map((extension) => [`.${extension}`, code])),
      '.json': named((file) => JSON.parse(readText(file))),
    },
  });
  try {
    const result = await explorer.load(path);
    return result ? { path: result.filepath, config: result.config ?? {} } : undefined;
  } catch (cause) {
    throw new TaskError('settings', messageOf(cause), { cause });
  }
}
