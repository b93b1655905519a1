import type { Action, Connect, Observation, ResetOptions } from '@gametask/core/base';
import { callUser, isRecord, TaskError } from '@gametask/core/base';
import { excerpt } from '../excerpt.ts';
import type { Untyped } from '../untyped.ts';
import { catchUp, closeOnAbort, withErrors } from '../wire/game.ts';
import { parseJson } from '../wire/json.ts';
import { type HttpOptions, openHttp, type Reply } from './http-client.ts';
import { served } from './sharing.ts';

/** What an API answers to a move that the rules do not allow. */
const REFUSALS = new Set([400, 402, 403, 404, 409, 410, 412, 422]);

export interface RestRequest {
  /** POST by default for `reset` and `act`, GET for `observe`. */
  method?: string;
  /** Appended to `url`. */
  path: string;
  /** Sent as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

/** `created` is the body of the answer to `reset`, which usually holds the game's id or token. */
export interface RestOptions<State, Created, Body> extends HttpOptions {
  reset(options: ResetOptions): RestRequest;
  act(action: Action, created: Created): RestRequest;
  /** Fetches the state, if the answers to `reset` and `act` do not hold it. */
  observe?(created: Created): RestRequest;
  /** By default, the whole body is the state. */
  read?(body: Body): Observation<State>;
}

/** Maps a game's own REST API. A 4xx answer to a move is a refusal, and a 500 is a crash. */
export function rest<State = Untyped, Created = Record<string, string>, Body = State>(
  options: RestOptions<State, Created, Body>,
): Connect<State> {
  return served<State>(options, async (context) => {
    const { server, cookies, send, failure, hangUp } = await openHttp('rest', options, context);
    const { read = (body: Body) => ({ state: body as unknown as State }) } = options;
    let created: Created;
    let latest: Body;
    let answered = false;

    async function call(name: string, describe: () => RestRequest | undefined): Promise<Reply> {
      const request = callUser(`rest: ${name}`, describe);
      if (typeof request?.path !== 'string' || !request.path.startsWith('/')) {
        throw new TaskError('settings', `rest: ${name} must return { path }, with a path that starts with /`);
      }
      const { method = name === 'observe' ? 'GET' : 'POST', path, body, headers } = request;
      const url = new URL(server.url.href.replace(/\/?(?:\?.*)?$/, '') + path);
      for (const [key, value] of server.url.searchParams) url.searchParams.append(key, value);
      const text = callUser(`rest: the body of ${name}`, () => JSON.stringify(body));
      const reply = await send(method, url, text, headers).catch(async (cause) => {
        throw await server.blame({ cause, answered, waiting: true });
      });
      answered = true;
      if (reply.status < 300 || (name === 'act' && REFUSALS.has(reply.status))) return reply;
      throw await failure(reply, `${method} ${path.split('?', 1)[0]}`);
    }

    async function observation(reply?: Reply): Promise<Observation<State>> {
      const rejected = reply !== undefined && reply.status >= 400;
      const source = options.observe ? await call('observe', () => options.observe?.(created)) : !rejected && reply;
      if (source) {
        latest = bodyOf(source) as Body;
        if (typeof latest !== 'object') {
          const got = source.text ? `this is not a JSON object: ${excerpt(source.text)}` : 'the answer is empty';
          throw new TaskError('adapter', `rest: cannot read the state, since ${got}. Name its request in observe`);
        }
      }
      const seen = callUser('rest: read', () => read(latest));
      await catchUp(server.log);
      const text = reply && messageIn(reply);
      const told = rejected ? { ...seen, text, rejected } : { ...(text && { text }), ...seen };
      return withErrors(told, server.log.takeErrors(told));
    }

    return {
      async reset(resetOptions) {
        cookies.clear();
        const reply = await call('reset', () => options.reset(resetOptions));
        created = bodyOf(reply) as Created;
        server.process?.family.look();
        return observation(reply);
      },
      act: async (action) => observation(await call('act', () => options.act(action, created))),
      ...(options.observe && { observe: () => observation() }),
      async lateErrors() {
        if (options.observe) await call('observe', () => options.observe?.(created));
        await catchUp(server.log);
        return server.log.takeErrors();
      },
      explainHang: () => `${server.name} sent no answer.${server.log.lastLines()}`,
      close: closeOnAbort(context.signal, () => {
        hangUp();
        return server.close();
      }),
    };
  });
}

function bodyOf({ text }: Reply): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

function messageIn(reply: Reply): string | undefined {
  const body = bodyOf(reply);
  const fields = isRecord(body) ? [body.message, body.text, body.error, body.detail] : [];
  const message = fields.find((field): field is string => typeof field === 'string');
  return message ?? (reply.status >= 400 ? excerpt(reply.text) || `HTTP ${reply.status}` : undefined);
}
