import { stripVTControlCharacters } from 'node:util';
import { clearTimeout, setTimeout } from '@gametask/core/base';

/** A reply keeps this many characters of its end. */
const REPLY_LIMIT = 1024 * 1024;
const PROMPT_WINDOW = 2000;

export interface ReplyOptions {
  /** What the output ends with when the game waits for a line. */
  prompt?: string | RegExp;
  /** A reply ends only after this many milliseconds of silence. For a game with no prompt, or with several a turn. */
  quiet?: number;
}

/** Cuts what a game prints into one reply for each line that is typed. */
export class Replies {
  readonly #prompt: RegExp | undefined;
  readonly #quiet: number | undefined;
  readonly #echoes: boolean;
  #output = '';
  #typed: string | undefined;
  #ended = false;
  #onChange = (): void => {};

  constructor({ prompt, quiet }: ReplyOptions, { echoes }: { echoes: boolean }) {
    this.#quiet = quiet;
    this.#echoes = echoes;
    this.#prompt =
      typeof prompt === 'string'
        ? new RegExp(`${prompt.trimEnd().replace(/[^\w\s]/g, '\\$&')} *$`)
        : prompt && new RegExp(`(?:${prompt.source}) *(?![^])`, prompt.flags.replace(/[gy]/g, ''));
  }

  add(data: string): void {
    if (data === '') return;
    this.#output += data;
    if (this.#output.length > 2 * REPLY_LIMIT) this.#output = this.#output.slice(-REPLY_LIMIT);
    this.#onChange();
  }

  end(): void {
    this.#ended = true;
    this.#onChange();
  }

  /** What has been printed since the last reply. */
  get unread(): string {
    return plain(this.#output);
  }

  /** Whether the reply is all there, but for the silence after it. */
  get isWhole(): boolean {
    if (this.#ended) return true;
    // The echo of a line comes first, and may itself end like a prompt.
    if (this.#echoes && this.#typed !== undefined && !this.#output.includes('\n')) return false;
    // A game may say nothing to a line, but one that is starting has yet to speak.
    if (!this.#prompt) return this.#typed !== undefined || this.#output !== '';
    return this.#prompt.test(plain(this.#output.slice(-PROMPT_WINDOW)));
  }

  /** What is printed up to the next prompt or the end, without the echo of `line`, which is about to be typed. */
  async next(line?: string): Promise<string> {
    const early = line === undefined ? '' : this.unread;
    if (line !== undefined) this.#output = '';
    this.#typed = line;
    let silence: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      this.#onChange = () => {
        clearTimeout(silence);
        if (!this.isWhole) return;
        if (this.#ended || !this.#quiet) resolve();
        else silence = setTimeout(resolve, this.#quiet);
      };
      this.#onChange();
    });
    this.#onChange = () => {};
    const reply = this.take();
    return (line === undefined ? reply : early + withoutEcho(reply, line.trim(), this.#echoes)).trim();
  }

  /** What has been printed so far, without a prompt at its end. */
  take(): string {
    const text = this.unread;
    this.#output = '';
    return text.slice(0, -PROMPT_WINDOW) + text.slice(-PROMPT_WINDOW).replace(this.#prompt ?? '', '');
  }
}

/** A line typed just before a line editor takes over the terminal is echoed by both. */
function withoutEcho(reply: string, typed: string, echoes: boolean): string {
  const lines = reply.split('\n');
  const first = lines.findIndex((line, index) =>
    index === 0 && echoes ? !line.trimEnd().endsWith(typed) : line.trim() !== typed,
  );
  return first < 0 ? '' : lines.slice(first).join('\n');
}

function plain(output: string): string {
  return stripVTControlCharacters(output).replaceAll('\r', '');
}
