import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Game, Json, Observation } from '@gametask/core/game/contract';
import { isTaskError, TaskError } from '@gametask/core/game/errors';
import { isRecord } from '@gametask/core/game/paths';
import { deathOf } from '../crash.ts';
import type { GameLog } from '../process/log.ts';
import type { RpcClient } from './client.ts';

const CATCH_UP_TURNS = 8;

export interface Link {
  client: RpcClient;
  log: GameLog;
  /** What the transport knows about a missing answer. */
  explain?(): Promise<string | undefined> | string | undefined;
  /** Called once the game has answered `reset`. */
  onReset?(): void;
  close(): Promise<unknown>;
}

/** `how` completes "the game ...". A game that never answered did not crash: it was never reached. */
export function reportLoss({ client, log }: Pick<Link, 'client' | 'log'>, how: string, name: string): void {
  if (client.failure) return;
  if (client.answered) client.fail(deathOf(how, log));
  else client.fail(new TaskError('adapter', `${name} ${how} before it answered.${log.lastLines()}`));
}

/**
 * The log and the answers come on different pipes. What was logged before an answer is already in the
 * kernel's buffer, so one whole turn of the event loop that brings no line means that we have it all.
 */
export async function catchUp(log: GameLog): Promise<void> {
  await nextTurn();
  for (let turn = 0, seen = -1; seen !== log.count && turn < CATCH_UP_TURNS; turn++) {
    seen = log.count;
    await nextTurn();
  }
}

export function withLoggedErrors<State>(observation: Observation<State>, log: GameLog): Observation<State> {
  // Core names what is wrong with a malformed observation.
  if (!isRecord(observation) || !Array.isArray(observation.errors ?? [])) return observation;
  const logged = log.takeErrors();
  return logged.length > 0 ? { ...observation, errors: [...(observation.errors ?? []), ...logged] } : observation;
}

/** Returns a `close` that runs once, at the latest when the signal aborts. */
export function closeOnAbort(signal: AbortSignal, close: () => Promise<unknown>): () => Promise<void> {
  let closed: Promise<unknown> | undefined;
  async function closeOnce(): Promise<void> {
    signal.removeEventListener('abort', closeOnce);
    closed ??= close();
    await closed;
  }
  if (signal.aborted) void closeOnce();
  else signal.addEventListener('abort', closeOnce);
  return closeOnce;
}

export function wireGame<State>(link: Link, signal: AbortSignal): Game<State> {
  const { client, log } = link;

  async function ask(method: string, params?: object): Promise<Observation<State>> {
    const observation = (await client.call(method, params)) as Observation<State>;
    if (method === 'reset') link.onReset?.();
    await catchUp(log);
    if (isTaskError(client.failure)) throw client.failure;
    return withLoggedErrors(observation, log);
  }

  return {
    reset: (options) => ask('reset', options),
    act: (action) => ask('act', { action }),
    observe: () => ask('observe'),
    save: () => client.call('save') as Promise<Json>,
    load: (saved) => ask('load', { saved }),
    async screenshot() {
      const result = await client.call('screenshot');
      if (isRecord(result) && typeof result.png === 'string') return Buffer.from(result.png, 'base64');
      throw new TaskError('adapter', 'the game must answer screenshot with { png: base64 }');
    },
    async lateErrors() {
      // Whatever the game did right after its last answer comes before this one.
      const seen = await ask('observe').catch(async (error) => {
        if (!isTaskError(error, 'unsupported')) throw error;
        await catchUp(log);
      });
      return seen?.errors ?? log.takeErrors();
    },
    explainHang: async () => `${(await link.explain?.()) ?? 'The game sent no answer.'}${log.lastLines()}`,
    close: closeOnAbort(signal, () => {
      client.fail(new TaskError('aborted', 'the connection to the game was closed'));
      return link.close();
    }),
  };
}
