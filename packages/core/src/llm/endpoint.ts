import type { OpenAI } from 'openai';
import type { ModelSettings } from '../contract/settings/model.ts';
import { clearTimeout, dateNow, now, setTimeout } from '../lib/clock.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { isRecord } from '../lib/paths.ts';
import { hideCredential, redact } from '../lib/secrets.ts';
import { oneLine } from '../lib/text.ts';
import { parsed } from './answer.ts';
import { type Completion, readCompletion } from './completion.ts';
import { CUT_OFF, TOO_LONG } from './dialect.ts';
import { forResponsesApi, type RequestBody } from './request.ts';

export interface Failure {
  /** `request`: the server may take it in another form. `passing`: it may work later. `lasting`: it will not. */
  kind: 'request' | 'passing' | 'timeout' | 'lasting';
  status?: number;
  /** Never holds the key. */
  message: string;
  retryAfterMs?: number;
}

const OPENAI_URL = 'https://api.openai.com/v1';
/** llama.cpp's 500 for an answer that does not fit the schema, which is the model's fault and no outage. */
const UNPARSED = /^500 Failed to parse input at pos \d+: ?(.*)/s;
const MOST_RESPONSE_BYTES = 100_000_000;
const NO_TIMEOUT = 2 ** 31 - 1;

export interface SendOptions {
  api: ModelSettings['api'];
  /** For the whole answer. `model.timeout` limits each silence within it. */
  ms: number;
  signal: AbortSignal | undefined;
}

/** One request to an OpenAI-compatible server, and what came of it. */
export class Endpoint {
  /** Without any credentials or query, for messages. */
  readonly address: string;
  private readonly settings: ModelSettings;
  private readonly url: string;
  private readonly key: string;
  private readonly keyName: string;
  private client: OpenAI | undefined;

  constructor(settings: ModelSettings) {
    const variable = settings.azure ? 'AZURE_OPENAI_API_KEY' : 'OPENAI_API_KEY';
    this.settings = settings;
    this.key = (settings.apiKey ?? process.env[variable] ?? '').trim();
    hideCredential(this.key);
    this.keyName = settings.apiKey === undefined ? variable : 'model.apiKey';
    this.url = settings.azure
      ? `${settings.azure.endpoint.replace(/\/+$/, '')}/openai`
      : (settings.baseURL ?? (process.env.OPENAI_BASE_URL?.trim() || OPENAI_URL));
    const url = URL.canParse(this.url) ? new URL(this.url) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new TaskError(
        'settings',
        "the model's address (OPENAI_BASE_URL, model.baseURL) must be an http or https URL with no password in it",
      );
    }
    this.address = url.origin + url.pathname;
    if (!this.key && (settings.azure || this.url === OPENAI_URL)) {
      throw new TaskError('model', `the model "${settings.name}" needs a key for ${this.address}: set ${this.keyName}`);
    }
    if (/[^!-~]/.test(this.key)) throw new TaskError('model', `${this.keyName} holds a space or a non-ASCII character`);
  }

  async send(body: RequestBody, { api, ms, signal: cancelled }: SendOptions): Promise<Completion | Failure> {
    this.client ??= await this.connect();
    const { timeout } = this.settings;
    const request = new AbortController();
    const cancel = (): void => request.abort();
    const began = now();
    let heard = began;
    let lapse: string | undefined;
    // The library's own timeout ends with the headers, so it would miss a body that stalls.
    const watch = (): void => {
      const [silenceLeft, left] = [heard + timeout - now(), began + ms - now()];
      if (Math.min(silenceLeft, left) > 0) timer = setTimeout(watch, Math.ceil(Math.min(silenceLeft, left)));
      else {
        lapse = left > 0 ? `no answer within ${timeout} ms` : `no whole answer within ${Math.ceil(ms)} ms`;
        cancel();
      }
    };
    let timer = setTimeout(watch, Math.min(timeout, ms));
    cancelled?.addEventListener('abort', cancel);
    try {
      if (cancelled?.aborted) cancel();
      const options = { signal: request.signal };
      const sending =
        api === 'responses'
          ? this.client.responses.create(forResponsesApi(body), options)
          : this.client.chat.completions.create(body, options);
      const response = await sending.asResponse();
      const chunks: Uint8Array[] = [];
      let bytes = 0;
      heard = now();
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        heard = now();
        bytes += chunk.length;
        if (bytes > MOST_RESPONSE_BYTES)
          return { kind: 'lasting', message: 'the response is over the limit of 100 MB' };
        chunks.push(chunk);
      }
      const completion = readCompletion(new TextDecoder().decode(Buffer.concat(chunks)));
      if (typeof completion !== 'string') return completion;
      return { kind: TOO_LONG.test(completion) ? 'request' : 'passing', message: this.quote(completion) };
    } catch (error) {
      if (lapse) return { kind: 'timeout', message: lapse };
      const [, unparsed] = UNPARSED.exec(messageOf(error)) ?? [];
      if (unparsed !== undefined) return { text: unparsed, cutOff: false, usage: undefined };
      if (CUT_OFF.test(messageOf(error))) return { text: '', cutOff: true, usage: undefined };
      return this.explain(error as InstanceType<typeof OpenAI.APIError>);
    } finally {
      clearTimeout(timer);
      cancelled?.removeEventListener('abort', cancel);
    }
  }

  private async connect(): Promise<OpenAI> {
    const { AzureOpenAI, OpenAI } = await import('openai');
    const options = {
      baseURL: this.url,
      // The constructor wants a key even for a local server.
      apiKey: this.key || 'none',
      // Its retries would escape our caps, and their waits ignore the abort signal.
      maxRetries: 0,
      timeout: NO_TIMEOUT,
      // It takes jsdom for a browser, where a key would be exposed.
      dangerouslyAllowBrowser: true,
      fetch: await patientFetch(),
    };
    const { azure } = this.settings;
    return azure ? new AzureOpenAI({ ...options, apiVersion: azure.apiVersion }) : new OpenAI(options);
  }

  private explain(error: InstanceType<typeof OpenAI.APIError>): Failure {
    const { status, param } = error;
    if (status === undefined) return { kind: 'passing', message: this.quote(rootCause(error)) };
    // These messages quote part of the key.
    if (status === 401 || status === 403) {
      const cause = this.key ? `the key in ${this.keyName} was refused` : `a key is needed: set ${this.keyName}`;
      return { kind: 'lasting', message: `${status}, ${cause}` };
    }
    const message = this.quote(param ? `${error.message} (${param})` : error.message);
    // OpenAI's 429 for one request that is over a minute's allowance would never pass.
    if ([400, 413, 415, 422].includes(status) || (status === 429 && /request too large/i.test(message)))
      return { kind: 'request', message };
    const passing = status >= 500 || [408, 409, 429].includes(status);
    if (!passing || [error.code, error.type].includes('insufficient_quota'))
      return { kind: 'lasting', message, status };
    return { kind: 'passing', message, status, retryAfterMs: retryAfter(error) };
  }

  private quote(text: string): string {
    return oneLine(redact(text), 400);
  }
}

function rootCause(error: Error): string {
  if (error.cause instanceof Error) return rootCause(error.cause);
  return messageOf(error) || String((error as NodeJS.ErrnoException).code);
}

/**
 * Not the global `fetch`, which a test environment may have replaced, and which gives up on a server that thinks for five
 * minutes before it sends its headers. It does use the global dispatcher, which is where a proxy is set.
 */
async function patientFetch(): Promise<typeof fetch> {
  const { fetch: send, getGlobalDispatcher, Response } = await import('undici');
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  const patient = async (url: string, { method, headers, body, signal }: RequestInit): Promise<unknown> => {
    const sent = { method, headers: [...(headers as Headers)], body: body as string, signal };
    // A redirect would carry the prompt, and Azure's key, to a host that nobody named.
    const response = await send(url, { ...sent, dispatcher, redirect: 'manual' });
    if (response.status < 400) return response;
    const text = await response.text();
    // The library reads only `{ error }`. Gemini wraps that in a list, and others send it bare.
    const [given] = [parsed(text)].flat();
    const error = isRecord(given) && !given.error ? { error: given } : given;
    return new Response(error ? JSON.stringify(error) : text, { status: response.status, headers: response.headers });
  };
  return patient as typeof fetch;
}

function retryAfter({ headers, error }: InstanceType<typeof OpenAI.APIError>): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  // Gemini names the wait in the body alone.
  const [, stated] = /(?:"retryDelay":"|retry in )([\d.]+)s/i.exec(JSON.stringify(error ?? '')) ?? [];
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - dateNow(),
    Number(stated) * 1000,
  ];
  return waits.find((ms) => ms >= 0);
}
