import { stripVTControlCharacters } from 'node:util';
import { excerpt } from '../excerpt.ts';
import { isErrorLine, isTrace } from './error-lines.ts';

const TAIL_LINES = 30;
const LINE_CHARS = 1000;
const TRACE_LINES = 60;
const ERRORS_PER_STEP = 1000;

export interface LogOptions {
  /** Which lines of the game's log are errors. By default: error levels and stack traces. `false` for none. */
  logErrors?: RegExp | false;
}

/** The end of a game's log and the errors in it, in bounded memory however much the game prints. */
export class GameLog {
  /** Grows with every line. */
  count = 0;
  readonly #isError: (line: string) => boolean;
  #tail: string[] = [];
  #errors = new Map<string, string[]>();
  /** For each stream, the error whose trace may go on. */
  #open = new Map<string, string[]>();

  constructor({ logErrors }: LogOptions = {}) {
    this.#isError = logErrors === undefined ? isErrorLine : (line) => logErrors && line.search(logErrors) >= 0;
  }

  add(stream: string, raw: string): void {
    this.count++;
    const short = excerpt(raw, LINE_CHARS);
    const line = short.includes('\x1b') ? stripVTControlCharacters(short) : short;
    if (line.trim() === '') return;
    if (this.#tail.push(line) > 2 * TAIL_LINES) this.#tail = this.#tail.slice(-TAIL_LINES);

    const open = this.#open.get(stream);
    if (open && /^(?:\s|Caused by: )/.test(line) && !this.#isError(line.replace(/^Caused by: /, ' '))) {
      if (open.length < TRACE_LINES) open.push(line);
      return;
    }
    this.#open.delete(stream);
    // Python names the exception after its frames.
    if (open?.[0]?.startsWith('Traceback (')) open.unshift(line);
    else if (this.#isError(line)) this.#begin(stream, line);
  }

  #begin(stream: string, line: string): void {
    const key = line.startsWith('Traceback (') ? String(this.count) : line;
    if (this.#errors.has(key) || this.#errors.size >= ERRORS_PER_STEP) return;
    const error = [line];
    this.#errors.set(key, error);
    this.#open.set(stream, error);
  }

  get holdsTrace(): boolean {
    return this.#errors.size > 0 && [...this.#errors.values()].some((lines) => isTrace(lines.join('\n')));
  }

  /** Drops the errors that name `word`, among those logged since the line count was `since`. */
  forget(word: string, since: number): void {
    const recent = this.#tail.slice(Math.max(0, this.#tail.length - (this.count - since)));
    for (const [key, [headline = '']] of this.#errors) {
      if (headline.includes(word) && recent.includes(headline)) this.#errors.delete(key);
    }
  }

  /** The errors since the last call, each as its headline and then its trace. */
  takeErrors(): string[] {
    if (this.#errors.size === 0) return [];
    const errors = [...this.#errors.values()].map((lines) => lines.join('\n'));
    this.#errors.clear();
    this.#open.clear();
    return [...new Set(errors)];
  }

  /** A paragraph to append to a message; empty if the game printed nothing. */
  lastLines(): string {
    const lines = this.#tail.slice(-TAIL_LINES).map((line) => `\n  ${line}`);
    return lines.length > 0 ? `\nIts last output:${lines.join('')}` : '';
  }
}
