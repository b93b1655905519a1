import { isRecord, messageOf, TaskError } from '@gametask/core/base';
import { gameCrash } from '../crash.ts';
import { excerpt } from '../excerpt.ts';
import { parseJson, writeJson } from './json.ts';

export const NOT_SUPPORTED = -32601;
export const NO_SUCH_ACTION = -32602;
/** Tells an HTTP server which requests come from one test. */
export const TEST_HEADER = 'gametask-test';

const ANSWER_START = /\{\s*"(?:jsonrpc|id|result|error)"\s*:/;

interface Pending {
  method: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The asking side of JSON-RPC, whatever carries the text. */
export class RpcClient {
  /** Whether the game has ever answered, which tells a crash from a failure to start. */
  answered = false;
  /** Once set, every call fails with it. */
  failure: Error | undefined;
  readonly #send: (text: string, id: number) => void;
  readonly #pending = new Map<unknown, Pending>();
  #lastId = 0;
  /** An answer found behind log text may have been a debug print, with the real one still to come. */
  #mayRepeat: unknown;

  constructor(send: (text: string, id: number) => void) {
    this.#send = send;
  }

  get waiting(): boolean {
    return this.#pending.size > 0;
  }

  call(method: string, params: object = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      const id = ++this.#lastId;
      this.#pending.set(id, { method, resolve, reject });
      this.#send(writeJson({ jsonrpc: '2.0', id, method, params }), id);
    });
  }

  awaits(id: number): boolean {
    return this.#pending.has(id);
  }

  /** Fails one call, where `fail` ends the connection. */
  reject(id: number, error: Error): void {
    this.#pending.get(id)?.reject(error);
    this.#pending.delete(id);
  }

  fail(error: Error): void {
    this.failure ??= error;
    for (const { reject } of this.#pending.values()) reject(this.failure);
    this.#pending.clear();
  }

  /** Takes a line or a message, and returns the part of it that is the game's log. */
  receive(text: string): string | undefined {
    const start = /^\s*\{/.test(text) ? 0 : text.search(ANSWER_START);
    if (start < 0) return text;
    let message: unknown;
    try {
      message = parseJson(text.slice(start));
    } catch (error) {
      const meantAsAnswer = start === 0 && /["']jsonrpc["']/.test(text) && !/["']method["']/.test(text);
      if (!meantAsAnswer) return text;
      return this.#broke(`sent an answer that is not JSON (${messageOf(error)}): ${excerpt(text)}`);
    }
    if (!isRecord(message) || 'method' in message) return text;

    const pending = this.#pending.get(message.id);
    const complete = 'result' in message || (isRecord(message.error) && 'code' in message.error);
    if (!('jsonrpc' in message) && !(pending && complete)) return text;
    if (!pending) return start > 0 ? text : this.#unexpected(message.id, text);
    if (!('result' in message) && !message.error) {
      return this.#broke(`answered ${pending.method} with neither result nor error: ${excerpt(text)}`);
    }

    this.answered = true;
    this.#pending.delete(message.id);
    if (message.error) pending.reject(errorFrom(pending.method, message.error));
    else pending.resolve(message.result);
    if (start === 0) return undefined;
    this.#mayRepeat = message.id;
    return text.slice(0, start);
  }

  #unexpected(id: unknown, text: string): undefined {
    if (id !== undefined && id === this.#mayRepeat) return undefined;
    if (typeof id === 'number' && id >= 1 && id <= this.#lastId) return this.#broke(`answered request ${id} twice`);
    return this.#broke(`sent an answer without the id of its request, ${this.#lastId}: ${excerpt(text)}`);
  }

  #broke(what: string): undefined {
    this.fail(new TaskError('adapter', `the game ${what}`));
    return undefined;
  }
}

function errorFrom(method: string, error: unknown): Error {
  const fields: Record<string, unknown> = isRecord(error) ? error : { message: error };
  const { code, message = excerpt(writeJson(error)), data } = fields;
  const text = String(message);
  if (code === NOT_SUPPORTED) {
    const required = method === 'reset' || method === 'act';
    return new TaskError(required ? 'adapter' : 'unsupported', `the game does not support ${method}: ${text}`);
  }
  if (code === NO_SUCH_ACTION) {
    if (method === 'act') return new TaskError('no-such-action', text);
    return new TaskError('adapter', `the game refused the parameters of ${method}: ${text}`);
  }
  if (isRecord(data) && data.adapterFault === true) return new TaskError('adapter', text);
  const trace = isRecord(data) ? (data.stack ?? data.traceback) : data;
  if (typeof trace !== 'string') return gameCrash(text);
  return gameCrash(text, trace.includes(text) ? trace : `${text}\n${trace}`);
}
