import { SourceMap } from 'node:module';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Inspector } from '../../contract/lines.ts';
import { readText } from '../../lib/text-file.ts';
import { codePointsIn } from './statements.ts';

/** A statement of one of the game's files. */
export interface Statement {
  offset: number;
  file: string;
  line: number;
  reached: boolean;
}

/** A script's statements, by where their function ends. */
export type Statements = Map<number, Statement[]>;

const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)/gm;
const INLINE_MAP = /^data:[^,]*;base64,/;

/** The statements of a script that come from `files`, which are absolute. */
export async function statementsOf(
  { url, source }: { url: string; source: string },
  files: readonly string[],
  inspector: Inspector,
): Promise<Statements> {
  const address = isAbsolute(url) ? pathToFileURL(url) : new URL(url);
  const place = (await mappedPlace(address, source, files, inspector)) ?? ownPlace(address, source, files);
  const statements: Statements = new Map();
  for (const { offset, line, column, functionEnd } of place ? codePointsIn(source) : []) {
    const where = place?.(line, column);
    if (!where) continue;
    if (!statements.has(functionEnd)) statements.set(functionEnd, []);
    statements.get(functionEnd)?.push({ offset, ...where, reached: false });
  }
  return statements;
}

type LineFinder = (line: number, column: number) => Pick<Statement, 'file' | 'line'> | undefined;

async function mappedPlace(
  script: URL,
  source: string,
  files: readonly string[],
  inspector: Inspector,
): Promise<LineFinder | undefined> {
  const link = [...source.matchAll(MAP_COMMENT)].at(-1)?.[1];
  if (!link) return undefined;
  const base = INLINE_MAP.test(link) ? script : new URL(link, script);
  // A page must not be able to send us to another server, or to a file of this machine.
  if (base.protocol !== script.protocol || base.host !== script.host) return undefined;
  const text = INLINE_MAP.test(link)
    ? Buffer.from(link.replace(INLINE_MAP, ''), 'base64').toString()
    : base.protocol === 'file:'
      ? readText(fileURLToPath(base))
      : await inspector.download?.(base.href);
  const map = new SourceMap(JSON.parse(text ?? ''));
  const { sources, sourceRoot } = map.payload;
  const within = sourceRoot ? sourceRoot.replace(/\/?$/, '/') : '';
  const own = new Map(sources.map((name) => [name, fileAt(new URL(within + name, base), files)]));
  if (![...own.values()].some(Boolean)) return undefined;
  return (line, column) => {
    const entry = map.findEntry(line, column);
    // What a compiler has added has no entry, and would be given the one before it.
    if (!('originalSource' in entry) || entry.generatedLine !== line) return undefined;
    // Some maps have one entry for each line.
    if (entry.generatedColumn !== column && entry.generatedColumn !== 0) return undefined;
    const file = own.get(entry.originalSource);
    return file ? { file, line: entry.originalLine + 1 } : undefined;
  };
}

function ownPlace(script: URL, source: string, files: readonly string[]): LineFinder | undefined {
  const file = fileAt(script, files);
  if (!file) return undefined;
  // A script may stand in the middle of a page.
  const [before = '', after] = file.endsWith('.html')
    ? readText(file).replaceAll('\r\n', '\n').split(source)
    : ['', ''];
  const firstLine = before.split('\n').length;
  return after === undefined ? undefined : (line) => ({ file, line: firstLine + line });
}

/** A server's root may be any folder, so a page's script is the shortest of the files whose path ends as its own does. */
function fileAt(url: URL, files: readonly string[]): string | undefined {
  if (url.protocol === 'file:') return files.find((file) => file === fileURLToPath(url));
  const path = decodeURIComponent(url.pathname).replace(/\/$/, '/index.html');
  const fitting = files.filter((file) => file.replaceAll('\\', '/').endsWith(path) || path.endsWith(file));
  return fitting.sort((a, b) => a.length - b.length)[0];
}
