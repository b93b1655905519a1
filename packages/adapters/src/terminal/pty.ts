import { constants } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import type { GameContext } from '@gametask/core/base';
import { messageOf, TaskError } from '@gametask/core/base';
import type { IPty } from '@lydell/node-pty';
import crossSpawn from 'cross-spawn';
import { type Exit, exitOf } from '../crash.ts';
import { type Command, cannotStart, gameEnvironment, workingFolder } from '../process/command.ts';
import { type Family, watchFamily } from '../process/family.ts';

/** A reply keeps this many characters of its end. */
const REPLY_LIMIT = 1024 * 1024;
const PROMPT_WINDOW = 2000;

/** How cross-spawn would start a command. On Windows, that is through cmd.exe for a `.cmd` or `.bat`. */
const { _parse: resolveCommand } = crossSpawn as unknown as {
  _parse(
    command: string,
    args: string[],
    options: object,
  ): { command: string; args: string[]; options: { windowsVerbatimArguments?: boolean } };
};

/** A program on a pseudo-terminal, read one prompt at a time. */
export class Pty {
  exit: Exit | undefined;
  readonly family: Family;
  readonly #pty: IPty;
  readonly #prompt: RegExp;
  #output = '';
  #onChange = (): void => {};

  static async start(options: Command, prompt: string | RegExp, context: GameContext): Promise<Pty> {
    const cwd = workingFolder(options, context.root);
    const { spawn } = await import('@lydell/node-pty').catch((cause) => {
      throw new TaskError('adapter', `terminal needs the package @lydell/node-pty: ${messageOf(cause)}`, { cause });
    });
    try {
      // A wide, dumb terminal keeps programs from wrapping and redrawing lines.
      const settings = { name: 'dumb', cols: 2000, rows: 1000, cwd, env: gameEnvironment(options.env, context) };
      const { command, args, options: how } = resolveCommand(options.command, options.args ?? [], settings);
      return new Pty(spawn(command, how.windowsVerbatimArguments ? args.join(' ') : args, settings), prompt);
    } catch (error) {
      throw cannotStart(options, cwd, error as Error);
    }
  }

  private constructor(pty: IPty, prompt: string | RegExp) {
    this.#pty = pty;
    this.#prompt =
      typeof prompt === 'string'
        ? new RegExp(`${prompt.trimEnd().replace(/[^\w\s]/g, '\\$&')} *$`)
        : new RegExp(`(?:${prompt.source}) *(?![^])`, prompt.flags.replace(/[gy]/g, ''));
    this.family = watchFamily(pty.pid);
    pty.onData((data) => {
      this.#output += data;
      if (this.#output.length > 2 * REPLY_LIMIT) this.#output = this.#output.slice(-REPLY_LIMIT);
      this.#onChange();
    });
    pty.onExit(({ exitCode, signal }) => {
      const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
      this.exit = exitOf(exitCode, name);
      this.#onChange();
    });
  }

  /** What has been printed since the last reply. */
  get unread(): string {
    return plain(this.#output);
  }

  /** Types a line, if given, and returns what is printed up to the next prompt or the exit, without the echo. */
  async exchange(line?: string): Promise<string> {
    const early = this.unread;
    if (line !== undefined) {
      this.#output = '';
      if (!this.exit) this.#pty.write(`${line}\r`);
    }
    await new Promise<void>((resolve) => {
      this.#onChange = () => (this.exit || this.#atPrompt(line)) && resolve();
      this.#onChange();
    });
    this.#onChange = () => {};
    const text = this.unread;
    this.#output = '';
    const reply = text.slice(0, -PROMPT_WINDOW) + text.slice(-PROMPT_WINDOW).replace(this.#prompt, '');
    return (line === undefined ? reply : early + withoutEcho(reply, line.trim())).trim();
  }

  #atPrompt(line: string | undefined): boolean {
    // The echo of a line comes first, and may itself end like a prompt.
    if (line !== undefined && !this.#output.includes('\n')) return false;
    return this.#prompt.test(plain(this.#output.slice(-PROMPT_WINDOW)));
  }
}

/** A line typed just before a line editor takes over the terminal is echoed by both. */
function withoutEcho(reply: string, typed: string): string {
  const lines = reply.split('\n');
  const first = lines.findIndex((line, index) =>
    index === 0 ? !line.trimEnd().endsWith(typed) : line.trim() !== typed,
  );
  return first < 0 ? '' : lines.slice(first).join('\n');
}

function plain(output: string): string {
  return stripVTControlCharacters(output).replaceAll('\r', '');
}

/** A pty forks before it looks for the program, so a missing one shows only as this line. */
export function execFailure(options: Command, root: string, output: string): TaskError | undefined {
  const reason = /^execvp\(3\) failed\.: (.*)/.exec(output)?.[1];
  if (reason === undefined) return undefined;
  const code = { 'No such file or directory': 'ENOENT', 'Permission denied': 'EACCES' }[reason];
  return cannotStart(options, workingFolder(options, root), Object.assign(new Error(reason), { code }));
}
