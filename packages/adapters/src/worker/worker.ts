import { existsSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Connect } from '@gametask/core/base';
import { messageOf, noteSources, TaskError, withDeadline } from '@gametask/core/base';
import { exitOf, gameCrash } from '../crash.ts';
import { ending } from '../ending.ts';
import { type Command, gameEnvironment, pathFrom } from '../process/command.ts';
import { GameLog, type LogOptions } from '../process/log.ts';
import type { Untyped } from '../untyped.ts';
import { VirtualClock } from '../virtual/clock.ts';
import { type DeterministicOptions, deterministic, withClock } from '../virtual/deterministic.ts';
import type { Origin } from '../virtual/inside.ts';
import { RpcClient } from '../wire/client.ts';
import { reportLoss, wireGame } from '../wire/game.ts';
import { readLog } from '../wire/line-transport.ts';
import type { WorkerData, WorkerMessage } from './game-worker.entry.ts';
import { inspectorThrough } from './inspector.ts';
import { stackOfThread } from './stack.ts';

/** How long the game's own `close` may take. A thread that hangs never gets to it. */
const CLOSE_MS = 500;

export interface WorkerOptions extends LogOptions, DeterministicOptions, Pick<Command, 'env'> {
  /** A JavaScript or TypeScript file, from the project's folder. */
  module: string | URL;
  /** The export that is a game, or a function or class that makes one. By default, the default export. */
  export?: string;
}

/** Runs a game's module in a thread of its own, so that an endless loop is a hang that can be stopped. */
export function worker<State = Untyped>(options: WorkerOptions): Connect<State> {
  return deterministic(options, (origin) => ending(inThread(options, origin), { launched: true }));
}

function inThread<State>(options: WorkerOptions, origin: Origin | undefined): Connect<State> {
  return async (context) => {
    const { root } = context;
    if (!options?.module) throw new TaskError('settings', "worker: module must name the game's file");
    const file = pathFrom(root, options.module);
    if (!existsSync(file)) throw new TaskError('adapter', `worker: the module ${file} does not exist`);
    noteSources(root, [file]);

    const channel = context.inspect && new MessageChannel();
    const thread = new Worker(new URL('./game-worker.entry.js', import.meta.url), {
      workerData: {
        file,
        url: pathToFileURL(file).href,
        name: options.export ?? 'default',
        origin,
        inspector: channel?.port2,
      } satisfies WorkerData,
      transferList: channel && [channel.port2],
      env: gameEnvironment(options.env, context),
      // A runner's own flags and loaders are not the game's.
      execArgv: [],
    });
    const log = new GameLog(options);
    const streams: Record<string, PassThrough> = { stdout: new PassThrough(), stderr: new PassThrough() };
    for (const [name, stream] of Object.entries(streams)) readLog(stream, name, log);
    const client = new RpcClient((text) => thread.postMessage(text));
    const clock = origin && new VirtualClock((order) => thread.postMessage({ order }));
    const explain = () => stackOfThread(thread.threadId);
    const exited = new Promise((resolve) => thread.once('exit', resolve));
    async function close(): Promise<void> {
      thread.postMessage(null);
      await withDeadline(exited, CLOSE_MS);
      await thread.terminate();
    }
    const game = wireGame<State>({ client, log, clock, explain, close }, context);

    const loading = new Promise<string | undefined>((resolve) => {
      thread.on('message', (message: WorkerMessage) => {
        if (typeof message === 'string') client.receive(message);
        else if ('consoleError' in message) log.addConsoleError(message.consoleError);
        else if ('stream' in message) streams[message.stream]?.write(message.text);
        else if ('hasTimers' in message) clock?.answer(message.hasTimers);
        else resolve(message.loadError);
      });
      thread.on('error', (error) => {
        client.fail(gameCrash(messageOf(error), error?.stack));
        resolve(messageOf(error));
      });
      thread.on('exit', (code) => {
        reportLoss({ client, log }, exitOf(code), file);
        clock?.end();
        resolve(`it exited with code ${code}`);
      });
    });
    if (channel) await context.inspect?.(inspectorThrough(channel.port1));
    channel?.port1.postMessage(null);
    const loadError = await (clock?.until(loading) ?? loading);
    if (loadError === undefined) return clock ? withClock(game, clock, options) : game;
    await game.close?.();
    throw new TaskError('adapter', `worker: cannot load ${file}: ${loadError}${log.lastLines()}`);
  };
}
