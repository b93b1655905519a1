import { stripVTControlCharacters } from 'node:util';
import type { Observation } from '@gametask/core/base';
import { consoleError } from '@gametask/core/base';
import { excerpt } from '../excerpt.ts';
import { isErrorLine, isFrame, isLowerLevel, isTrace, mayBeStory } from './error-lines.ts';

const TAIL_LINES = 30;
const LINE_CHARS = 1000;
const TRACE_LINES = 60;
const ERRORS_PER_STEP = 1000;
/** Where a game may also print its story. */
const PLAYERS_STREAMS = ['stdout', 'answers', 'messages'];

export interface LogOptions {
  /** Which lines of the game's log are errors. By default: error levels and stack traces. `false` for none. */
  logErrors?: RegExp | false;
}

export interface LogRules extends LogOptions {
  /** For an engine whose errors can be told from its noise only with their traces. */
  counts?(error: string): boolean;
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
  /** For each stream, the last line, which heads a trace that may follow. */
  readonly #previous = new Map<string, string>();
  /** Where each error came from. */
  readonly #streams = new WeakMap<string[], string>();
  readonly #byForm: boolean;
  readonly #counts: LogRules['counts'];

  constructor({ logErrors, counts }: LogRules = {}) {
    this.#byForm = logErrors === undefined;
    this.#counts = counts;
    this.#isError = logErrors === undefined ? isErrorLine : (line) => logErrors && line.search(logErrors) >= 0;
  }

  add(stream: string, raw: string): void {
    const line = this.#keep(raw);
    if (line.trim() === '') return;

    const open = this.#open.get(stream);
    const previous = this.#previous.get(stream);
    const frame = this.#byForm && isFrame(line);
    const indented = /^(?:\s|Caused by: )/.test(line) && !this.#isError(line.replace(/^Caused by: /, ' '));
    // Go's functions are not indented, and only the line after each shows that it is a frame.
    const inGoTrace =
      open?.some((earlier) => earlier.startsWith('goroutine ')) && /^(?:created by |\S+\(.*\)$)/.test(line);
    this.#previous.set(stream, line);
    if (open && (frame || indented || inGoTrace)) {
      if (open.length < TRACE_LINES) open.push(line);
      return;
    }
    this.#open.delete(stream);
    // Python names the exception after its frames.
    if (open?.[0]?.startsWith('Traceback (')) open.unshift(line);
    else if (this.#isError(line)) this.#begin(stream, line);
    else if (frame && previous !== undefined && isLowerLevel(previous)) this.#open.set(stream, [previous, line]);
    else if (frame) this.#begin(stream, ...(previous === undefined ? [line] : [previous, line]));
  }

  /** A call of `console.error`, which is an error whatever its form. */
  addConsoleError(text: string): void {
    const lines = text.split('\n', TRACE_LINES);
    const error = this.#byForm ? consoleError([text]) : undefined;
    if (error) this.#begin('console', ...error.split('\n', TRACE_LINES).map((line) => excerpt(line, LINE_CHARS)));
    for (const line of lines) {
      if (this.#byForm) this.#keep(line);
      else this.add('stderr', line);
    }
  }

  /** Returns the line as it is kept. */
  #keep(raw: string): string {
    this.count++;
    const short = excerpt(raw, LINE_CHARS);
    const line = short.includes('\x1b') ? stripVTControlCharacters(short) : short;
    if (line.trim() === '') return '';
    if (this.#tail.push(line) > 2 * TAIL_LINES) this.#tail = this.#tail.slice(-TAIL_LINES);
    return line;
  }

  #begin(stream: string, ...error: string[]): void {
    const [line = ''] = error;
    const key = line.startsWith('Traceback (') ? String(this.count) : line;
    // A repeated error's trace is read, and dropped with it.
    this.#open.set(stream, error);
    this.#streams.set(error, stream);
    const known = this.#errors.get(key);
    if (known ? known.length === 1 && this.#isTalk(known) : this.#errors.size < ERRORS_PER_STEP)
      this.#errors.set(key, error);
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

  /** The errors since the last call, each as its headline and then its trace. `seen` is the answer that they came with. */
  takeErrors(seen?: Observation<unknown>): string[] {
    this.#previous.clear();
    if (this.#errors.size === 0) return [];
    const errors = [...this.#errors.values()]
      .filter((lines) => !this.#isTalk(lines, seen))
      .map((lines) => lines.join('\n'))
      .filter((error) => this.#counts?.(error) ?? true);
    this.#errors.clear();
    this.#open.clear();
    return [...new Set(errors)];
  }

  /** Whether a line that looks like an error is the game talking to its player. */
  #isTalk(lines: string[], seen?: Observation<unknown>): boolean {
    const [headline = ''] = lines;
    const stream = this.#streams.get(lines) ?? '';
    if (!this.#byForm || isTrace(lines.join('\n'))) return false;
    if (stream === 'console') return seen?.rejected === true;
    if (!PLAYERS_STREAMS.includes(stream)) return false;
    return mayBeStory(headline) || (typeof seen?.text === 'string' && seen.text.includes(headline.trim()));
  }

  /** A paragraph to append to a message; empty if the game printed nothing. */
  lastLines(): string {
    const lines = this.#tail.slice(-TAIL_LINES).map((line) => `\n  ${line}`);
    return lines.length > 0 ? `\nIts last output:${lines.join('')}` : '';
  }
}
