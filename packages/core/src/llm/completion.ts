// Reads a server's answer: a chat completion or a response of the Responses API, whole or as a stream of events.
import { createParser } from 'eventsource-parser';
import * as z from 'zod';
import { isRecord } from '../lib/paths.ts';
import { parsed } from './answer.ts';

export interface Completion {
  text: string;
  cutOff: boolean;
  /** Why the model or the provider's filter would not answer. */
  refusal?: string;
  usage: { input: number; output: number; cached: number } | undefined;
}

const tokenCount = z.number().nonnegative();
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const someText = lenient(z.string());
const cachedTokens = lenient(z.object({ cached_tokens: tokenCount }));

const messageSchema = z.object({
  content: lenient(z.union([z.string(), z.array(z.object({ text: someText }))])),
  refusal: someText,
  reasoning_content: someText,
  reasoning: someText,
});

const chatSchema = z.object({
  choices: lenient(
    z.array(z.object({ finish_reason: someText, message: lenient(messageSchema), delta: lenient(messageSchema) })),
  ),
  usage: lenient(
    z.object({
      prompt_tokens: tokenCount,
      completion_tokens: tokenCount.default(0),
      total_tokens: lenient(tokenCount),
      prompt_tokens_details: cachedTokens,
    }),
  ),
});

const responseSchema = z.object({
  status: z.enum(['completed', 'incomplete']),
  incomplete_details: lenient(z.object({ reason: z.string() })),
  output: z.array(
    z.object({ type: z.string(), content: lenient(z.array(z.object({ text: someText, refusal: someText }))) }),
  ),
  usage: lenient(z.object({ input_tokens: tokenCount, output_tokens: tokenCount, input_tokens_details: cachedTokens })),
});

const FILTERED = "the provider's content filter stopped the answer";

/** A server that was asked for a stream may answer with plain JSON. A string is what it sent in place of an answer. */
export function readCompletion(body: string): Completion | string {
  const whole = parsed(body);
  const parts: unknown[] = whole === undefined ? [] : [whole];
  let ended = whole !== undefined;
  const parser = createParser({
    onEvent({ data }) {
      if (data === '[DONE]') ended = true;
      else parts.push(parsed(data));
    },
  });
  if (!ended) parser.feed(`${body}\n\n`);
  const events = parts.filter(isRecord).map((part) => (isRecord(part.response) ? part.response : part));
  const failed = events.find(({ error, type }) => error || type === 'error');
  if (failed) return `the server sent an error: ${JSON.stringify(failed.error ?? failed)}`;
  const completion = fromResponse(events.at(-1)) ?? fromChat(events, ended);
  if (completion) return completion;
  return !ended && events.length > 0 ? 'the stream broke off' : `the response is not a chat completion: ${body}`;
}

function fromChat(events: readonly unknown[], ended: boolean): Completion | undefined {
  const chunks = events.flatMap((event) => chatSchema.safeParse(event).data ?? []);
  const choices = chunks.flatMap((chunk) => chunk.choices?.[0] ?? []);
  const messages = choices.flatMap(({ message, delta }) => delta ?? message ?? []);
  const reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  if ((messages.length === 0 && reason !== 'content_filter') || (!ended && !reason)) return undefined;
  const joined = (read: (message: z.output<typeof messageSchema>) => string | undefined): string =>
    messages.map(read).join('');
  const said = joined(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join('') : content));
  const cutOff = reason === 'length';
  const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
  return {
    // Reasoning that was cut off holds drafts at best.
    text: said.trim() || (cutOff ? '' : joined(({ reasoning_content, reasoning }) => reasoning_content ?? reasoning)),
    cutOff,
    refusal: joined(({ refusal }) => refusal) || (reason === 'content_filter' ? FILTERED : undefined),
    usage: usage && {
      input: usage.prompt_tokens,
      // Gemini counts its thinking in the total alone.
      output: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
      cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
    },
  };
}

function fromResponse(event: unknown): Completion | undefined {
  const { data } = responseSchema.safeParse(event);
  if (!data) return undefined;
  const { output, usage, incomplete_details: incomplete } = data;
  const parts = output.flatMap(({ type, content }) => (type === 'message' && content) || []);
  return {
    text: parts
      .map(({ text }) => text)
      .join('')
      .trim(),
    cutOff: incomplete?.reason === 'max_output_tokens',
    refusal:
      parts.map(({ refusal }) => refusal).join('') || (incomplete?.reason === 'content_filter' ? FILTERED : undefined),
    usage: usage && {
      input: usage.input_tokens,
      output: usage.output_tokens,
      cached: usage.input_tokens_details?.cached_tokens ?? 0,
    },
  };
}
