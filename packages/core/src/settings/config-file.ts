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
  if (!found.has(key)) found.set(key, search(folder, path));
  return found.get(key) as Promise<ConfigFile | undefined>;
}

async function search(folder: string, path: string | undefined): Promise<ConfigFile | undefined> {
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
    searchStrategy: 'project',
    searchPlaces: EXTENSIONS.map((extension) => `gametask.config.${extension}`),
    // cosmiconfig's own TypeScript loader needs the compiler, and its JSON loader trips on a BOM.
    loaders: {
      ...Object.fromEntries(EXTENSIONS.slice(0, 6).map((extension) => [`.${extension}`, code])),
      '.json': named((file) => JSON.parse(readText(file))),
    },
  });
  try {
    const result = await (path ? explorer.load(path) : explorer.search(folder));
    return result ? { path: result.filepath, config: result.config ?? {} } : undefined;
  } catch (cause) {
    throw new TaskError('settings', messageOf(cause), { cause });
  }
}
