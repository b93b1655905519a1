import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { GameContext } from '@gametask/core/base';
import { hideCredential, isTaskError, messageOf, now, sleep, TaskError } from '@gametask/core/base';
import { asDeparture, deathOf, type Exit } from '../crash.ts';
import { type Command, checkCommand } from '../process/command.ts';
import { type Launched, launch } from '../process/launch.ts';
import { GameLog, type LogOptions } from '../process/log.ts';
import type { Origin } from '../virtual/inside.ts';
import { catchUp } from '../wire/game.ts';
import { readLog } from '../wire/line-transport.ts';

const LISTEN_TIMEOUT_MS = 30_000;
const RETRY_MS = 15;
/** A dying server's sockets close before its exit is known. */
const EXIT_WAIT_MS = 1000;
const DROPPED = new Set([undefined, 'ECONNRESET', 'EPIPE', 'ECONNREFUSED']);

export interface ServerOptions extends LogOptions {
  /** With `start`, `{port}` here and in its `args` and `env` stands for a free port. */
  url: string;
  /** Starts the server for each connection. Without it, the server must be running. */
  start?: Command;
  /** How many milliseconds `start` may take to listen. 30,000 by default. */
  listenTimeout?: number;
}

/** The far end of a network adapter, which may be a process of ours. */
export interface Server {
  url: URL;
  /** The address without its credentials and query, for messages. */
  name: string;
  log: GameLog;
  process: Launched | undefined;
  /** Opens a connection, trying again while a server of ours starts. Ends that server if it cannot. */
  reach<T>(open: () => Promise<T>): Promise<T>;
  /** Says whose fault a lost connection is: a crash of the game, or a `TaskError`. */
  blame(loss: { cause?: unknown; answered: boolean; waiting: boolean }): Promise<Error>;
  close(): Promise<void>;
}

export async function startServer(
  adapter: string,
  schemes: string[],
  options: ServerOptions,
  context: GameContext,
  origin?: Origin,
): Promise<Server> {
  const { signal } = context;
  const { start, listenTimeout = LISTEN_TIMEOUT_MS } = options;
  const port = start && String(options.url).includes('{port}') ? String(await freePort()) : undefined;
  const fill = (text: string): string => (port ? String(text).replaceAll('{port}', port) : text);
  const url = checkedUrl(adapter, schemes, fill(options.url));
  const name = `${url.protocol}//${url.host}${url.pathname.replace(/\/$/, '')}`;
  const log = new GameLog(options);
  if (url.password) hideCredential(decodeURIComponent(url.password));

  let launched: Launched | undefined;
  let exit: Exit | undefined;
  if (start) {
    checkCommand(`${adapter}: start`, start);
    if (!port && (await listens(url))) {
      throw new TaskError('adapter', `${name} is already in use. Stop that server, or write {port} for a free port`);
    }
    const env = Object.fromEntries(Object.entries(start.env ?? {}).map(([key, value]) => [key, value && fill(value)]));
    launched = await launch({ ...start, args: start.args?.map(fill), env }, context, origin);
    readLog(launched.child.stdout, 'stdout', log);
    readLog(launched.child.stderr, 'stderr', log);
    void launched.exited.then((how) => (exit = how));
  }
  const close = async (): Promise<void> => launched?.family.end();

  async function retry<T>(open: () => Promise<T>): Promise<T> {
    for (const deadline = now() + listenTimeout; ; await sleep(RETRY_MS)) {
      if (signal.aborted) throw new TaskError('aborted', `stopped while waiting for ${name}`);
      try {
        return await open();
      } catch (cause) {
        if (isTaskError(cause)) throw cause;
        if (!start || codeOf(cause) !== 'ECONNREFUSED') throw unreachable(cause);
        if (exit)
          throw new TaskError('adapter', `"${start.command}" ${exit.how} before it listened.${log.lastLines()}`);
        if (now() > deadline) {
          const message = `"${start.command}" did not listen on ${name} within ${listenTimeout} ms (listenTimeout).`;
          throw new TaskError('adapter', message + log.lastLines());
        }
      }
    }
  }

  function unreachable(cause: unknown): TaskError {
    const reason = codeOf(cause) === 'ECONNREFUSED' ? 'nothing listens there' : messageOf(cause ?? 'it hung up');
    return new TaskError('adapter', `cannot reach the game at ${name}: ${reason}${log.lastLines()}`, { cause });
  }

  return {
    url,
    name,
    log,
    process: launched,
    close,
    async reach(open) {
      // The opening itself may never end, as when a server accepts and says nothing.
      signal.addEventListener('abort', close);
      try {
        return await retry(open);
      } catch (error) {
        await close();
        throw error;
      } finally {
        signal.removeEventListener('abort', close);
      }
    },
    async blame({ cause, answered, waiting }) {
      if (isTaskError(cause)) return cause;
      if (launched) await Promise.race([launched.exited, sleep(EXIT_WAIT_MS, { ref: false })]);
      await catchUp(log);
      if (exit && answered) return deathOf(exit, log);
      if (!answered || !DROPPED.has(codeOf(cause))) return unreachable(cause);
      // A server that still listens may hang up at the end of a game.
      const clean = await listens(url);
      if (waiting && codeOf(cause) !== 'ECONNREFUSED') {
        return deathOf({ how: 'closed the connection without answering', clean }, log);
      }
      if (!clean) return deathOf({ how: 'stopped listening', clean }, log);
      const message = `${name} closed the connection between two actions.${log.lastLines()}`;
      return asDeparture(new TaskError('adapter', message), log.takeErrors());
    },
  };
}

function checkedUrl(adapter: string, schemes: string[], text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && schemes.includes(url.protocol.slice(0, -1)) && portOf(url)) return url;
  const hint = String(text).includes('{port}') ? '; {port} needs start' : '';
  throw new TaskError('settings', `${adapter}: url must look like ${schemes[0]}://127.0.0.1:8080${hint}`);
}

/** The same text for each way to write a server's host and port. */
export function addressOf(text: string): string | undefined {
  if (String(text).includes('{port}') || !URL.canParse(text)) return undefined;
  const url = new URL(text);
  return `${url.hostname.replace(/^(?:localhost|0\.0\.0\.0|\[::1?\])$/, '127.0.0.1')}:${portOf(url)}`;
}

function portOf(url: URL): number | undefined {
  return url.port
    ? Number(url.port)
    : { 'http:': 80, 'ws:': 80, 'https:': 443, 'wss:': 443, 'telnet:': 23 }[url.protocol];
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export async function openSocket(url: URL): Promise<Socket> {
  const socket = connect({ host: url.hostname.replace(/^\[|\]$/g, ''), port: portOf(url) ?? 0, noDelay: true });
  await once(socket, 'connect');
  return socket;
}

export async function knock(url: URL): Promise<void> {
  (await openSocket(url)).destroy();
}

function listens(url: URL): Promise<boolean> {
  return knock(url).then(
    () => true,
    (error) => codeOf(error) !== 'ECONNREFUSED',
  );
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
