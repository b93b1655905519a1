import type { Game, GameContext, Json, Observation } from '@gametask/core/base';
import { isRecord, isTaskError, nextTurn, sleep, TaskError, TIMED_OUT, withDeadline } from '@gametask/core/base';
import { deathOf, departureOf, type Exit } from '../crash.ts';
import type { GameLog } from '../process/log.ts';
import type { VirtualClock } from '../virtual/clock.ts';
import type { RpcClient } from './client.ts';

const CATCH_UP_TURNS = 8;
/** How long to wait for a game that may be one that ignores the methods it lacks. */
const BARRIER_MS = 250;

export interface Link {
  client: RpcClient;
  log: GameLog;
  clock?: VirtualClock;
  /** What the transport knows about a missing answer. */
  explain?(): Promise<string | undefined> | string | undefined;
  /** Called once the game has answered `reset`. */
  onReset?(): void;
  close(): Promise<unknown>;
}

/** A game that never answered did not crash: it was never reached. */
export function reportLoss({ client, log }: Pick<Link, 'client' | 'log'>, exit: Exit, name: string): void {
  if (client.failure) return;
  if (client.answered) client.fail(deathOf(exit, log));
  else client.fail(new TaskError('adapter', `${name} ${exit.how} before it answered.${log.lastLines()}`));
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

export function withErrors<State>(observation: Observation<State>, errors: string[]): Observation<State> {
  // Core names what is wrong with a malformed observation.
  if (errors.length === 0 || !isRecord(observation) || !Array.isArray(observation.errors ?? [])) return observation;
  return { ...observation, errors: [...((observation.errors as string[] | undefined) ?? []), ...errors] };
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

export function wireGame<State>(link: Link, { signal, onWire }: GameContext): Game<State> {
  const { client, log, clock } = link;
  let unansweredOptional = 0;
  let optionalMethods: 'answered' | 'ignored' | undefined;

  function call(method: string, params?: object): Promise<unknown> {
    const answer = client.call(method, params);
    return clock?.until(answer) ?? answer;
  }

  onWire?.({ call, isBroken: () => client.failure !== undefined });

  async function required(method: string, params: object): Promise<unknown> {
    const result = await call(method, params);
    // It has skipped an earlier request. Asking again would only look like a hang.
    if (unansweredOptional > 0) optionalMethods = 'ignored';
    if (method === 'reset') link.onReset?.();
    return result;
  }

  async function optional(method: string, params?: object): Promise<unknown> {
    if (optionalMethods === 'ignored' && !client.failure) {
      throw new TaskError('unsupported', `the game does not answer ${method}`);
    }
    const linesBefore = log.count;
    unansweredOptional++;
    try {
      return await call(method, params);
    } catch (error) {
      if (isTaskError(error, 'unsupported')) {
        // To complain of a method that it lacks is no fault of the game's.
        await catchUp(log);
        log.forget(method, linesBefore);
      }
      throw error;
    } finally {
      unansweredOptional--;
      optionalMethods = 'answered';
    }
  }

  /** Silence is a hang only in a game that answers for the methods it lacks. */
  async function unlessIgnored(method: string): Promise<unknown> {
    const asked = optional(method);
    if (optionalMethods || (await withDeadline(asked, BARRIER_MS)) !== TIMED_OUT) return asked;
    const probe = optional('observe').catch(() => undefined);
    if ((await withDeadline(Promise.race([asked, probe]), 2 * BARRIER_MS)) !== TIMED_OUT) return asked;
    throw new TaskError('unsupported', `the game does not answer ${method}`);
  }

  /** One more round trip: whatever the game did right after its last answer, such as dying, comes before this one. */
  async function errorsAfterBarrier(): Promise<string[]> {
    const asked = optional('observe').catch(() => undefined);
    const patience = optionalMethods === 'answered' ? [] : [sleep(BARRIER_MS, { ref: false })];
    const seen = await Promise.race([asked, ...patience]);
    await catchUp(log);
    if (client.failure) throw client.failure;
    return isRecord(seen) && Array.isArray(seen.errors) ? seen.errors.map(String) : [];
  }

  async function observation(answer: Promise<unknown>): Promise<Observation<State>> {
    const seen = (await answer) as Observation<State>;
    await catchUp(log);
    if (isTaskError(client.failure)) throw client.failure;
    // A trace may be the start of a death, which should be one finding however the two race.
    const later = log.holdsTrace
      ? await errorsAfterBarrier().catch((error) => departureOf(error) ?? Promise.reject(error))
      : [];
    return withErrors(seen, [...later, ...log.takeErrors(seen)]);
  }

  return {
    reset: (options) => observation(required('reset', options)),
    act: (action) => observation(required('act', { action })),
    observe: () => observation(optional('observe')),
    save: () => unlessIgnored('save') as Promise<Json>,
    load: (saved) => observation(optional('load', { saved })),
    async screenshot() {
      const result = await optional('screenshot');
      if (isRecord(result) && typeof result.png === 'string') return Buffer.from(result.png, 'base64');
      throw new TaskError('adapter', 'the game must answer screenshot with { png: base64 }');
    },
    lateErrors: async () => [...(await errorsAfterBarrier()), ...log.takeErrors()],
    explainHang: async () => `${(await link.explain?.()) ?? 'The game sent no answer.'}${log.lastLines()}`,
    close: closeOnAbort(signal, () => {
      client.fail(new TaskError('aborted', 'the connection to the game was closed'));
      return link.close();
    }),
  };
}
