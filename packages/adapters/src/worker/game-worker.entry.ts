import { format } from 'node:util';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Game } from '@gametask/core/base';
import { messageOf } from '@gametask/core/base';
import type { ClockOrder, Origin } from '../virtual/inside.ts';
import { responder } from '../wire/respond.ts';
import { serveInspector } from './inspector.ts';

export interface WorkerData {
  file: string;
  url: string;
  name: string;
  origin?: Origin;
  /** Set if the game's lines are counted. */
  inspector?: MessagePort;
}

/** The first message says whether the game loaded; the others are answers, each with the log lines before it. */
export type WorkerMessage =
  | { loadError?: string }
  | { stream: string; text: string }
  | { consoleError: string }
  | { hasTimers: boolean }
  | string;

async function importModule({ file, url, inspector }: WorkerData): Promise<Record<string, unknown>> {
  if (!/\.[cm]?tsx?$/.test(file)) return import(url);
  const { createJiti } = await import('jiti');
  return createJiti(url, { interopDefault: false, sourceMaps: Boolean(inspector) }).import(file);
}

async function loadGame(data: WorkerData): Promise<Game<unknown>> {
  const exported = (await importModule(data))[data.name];
  const isClass = typeof exported === 'function' && exported.prototype?.act;
  const game = isClass ? Reflect.construct(exported, []) : typeof exported === 'function' ? await exported() : exported;
  if (typeof game?.reset === 'function' && typeof game.act === 'function') return game;
  throw new Error(`its export "${data.name}" must be a game with reset and act, or a function or class that makes one`);
}

async function main(port: MessagePort): Promise<void> {
  const post = (message: WorkerMessage): void => port.postMessage(message);
  // A worker's own streams wait for the event loop, so they would lag behind answers and stop in a hang.
  for (const stream of ['stdout', 'stderr'] as const) {
    process[stream]._writev = (chunks, done) => {
      post({ stream, text: chunks.map(({ chunk }) => String(chunk)).join('') });
      done();
    };
  }
  console.error = (...args) => post({ consoleError: format(...args) });
  try {
    const { origin, inspector }: WorkerData = workerData;
    if (inspector) await serveInspector(inspector);
    const move = origin && (await import('../virtual/inside.ts')).takeOver(origin);
    let game: Game<unknown> | undefined;
    let answer: ReturnType<typeof responder>;
    // Null asks the game to close. A module may wait for the clock as it loads.
    port.on('message', async (message: string | { order: ClockOrder } | null) => {
      if (typeof message === 'string') return post(await answer(message));
      if (message) return post({ hasTimers: Boolean(await move?.(message.order)) });
      await game?.close?.();
      process.exit();
    });
    game = await loadGame(workerData);
    answer = responder(game);
    post({});
  } catch (error) {
    post({ loadError: messageOf(error) });
  }
}

if (parentPort) void main(parentPort);
