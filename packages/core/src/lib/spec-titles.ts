import { slug } from './text.ts';

// A runner knows the tests of this run. A spec may have others on another machine of a CI matrix: behind a condition,
// or with a title made from a variable. Its source is the only witness of those.

// The text that `player.play` takes is a goal, which often reads like its test's old title.
const FIRST_ARGUMENT = /(?<!\.play)\(\s*(['"`])((?:\\.|(?!\1)[^\\\n])*)\1\s*([,+])/g;
const COMMENT = /^[ \t]*(?:\/\/.*|\/\*[\s\S]*?\*\/)/gm;
const VARIABLE = /\$\{[^}]*\}|\$\p{L}[\p{L}\p{N}_.]*|%[#$sdifjoO]/u;

/** The fixed parts of each text that may be a title, between which anything may stand. */
export function titlePatterns(source: string): string[][] {
  return [...source.replace(COMMENT, '').matchAll(FIRST_ARGUMENT)]
    .map(([, , text = '', next]) => [...text.replace(/\\(.)/g, '$1').split(VARIABLE), ...(next === '+' ? [''] : [])])
    .filter((parts) => slug(parts.join('')) !== '');
}

export function fitsPattern(title: string, parts: string[]): boolean {
  const escaped = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^${escaped.join('.*')}$`, 's').test(title);
}

/** Whether the source could declare a test with these titles, which is none of `declared`. */
export function mayDeclare(source: string, titles: string[], declared: string[][]): boolean {
  const patterns = titlePatterns(source);
  const seen = new Set(declared.flat());
  const unseen = titles.filter((title) => !seen.has(title));
  return unseen.length > 0 && unseen.every((title) => patterns.some((parts) => fitsPattern(title, parts)));
}
