import { readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf, TaskError } from '../../lib/errors.ts';
import { importFile, readText } from '../../lib/text-file.ts';

export interface ConfigFile {
  path: string;
  config: unknown;
}

const EXTENSIONS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json', 'yaml', 'yml'];
const MEANT_AS_CONFIG = /^gametask\.config\.(?:[cm]?[jt]s|json[c5]?|ya?ml|toml)(?:\.txt)?$/i;
const found = new Map<string, Promise<ConfigFile | undefined>>();

/** The file at `path`, or the nearest `gametask.config.*` from `folder` up to the package's root. Read once. */
export function findConfig(folder: string, path?: string): Promise<ConfigFile | undefined> {
  const key = path ?? folder;
  if (!found.has(key)) found.set(key, readConfig(folder, path));
  return found.get(key) as Promise<ConfigFile | undefined>;
}

/** Not cosmiconfig's search, since loading it only to find no file would cost every test file some 20 ms. */
function nearest(folder: string): string | undefined {
  const names = namesIn(folder);
  const name = EXTENSIONS.map((extension) => `gametask.config.${extension}`).find((name) => names.includes(name));
  if (name) return join(folder, name);
  // Passing over it would drop its rules without a word.
  const misnamed = names.find((name) => MEANT_AS_CONFIG.test(name));
  if (misnamed) {
    const advice = `name it gametask.config, with one of .${EXTENSIONS.join(', .')}`;
    throw new TaskError('settings', `${join(folder, misnamed)} cannot be read: ${advice}`);
  }
  return names.includes('package.json') || dirname(folder) === folder ? undefined : nearest(dirname(folder));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A folder above the project need not be open to us.
    return [];
  }
}

async function readConfig(folder: string, given: string | undefined): Promise<ConfigFile | undefined> {
  const path = given ?? nearest(resolve(folder));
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
