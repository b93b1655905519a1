import type { Question } from './question.ts';
import type { RequestBody } from './request.ts';

const PLAINEST = [
  'no response_format',
  'no max_tokens',
  'no max_completion_tokens',
  'no temperature',
  'no seed',
  'no system role',
  'no streaming',
] as const;

export type Quirk =
  (typeof PLAINEST)[number] | 'no json_schema' | 'no images' | 'no stream_options' | 'the Responses API';

/** Each quirk, the words that give it away in a refusal, and whether the request had anything to refuse. */
const SIGNS: [Quirk, RegExp, (sent: RequestBody) => boolean][] = [
  ['no max_tokens', /max_tokens/, (sent) => 'max_tokens' in sent],
  ['no max_completion_tokens', /max_completion_tokens/, (sent) => 'max_completion_tokens' in sent],
  ['no temperature', /temperature/i, (sent) => 'temperature' in sent],
  ['no stream_options', /stream_options|include_usage/, (sent) => 'stream_options' in sent],
  ['no streaming', /\bstream(?:ing)?\b/i, (sent) => sent.stream === true],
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

export const TOO_LONG =
  /context.(?:length|size|window|limit)|(?:prompt|input) is too long|too many tokens|request too large|^413/i;
/** Azure's 400 for an answer that ran out of room. It names `max_tokens`, and is no refusal of it. */
export const CUT_OFF = /could not finish the message|output limit was reached/i;
const RESPONSES_ONLY = /v1\/responses|not a chat model|chatCompletion operation does not work/i;
const INVALID_SCHEMA = /invalid (?:json.)?schema/i;
const STATED_WINDOW = /(?:context (?:length|size|window)\D{0,12}|> |\blimit:? )(\d{3,})/i;
const SMALLEST_WINDOW = 1024;
const ROUND_COUNT = 512;
const CHARACTERS_A_TOKEN = { usual: 4, most: 6 };

const dialects = new Map<string, Dialect>();

/** What one model on one server has proved unable to take. It is learnt once a process. */
export class Dialect {
  readonly quirks = new Set<Quirk>();
  window = Number.POSITIVE_INFINITY;
  longestAnswer = Number.POSITIVE_INFINITY;
  /** By the name of the question, the room that its answers turned out to need. */
  readonly outputTokens = new Map<string, number>();
  /** The names of questions whose own schema was found fault with. */
  private readonly refusedSchemas = new Set<string>();
  private lastRound: { counted: number; characters: number } | undefined;

  static of(address: string, model: string): Dialect {
    const key = `${address} ${model}`;
    if (!dialects.has(key)) dialects.set(key, new Dialect());
    return dialects.get(key) as Dialect;
  }

  /** The quirks that bear on one question. */
  quirksFor({ name }: Question<unknown>): Quirk[] {
    return [...this.quirks, ...(this.refusedSchemas.has(name) ? (['no json_schema'] as const) : [])];
  }

  /** Learns from a refusal, and says whether the next request will differ from the one sent. */
  adapt(refusal: string, sent: RequestBody, sentTokens: number): boolean {
    if (TOO_LONG.test(refusal)) {
      const stated = Number(STATED_WINDOW.exec(refusal)?.[1]);
      const window = Math.floor(stated < Math.min(this.window, sentTokens) ? stated : sentTokens * 0.7);
      if (window >= SMALLEST_WINDOW) this.window = Math.min(this.window, window);
      return window >= SMALLEST_WINDOW;
    }
    const longestAnswer = statedOutputLimit(refusal, sent);
    if (longestAnswer) {
      this.longestAnswer = Math.min(this.longestAnswer, longestAnswer);
      return true;
    }
    if (RESPONSES_ONLY.test(refusal) && !this.quirks.has('the Responses API')) {
      this.quirks.add('the Responses API');
      return true;
    }
    if (INVALID_SCHEMA.test(refusal) && sent.response_format?.type === 'json_schema') {
      this.refusedSchemas.add(sent.response_format.json_schema.name);
      return true;
    }
    const shown = SIGNS.filter(([, words, wasSent]) => words.test(refusal) && wasSent(sent));
    for (const [quirk] of shown) this.quirks.add(quirk);
    return shown.length > 0;
  }

  /**
   * Ollama cuts a long prompt without a word: to its window, or in later versions to half of it and two tokens more.
   * The count is then a round one, and either too small for any prose, or the same as for a prompt of another length.
   */
  noticeDropped(characters: number, counted: number): boolean {
    const kept = Math.round(counted / ROUND_COUNT) * ROUND_COUNT;
    if (kept < SMALLEST_WINDOW || Math.abs(counted - kept) > 8) return false;
    const isRepeat = this.lastRound?.counted === counted && Math.abs(this.lastRound.characters / characters - 1) > 0.05;
    this.lastRound = { counted, characters };
    if (characters < counted * (isRepeat ? CHARACTERS_A_TOKEN.usual : CHARACTERS_A_TOKEN.most)) return false;
    const window = counted > kept && kept * 2 < this.window ? kept * 2 : kept;
    const isNews = window < this.window;
    if (isNews) this.window = window;
    return isNews;
  }

  describe(): string[] {
    return [
      ...this.quirks,
      ...[...this.refusedSchemas].map((name) => `no json_schema for "${name}"`),
      ...(Number.isFinite(this.window) ? [`a window of ${this.window} tokens`] : []),
      ...(Number.isFinite(this.longestAnswer) ? [`answers of at most ${this.longestAnswer} tokens`] : []),
    ];
  }
}

/** From "max_tokens is too large: 32000. This model supports at most 16384 completion tokens", and the like. */
function statedOutputLimit(refusal: string, sent: RequestBody): number | undefined {
  if (!/max.?(?:completion.?|output.?|new.?)?tokens/i.test(refusal)) return undefined;
  const asked = sent.max_tokens ?? sent.max_completion_tokens ?? 0;
  const numbers = (refusal.match(/(?<![\w-])\d{4,}(?![\w-])/g) ?? []).map(Number).filter((number) => number < asked);
  return numbers.length > 0 ? Math.max(...numbers) - Number(/exclusive/.test(refusal)) : undefined;
}

/** For a refusal that names nothing: ever plainer requests, of which the first that works is kept. */
export function guessAtQuirks(
  sent: RequestBody,
  tried: number,
  { needsImages }: Question<unknown>,
): readonly Quirk[] | undefined {
  const first: Quirk[] =
    hasImages(sent) && !needsImages ? ['no images'] : ['no json_schema', 'no seed', 'no stream_options'];
  return [first, PLAINEST][tried];
}

function hasImages(sent: RequestBody): boolean {
  return Array.isArray(sent.messages.at(-1)?.content);
}

function formatOf(sent: RequestBody): string | undefined {
  return sent.response_format?.type;
}
