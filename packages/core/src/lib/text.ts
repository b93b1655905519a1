import { stripVTControlCharacters } from 'node:util';
import { redact } from './secrets.ts';

// Control characters but tab and newline, lone surrogates, non-characters, and marks that reorder what follows them.
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that is safe in a terminal and legal in XML: colour codes go, and other controls are spelt out. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const LONGEST_SECRET = 4096;

/** The start of a text. Secrets go first, since part of one would not be recognised. */
export function startOf(text: string, length: number): string {
  return redact(text.slice(0, length + LONGEST_SECRET)).slice(0, length);
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${startOf(text, length - 3).replace(/\p{Cs}$/u, '')}...`;
}

export function oneLine(text: string, length = 200): string {
  const line = printable(startOf(text, length * 20)).replace(/\s+/g, ' ');
  return clip(withoutCommands(line.trim()), length);
}

/** GitHub Actions obeys a line of output that starts with `::` or holds `##[`. */
export function withoutCommands(text: string): string {
  return text.replace(/^[ \t]*:(?=:)|##(?=\[)/gm, '$& ');
}

/** A file name in any script. It may be empty, and two texts may share one. */
export function slug(text: string): string {
  const words =
    printable(text)
      .normalize('NFC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.join('-')].slice(0, 48).join('').replace(/-$/, '');
}

/** `1,200 actions` */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** One word of a shell command. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{M}\p{N}_./@:+-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Lines of a label and a value, with the values in one column. */
export function aligned(rows: [label: string, value: string | undefined][]): string[] {
  const present = rows.filter(([, value]) => value);
  const width = Math.max(0, ...present.map(([label]) => label.length)) + 2;
  return present.map(([label, value]) => label.padEnd(width) + value);
}

/** In whatever currency the model's prices were given. */
export function money(amount: number): string {
  return amount.toFixed(amount < 1 ? 4 : 2);
}
