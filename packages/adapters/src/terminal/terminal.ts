import { inspect } from 'node:util';
import type { Action, Awaitable, Connect, Game, GameContext, Observation, ResetOptions } from '@gametask/core/base';
import { callUser, isRecord, TaskError } from '@gametask/core/base';
import { deathOf } from '../crash.ts';
import { type Command, checkCommand } from '../process/command.ts';
import { isLoggerLine, isTrace } from '../process/error-lines.ts';
import { GameLog, type LogOptions } from '../process/log.ts';
import type { Untyped } from '../untyped.ts';
import { awaitUser } from '../user-code.ts';
import { closeOnAbort, withErrors } from '../wire/game.ts';
import { execFailure, Pty } from './pty.ts';

/** A terminal drops what is typed past its line buffer, which is 1,024 bytes on macOS. */
const LINE_BYTES = 1000;
const REPLIES_IN_A_ROW = 10;

export interface TerminalTurn<State> {
  /** What the game printed, without the echo, the prompt and colour codes. */
  text: string;
  /** Both are undefined after a reset. */
  previous: State | undefined;
  action: Action | undefined;
  /** Types one more line, such as "inventory", and returns the reply. Empty once the game has ended. */
  ask(line: string): Promise<string>;
}

export interface TerminalOptions<State> extends Command, LogOptions {
  /** What the output ends with when the game waits for a line. */
  prompt: string | RegExp;
  /** Lines to type after each start. */
  startup?: string[] | ((options: ResetOptions) => string[]);
  /** Questions that the game asks unprompted, each with the line that answers it. */
  replies?: [question: RegExp, answer: string][];
  /** The line for an action. By default, its kind and then its values: `{ kind: 'take', item: 'lamp' }` is "take lamp". */
  line?(action: Action): string;
  /** By default, the state is `{ text }`. */
  parse?(turn: TerminalTurn<State>): Awaitable<Observation<State>>;
}

/** Plays a program that only reads and prints text. Each reset starts it anew. */
export function terminal<State = Untyped>(options: TerminalOptions<State>): Connect<State> {
  return (context) => {
    checkCommand('terminal', options);
    if (!(options.prompt instanceof RegExp) && (typeof options.prompt !== 'string' || options.prompt.trim() === '')) {
      throw new TaskError('settings', 'terminal: prompt must be the text or RegExp that the game shows when it waits');
    }
    return terminalGame(options, context);
  };
}

function terminalGame<State>(options: TerminalOptions<State>, context: GameContext): Game<State> {
  let starting: Promise<Pty> | undefined;
  let pty: Pty;
  let log: GameLog;
  let state: State | undefined;
  let closed = false;

  async function stop(): Promise<void> {
    await (await starting?.catch(() => undefined))?.family.end();
  }

  function checkAlive(): void {
    if (closed) throw new TaskError('aborted', 'the connection to the game was closed');
    if (pty?.exit && !pty.exit.clean) throw deathOf(pty.exit, log);
  }

  async function exchange(line?: string): Promise<string> {
    const text = await pty.exchange(line);
    for (const printed of text.split('\n')) log.add('terminal', printed);
    return text;
  }

  async function type(line: string): Promise<string> {
    let last = await exchange(line);
    let text = last;
    for (let count = 0; !pty.exit; count++) {
      const reply = options.replies?.find(([question]) => last.search(question) >= 0);
      if (!reply) break;
      if (count === REPLIES_IN_A_ROW) {
        throw new TaskError('adapter', `terminal: the reply "${reply[1]}" does not stop the question ${reply[0]}`);
      }
      last = await exchange(reply[1]);
      text += `\n${last}`;
    }
    return text;
  }

  async function observe(text: string, action?: Action): Promise<Observation<State>> {
    checkAlive();
    const { parse = (): Observation<State> => ({ state: { text } as State }) } = options;
    // A crash under `ask` is the game's, whatever the parser then made of the reply.
    const parsed = await awaitUser('terminal: parse', () =>
      parse({ text, previous: state, action, ask: type }),
    ).finally(checkAlive);
    if (!isRecord(parsed) || parsed.state === undefined) {
      throw new TaskError('observation', 'terminal: parse must return an observation, such as { state }');
    }
    state = parsed.state;
    // "Error: unknown command" is how many of these games talk to their player, so a level alone does not count.
    const logged = log.takeErrors().filter((error) => options.logErrors || isTrace(error) || isLoggerLine(error));
    return withErrors({ text, ...parsed, ...(pty.exit && { over: true }) }, logged);
  }

  return {
    async reset(resetOptions) {
      await stop();
      if (closed) checkAlive();
      starting = Pty.start(options, options.prompt, context);
      pty = await starting;
      log = new GameLog(options);
      state = undefined;
      const { startup = [] } = options;
      const texts = [await exchange()];
      const lines = Array.isArray(startup) ? startup : callUser('terminal: startup', () => startup(resetOptions));
      for (const line of lines) texts.push(await type(line));
      const text = texts.filter(Boolean).join('\n');
      if (pty.exit && !closed) {
        const message = `"${options.command}" ${pty.exit.how} before it was ready to play.${log.lastLines()}`;
        throw execFailure(options, context.root, text) ?? new TaskError('adapter', message);
      }
      pty.family.look();
      return observe(text);
    },
    async act(action) {
      checkAlive();
      if (pty.exit) return { state: state as State, text: 'The game has ended.', rejected: true, over: true };
      const line = callUser('terminal: line', () => (options.line ?? wordsOf)(action));
      if (typeof line !== 'string') throw new TaskError('predicate', 'terminal: line must return a string');
      // A newline would type a second command, and Ctrl-C or Ctrl-D would end the game.
      if (/\p{Cc}/u.test(line) || Buffer.byteLength(line) > LINE_BYTES) {
        throw new TaskError('no-such-action', `a line has at most ${LINE_BYTES} bytes and no control characters`);
      }
      return observe(await type(line), action);
    },
    lateErrors() {
      checkAlive();
      return [];
    },
    explainHang() {
      const printed = pty?.unread.slice(-1000).trim();
      return `The prompt ${inspect(options.prompt)} did not come. ${printed ? `The game printed:\n${printed}` : 'The game printed nothing.'}`;
    },
    close: closeOnAbort(context.signal, () => {
      closed = true;
      return stop();
    }),
  };
}

function wordsOf({ kind, ...params }: Action): string {
  return [kind, ...Object.values(params)].join(' ');
}
