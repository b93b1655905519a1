import type { OpenAI } from 'openai';
import * as z from 'zod';
import type { ModelSettings } from '../contract/settings/model.ts';
import { dateNow } from '../lib/clock.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { hideCredential, redact } from '../lib/secrets.ts';
import { oneLine } from '../lib/text.ts';
import { parsed } from './answer.ts';

export type RequestBody = OpenAI.ChatCompletionCreateParamsNonStreaming;

export interface Completion {
  text: string;
  cutOff: boolean;
  usage: { input: number; output: number; cached: number } | undefined;
}

export interface Failure {
  /** `request`: the server may take it in another form. `passing`: it may work later. `lasting`: it will not. */
  kind: 'request' | 'passing' | 'timeout' | 'lasting';
  /** Of a passing failure that the server answered with. */
  status?: number;
  /** Never holds the key. */
  message: string;
  retryAfterMs?: number;
}

const OPENAI_URL = 'https://api.openai.com/v1';
/** llama.cpp's 500 for an answer that does not fit the schema, which is the model's fault and no outage. */
const UNPARSED = /^500 Failed to parse input at pos \d+: ?(.*)/s;

const tokenCount = z.number().nonnegative();
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const completionSchema = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: lenient(z.string()),
        message: z.object({
          content: lenient(z.union([z.string(), z.array(z.object({ text: lenient(z.string()) }))])),
          reasoning_content: lenient(z.string()),
          reasoning: lenient(z.string()),
        }),
      }),
    )
    .min(1),
  usage: lenient(
    z.object({
      prompt_tokens: tokenCount,
      completion_tokens: tokenCount,
      prompt_tokens_details: lenient(z.object({ cached_tokens: tokenCount })),
    }),
  ),
});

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

  async send(body: RequestBody, timeout: number, cancelled: AbortSignal | undefined): Promise<Completion | Failure> {
    this.client ??= await this.connect();
    // The library's own timeout ends with the headers, so it would miss a body that stalls.
    const timer = AbortSignal.timeout(Math.ceil(timeout));
    try {
      const signal = cancelled ? AbortSignal.any([timer, cancelled]) : timer;
      const response = await this.client.chat.completions.create(body, { signal }).asResponse();
      return this.read(await response.text());
    } catch (error) {
      if (timer.aborted) return { kind: 'timeout', message: `no answer within ${Math.ceil(timeout)} ms` };
      const [, unparsed] = UNPARSED.exec(messageOf(error)) ?? [];
      if (unparsed !== undefined) return { text: unparsed, cutOff: false, usage: undefined };
      return this.explain(error as InstanceType<typeof OpenAI.APIError>);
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
      // A redirect would carry the prompt, and Azure's key, to a host that nobody named.
      fetchOptions: { redirect: 'manual' as const },
    };
    const { azure } = this.settings;
    return azure ? new AzureOpenAI({ ...options, apiVersion: azure.apiVersion }) : new OpenAI(options);
  }

  private read(body: string): Completion | Failure {
    const { data } = completionSchema.safeParse(parsed(body));
    const choice = data?.choices[0];
    if (!choice) return { kind: 'passing', message: `the response is not a chat completion: ${this.quote(body)}` };
    const { content, reasoning_content, reasoning } = choice.message;
    const said = Array.isArray(content) ? content.map(({ text }) => text ?? '').join('') : content;
    const cutOff = choice.finish_reason === 'length';
    const { usage } = data;
    return {
      // Reasoning that was cut off holds drafts at best.
      text: said?.trim() || (cutOff ? '' : (reasoning_content ?? reasoning ?? '')),
      cutOff,
      usage: usage && {
        input: usage.prompt_tokens,
        output: usage.completion_tokens,
        cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
      },
    };
  }

  private explain(error: InstanceType<typeof OpenAI.APIError>): Failure {
    const { status, headers, param } = error;
    if (status === undefined) return { kind: 'passing', message: this.quote(rootCause(error)) };
    // These messages quote part of the key.
    if (status === 401 || status === 403) {
      const cause = this.key ? `the key in ${this.keyName} was refused` : `a key is needed: set ${this.keyName}`;
      return { kind: 'lasting', message: `${status}, ${cause}` };
    }
    const message = this.quote(param ? `${error.message} (${param})` : error.message);
    if ([400, 413, 415, 422].includes(status)) return { kind: 'request', message };
    const passing = status >= 500 || [408, 409, 429].includes(status);
    if (!passing || [error.code, error.type].includes('insufficient_quota')) return { kind: 'lasting', message };
    return { kind: 'passing', message, status, retryAfterMs: retryAfter(headers) };
  }

  private quote(text: string): string {
    return oneLine(redact(text), 400);
  }
}

function rootCause(error: Error): string {
  if (error.cause instanceof Error) return rootCause(error.cause);
  return messageOf(error) || String((error as NodeJS.ErrnoException).code);
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - dateNow(),
  ];
  return waits.find((ms) => ms >= 0);
}
