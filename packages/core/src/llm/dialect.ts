import type { OpenAI } from 'openai';
import * as z from 'zod';
import type { ModelSettings } from '../contract/settings/model.ts';
import { isRecord } from '../lib/paths.ts';
import { redact } from '../lib/secrets.ts';
import type { RequestBody } from './endpoint.ts';
import type { Prompt, Question } from './question.ts';

const PLAINEST = [
  'no response_format',
  'no max_tokens',
  'no max_completion_tokens',
  'no temperature',
  'no seed',
  'no system role',
] as const;

export type Quirk = (typeof PLAINEST)[number] | 'no json_schema' | 'no images';

/** Each quirk, the words that give it away in a refusal, and whether the request had anything to refuse. */
const SIGNS: [Quirk, RegExp, (sent: RequestBody) => boolean][] = [
  ['no max_tokens', /max_tokens/, (sent) => 'max_tokens' in sent],
  ['no max_completion_tokens', /max_completion_tokens/, (sent) => 'max_completion_tokens' in sent],
  ['no temperature', /temperature/i, (sent) => 'temperature' in sent],
  ['no seed', /\bseed\b/i, (sent) => 'seed' in sent],
  ['no json_schema', /response.format|schema|grammar|structured/i, (sent) => formatOf(sent) === 'json_schema'],
  ['no response_format', /response.format|json.(?:object|mode)/i, (sent) => formatOf(sent) === 'json_object'],
  ['no images', /image|vision|multimodal|must be a string/i, hasImages],
  [
    'no system role',
    /\bsystem\b.*\b(?:role|message)|\brole\b.*\bsystem/i,
    (sent) => sent.messages[0]?.role === 'system',
  ],
];

const TOO_LONG = /context.(?:length|size|window)|(?:prompt|input) is too long|too many tokens|^413/i;
const STATED_WINDOW = /(?:context (?:length|size|window)\D{0,12}|> )(\d{3,})/i;
const SMALLEST_WINDOW = 1024;

const dialects = new Map<string, Dialect>();

/** What one model on one server has proved unable to take. It is learnt once a process. */
export class Dialect {
  readonly quirks = new Set<Quirk>();
  window = Number.POSITIVE_INFINITY;
  /** By the name of the question, the room that its answers turned out to need. */
  readonly outputTokens = new Map<string, number>();

  static of(address: string, model: string): Dialect {
    const key = `${address} ${model}`;
    if (!dialects.has(key)) dialects.set(key, new Dialect());
    return dialects.get(key) as Dialect;
  }

  /** Learns from a refusal, and says whether the next request will differ from the one sent. */
  adapt(refusal: string, sent: RequestBody, sentTokens: number): boolean {
    if (TOO_LONG.test(refusal)) {
      const stated = Number(STATED_WINDOW.exec(refusal)?.[1]);
      const window = Math.floor(stated < Math.min(this.window, sentTokens) ? stated : sentTokens * 0.7);
      if (window >= SMALLEST_WINDOW) this.window = Math.min(this.window, window);
      return window >= SMALLEST_WINDOW;
    }
    const shown = SIGNS.filter(([, words, wasSent]) => words.test(refusal) && wasSent(sent));
    for (const [quirk] of shown) this.quirks.add(quirk);
    return shown.length > 0;
  }

  /**
   * Some servers cut a long prompt down to their window without a word. The count that they report is then a power of
   * two, and too small for the text. Says whether that happened.
   */
  noticeDropped(characters: number, counted: number): boolean {
    const window = 2 ** Math.round(Math.log2(counted));
    const dropped = window >= 2048 && Math.abs(counted / window - 1) < 0.025 && characters > counted * 4.5;
    const isNews = dropped && window < this.window;
    if (isNews) this.window = window;
    return isNews;
  }

  describe(): string[] {
    return [...this.quirks, ...(Number.isFinite(this.window) ? [`a window of ${this.window} tokens`] : [])];
  }
}

/** For a refusal that names nothing: ever plainer requests, of which the first that works is kept. */
export function guessAtQuirks(
  sent: RequestBody,
  tried: number,
  { needsImages }: Question<unknown>,
): readonly Quirk[] | undefined {
  const first: Quirk[] = hasImages(sent) && !needsImages ? ['no images'] : ['no json_schema', 'no seed'];
  return [first, PLAINEST][tried];
}

export function requestBody(
  settings: ModelSettings,
  quirks: ReadonlySet<Quirk>,
  question: Question<unknown>,
  prompt: Prompt,
): RequestBody {
  const { $schema: _, ...schema } = z.toJSONSchema(question.schema, { unrepresentable: 'any' });
  const format = quirks.has('no response_format') ? undefined : quirks.has('no json_schema') ? 'object' : 'schema';
  // JSON mode is refused unless the prompt holds the word.
  const shape = format === 'schema' ? 'Answer in JSON.' : `Answer in JSON, to this schema: ${JSON.stringify(schema)}`;
  const images = settings.images && !quirks.has('no images') ? (prompt.images ?? []) : [];
  const messages = messagesOf({ ...prompt, system: `${redact(prompt.system)}\n\n${shape}`, images }, quirks);
  return {
    model: settings.name as string,
    messages,
    ...(!quirks.has('no temperature') && { temperature: settings.temperature }),
    ...(!quirks.has('no seed') && { seed: 1 }),
    ...(format === 'object' && { response_format: { type: 'json_object' } }),
    ...(format === 'schema' && {
      response_format: { type: 'json_schema', json_schema: { name: question.name, strict: isStrict(schema), schema } },
    }),
    ...settings.body,
  };
}

export function withOutputLimit(body: RequestBody, quirks: ReadonlySet<Quirk>, tokens: number): RequestBody {
  if (!quirks.has('no max_tokens')) return { ...body, max_tokens: tokens };
  return quirks.has('no max_completion_tokens') ? body : { ...body, max_completion_tokens: tokens };
}

function messagesOf({ system, examples = [], user, images = [] }: Prompt, quirks: ReadonlySet<Quirk>) {
  const turns = [...examples.flatMap((example) => [example.user, JSON.stringify(example.answer)]), user].map(redact);
  const messages: OpenAI.ChatCompletionMessageParam[] = [];
  if (quirks.has('no system role')) turns[0] = `${system}\n\n${turns[0]}`;
  else messages.push({ role: 'system', content: system });
  const text = turns.pop() as string;
  for (const [index, content] of turns.entries()) messages.push({ role: index % 2 ? 'assistant' : 'user', content });
  const pictures = images.map((png) => ({
    type: 'image_url' as const,
    image_url: { url: `data:image/png;base64,${Buffer.from(png).toString('base64')}` },
  }));
  messages.push({ role: 'user', content: pictures.length > 0 ? [{ type: 'text', text }, ...pictures] : text });
  return messages;
}

function hasImages(sent: RequestBody): boolean {
  return Array.isArray(sent.messages.at(-1)?.content);
}

function formatOf(sent: RequestBody): string | undefined {
  return sent.response_format?.type;
}

/** OpenAI enforces only schemas whose objects are closed and have no optional key, and refuses to be asked otherwise. */
function isStrict(schema: unknown): boolean {
  if (Array.isArray(schema)) return schema.every(isStrict);
  if (!isRecord(schema)) return true;
  const { type, properties, required, additionalProperties, oneOf, prefixItems } = schema;
  if (oneOf || prefixItems || Object.keys(schema).length === 0) return false;
  if (type !== 'object') return Object.values(schema).every(isStrict);
  const fields = Object.values(properties ?? {});
  return (
    additionalProperties === false && (required as string[] | undefined)?.length === fields.length && isStrict(fields)
  );
}
