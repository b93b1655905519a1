import type { Action, Game, Json, ResetOptions } from '@gametask/core/base';
import { isRecord, isTaskError, messageOf, TaskError } from '@gametask/core/base';
import { clash } from '../network/turn.ts';
import { NO_SUCH_ACTION, NOT_SUPPORTED } from './client.ts';
import { parseJson, writeJson } from './json.ts';

const NOT_JSON = -32700;
const NOT_A_REQUEST = -32600;
const GAME_THREW = -32000;

/** Answers one request of the wire protocol from `game`. It never rejects: a throw becomes an error answer. */
export function respond(game: Game<unknown>, text: string): Promise<string> {
  return answer(game, text);
}

async function answer(game: Game<unknown>, text: string, admit?: (method: string) => void): Promise<string> {
  let request: unknown;
  try {
    request = parseJson(text);
  } catch (error) {
    return refusal(null, NOT_JSON, `the request is not JSON: ${messageOf(error)}`);
  }
  if (!isRecord(request) || typeof request.method !== 'string') {
    return refusal(null, NOT_A_REQUEST, 'the request must be an object with a method');
  }
  const { id = null, method, params } = request;
  try {
    admit?.(method);
    return resultText(id, method, await dispatch(game, method, isRecord(params) ? params : {}));
  } catch (error) {
    if (isTaskError(error, 'unsupported')) return refusal(id, NOT_SUPPORTED, error.message);
    if (isTaskError(error, 'no-such-action')) return refusal(id, NO_SUCH_ACTION, error.message);
    const data = isTaskError(error) ? { adapterFault: true } : { stack: (error as Error | undefined)?.stack };
    return refusal(id, GAME_THREW, messageOf(error), data);
  }
}

async function dispatch(game: Game<unknown>, method: string, params: Record<string, unknown>): Promise<unknown> {
  if (method === 'reset') return game.reset({ seed: 0, ...params } as ResetOptions);
  if (method === 'act') {
    if (isRecord(params.action) && typeof params.action.kind === 'string') return game.act(params.action as Action);
    throw new TaskError('no-such-action', 'params.action must be an object with a kind');
  }
  if (method === 'observe' && game.observe) return game.observe();
  if (method === 'save' && game.save) return game.save();
  if (method === 'load' && game.load) return game.load(params.saved as Json);
  if (method === 'screenshot' && game.screenshot)
    return { png: Buffer.from(await game.screenshot()).toString('base64') };
  throw new TaskError('unsupported', `no method named ${method}`);
}

function resultText(id: unknown, method: string, result: unknown): string {
  try {
    return writeJson({ jsonrpc: '2.0', id, result: result ?? null });
  } catch (cause) {
    throw new TaskError('observation', `the result of ${method} is not JSON: ${messageOf(cause)}`, { cause });
  }
}

function refusal(id: unknown, code: number, message: string, data?: object): string {
  return writeJson({ jsonrpc: '2.0', id, error: { code, message, data } });
}

/**
 * Requests are answered one at a time and in order, even if the game's methods are async. The game belongs to the
 * `test` that reset it last, and no other is answered from it.
 */
export function responder(game: Game<unknown>): (text: string, test?: string) => Promise<string> {
  let last: Promise<string> = Promise.resolve('');
  let owner: string | undefined;
  const admit =
    (test: string | undefined) =>
    (method: string): void => {
      if (method === 'reset') owner = test;
      else if (test && owner && test !== owner) throw clash('another reset its game while this one played');
    };
  return (text, test) => (last = last.then(() => answer(game, text, admit(test))));
}
