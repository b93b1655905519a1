import { inspect } from 'node:util';
import type { Action, Awaitable, Connect, Game, GameContext, Observation, ResetOptions } from '@gametask/core/base';
import { callUser, isRecord, TaskError } from '@gametask/core/base';
import type { ServerOptions } from '../network/server.ts';
import { served } from '../network/sharing.ts';
import { type Command, checkCommand } from '../process/command.ts';
import { isLoggerLine, isTrace } from '../process/error-lines.ts';
import { GameLog, type LogOptions } from '../process/log.ts';
import type { Untyped } from '../untyped.ts';
import { awaitUser } from '../user-code.ts';
import type { DeterministicOptions } from '../virtual/deterministic.ts';
import { closeOnAbort, withErrors } from '../wire/game.ts';
import type { Line } from './line.ts';
import { execFailure, startPty } from './pty.ts';
import type { ReplyOptions } from './replies.ts';
import { dial } from './socket.ts';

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

interface Dialogue<State> extends ReplyOptions, LogOptions {
  /** Lines to type after each start. */
  startup?: string[] | ((options: ResetOptions) => string[]);
  /** Questions that the game asks unprompted, each with the line that answers it. */
  replies?: [question: RegExp, answer: string][];
  /** The line for an action. By default, its kind and then its values: `{ kind: 'take', item: 'lamp' }` is "take lamp". */
  line?(action: Action): string;
  /** By default, the state is `{ text }`. */
  parse?(turn: TerminalTurn<State>): Awaitable<Observation<State>>;
}

export interface TerminalOptions<State> extends Command, Dialogue<State> {}

/** `url` is `telnet://host:port`, or `tcp://host:port` for bare lines. */
export interface TerminalServerOptions<State> extends ServerOptions, DeterministicOptions, Dialogue<State> {}

type Options<State> = TerminalOptions<State> | TerminalServerOptions<State>;

/** Plays a program or a server that only reads and prints text. Each reset starts it, or connects, anew. */
export function terminal<State = Untyped>(options: Options<State>): Connect<State> {
  return (context) => {
    checkOptions(options);
    const connect: Connect<State> = (own) => terminalGame(options, own);
    return ('url' in options ? served(options, connect) : connect)(context);
  };
}

function checkOptions<State>(options: Options<State>): void {
  const refuse = (message: string): never => {
    throw new TaskError('settings', `terminal: ${message}`);
  };
  if (!isRecord(options) || !('url' in options)) {
    checkCommand('terminal', options as Command);
    if ('deterministic' in options) refuse('deterministic is for a server, with url and start');
  } else if ('command' in options) refuse('give url or command, not both. A server is started by start');
  const { prompt, quiet } = options;
  if (quiet !== undefined && !(quiet > 0)) refuse('quiet must be a number of milliseconds');
  const isPrompt = prompt instanceof RegExp || (typeof prompt === 'string' && prompt.trim() !== '');
  if (prompt === undefined ? quiet === undefined : !isPrompt)
    refuse('prompt must be the text or RegExp that the game shows when it waits. If it shows none, set quiet');
}

function terminalGame<State>(options: Options<State>, context: GameContext): Game<State> {
  let starting: Promise<Line> | undefined;
  let link: Line;
  let log: GameLog;
  let state: State | undefined;
  let closed = false;

  async function stop(): Promise<void> {
    await (await starting?.catch(() => undefined))?.close();
  }

  function checkAlive(): void {
    if (closed) throw new TaskError('aborted', 'the connection to the game was closed');
    if (link?.ended?.fault) throw link.ended.fault(log);
  }

  async function exchange(line?: string, isAction = false): Promise<string> {
    const text = await link.exchange(line, isAction);
    for (const printed of text.split('\n')) log.add('terminal', printed);
    return text;
  }

  async function type(line: string, isAction = false): Promise<string> {
    let last = await exchange(line, isAction);
    let text = last;
    for (let count = 0; !link.ended; count++) {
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
      parse({ text, previous: state, action, ask: (line) => type(line) }),
    ).finally(checkAlive);
    if (!isRecord(parsed) || parsed.state === undefined) {
      throw new TaskError('observation', 'terminal: parse must return an observation, such as { state }');
    }
    state = parsed.state;
    // "Error: unknown command" is how many of these games talk to their player, so a level alone does not count.
    const logged = log.takeErrors().filter((error) => options.logErrors || isTrace(error) || isLoggerLine(error));
    return withErrors({ text, ...parsed, ...(link.ended && { over: true }) }, [...logged, ...(await link.errors())]);
  }

  return {
    async reset(resetOptions) {
      await stop();
      if (closed) checkAlive();
      starting = 'url' in options ? dial(options, resetOptions.seed, context) : startPty(options, context);
      link = await starting;
      log = new GameLog(options);
      state = undefined;
      const { startup = [] } = options;
      const texts = [await exchange()];
      const lines = Array.isArray(startup) ? startup : callUser('terminal: startup', () => startup(resetOptions));
      for (const line of lines) texts.push(await type(line));
      const text = texts.filter(Boolean).join('\n');
      if (link.ended && !closed) {
        const message = `${link.name} ${link.ended.how} before it was ready to play.${log.lastLines()}`;
        throw ('command' in options && execFailure(options, context.root, text)) || new TaskError('adapter', message);
      }
      link.ready();
      return observe(text);
    },
    async act(action) {
      checkAlive();
      if (link.ended) return { state: state as State, text: 'The game has ended.', rejected: true, over: true };
      const line = callUser('terminal: line', () => (options.line ?? wordsOf)(action));
      if (typeof line !== 'string') throw new TaskError('predicate', 'terminal: line must return a string');
      // A newline would type a second command, and Ctrl-C or Ctrl-D would end the game.
      if (/\p{Cc}/u.test(line) || Buffer.byteLength(line) > LINE_BYTES) {
        throw new TaskError('no-such-action', `a line has at most ${LINE_BYTES} bytes and no control characters`);
      }
      return observe(await type(line, true), action);
    },
    lateErrors() {
      checkAlive();
      return link?.errors() ?? [];
    },
    explainHang() {
      const printed = link?.replies.unread.slice(-1000).trim();
      const missing = options.prompt ? `The prompt ${inspect(options.prompt)} did not come.` : 'No reply ended.';
      return `${missing} ${printed ? `The game printed:\n${printed}` : 'The game printed nothing.'}`;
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
