import type { OpenAI } from 'openai';
import * as z from 'zod';
import type { ModelSettings } from '../contract/settings/model.ts';
import { isRecord } from '../lib/paths.ts';
import { redact } from '../lib/secrets.ts';
import type { Quirk } from './dialect.ts';
import type { Prompt, Question } from './question.ts';

export type RequestBody = OpenAI.ChatCompletionCreateParams;

/** OpenAI refuses a pattern with a Unicode property in it. The answer is still checked against the whole schema. */
export function jsonSchemaOf({ schema }: Question<unknown>): Record<string, unknown> {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (/\\p\{/i.test(jsonSchema.pattern ?? '')) delete jsonSchema.pattern;
    },
  });
  return json;
}

/** `isRepair`: the last answer did not fit the schema. */
export function requestBody(
  settings: ModelSettings,
  quirks: ReadonlySet<Quirk>,
  question: Question<unknown>,
  prompt: Prompt,
  isRepair: boolean,
): RequestBody {
  const schema = jsonSchemaOf(question);
  const format = quirks.has('no response_format') ? undefined : quirks.has('no json_schema') ? 'object' : 'schema';
  // Some servers ignore a format without a word, so the prompt shows the shape too: by an example, or else in full.
  const isShown = format === 'schema' && !isRepair && (prompt.examples?.length || question.isShownInPrompt);
  // JSON mode is refused unless the prompt holds the word.
  const shape = isShown ? 'Answer in JSON.' : `Answer in JSON, to this schema: ${JSON.stringify(schema)}`;
  const images = settings.images && !quirks.has('no images') ? (prompt.images ?? []) : [];
  const messages = messagesOf({ ...prompt, system: `${redact(prompt.system)}\n\n${shape}`, images }, quirks);
  const streams = !quirks.has('no streaming') && settings.body?.stream !== false;
  return {
    model: settings.name as string,
    messages,
    ...(settings.temperature !== undefined && !quirks.has('no temperature') && { temperature: settings.temperature }),
    ...(!quirks.has('no seed') && { seed: 1 }),
    ...(streams && { stream: true }),
    ...(streams && !quirks.has('no stream_options') && { stream_options: { include_usage: true } }),
    ...(format === 'object' && { response_format: { type: 'json_object' } }),
    ...(format === 'schema' && {
      response_format: { type: 'json_schema', json_schema: { name: question.name, strict: isStrict(schema), schema } },
    }),
    ...settings.body,
  } as RequestBody;
}

/** The same request in the form of the Responses API, which has no seed and always reports its usage. */
export function forResponsesApi(chat: RequestBody): OpenAI.Responses.ResponseCreateParams {
  const {
    messages,
    response_format,
    max_tokens,
    max_completion_tokens,
    reasoning_effort,
    seed,
    stream_options,
    ...rest
  } = chat;
  const partOf = (part: OpenAI.ChatCompletionContentPart): object =>
    part.type === 'image_url'
      ? { type: 'input_image', image_url: part.image_url.url }
      : { ...part, type: 'input_text' };
  const format =
    response_format?.type === 'json_schema' ? { type: 'json_schema', ...response_format.json_schema } : response_format;
  return {
    input: messages.map(({ role, content }) => ({
      role,
      content: Array.isArray(content) ? (content as OpenAI.ChatCompletionContentPart[]).map(partOf) : content,
    })),
    max_output_tokens: max_tokens ?? max_completion_tokens,
    text: format && { format },
    reasoning: reasoning_effort && { effort: reasoning_effort },
    // Unlike a chat completion, a response is kept by the provider unless it is told otherwise.
    store: false,
    ...rest,
  } as OpenAI.Responses.ResponseCreateParams;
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
