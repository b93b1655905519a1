import { BudgetSpent } from '../contract/budget.ts';
import type { ModelSettings } from '../contract/settings/model.ts';
import { now, sleep } from '../lib/clock.ts';
import { aborted } from '../lib/deadline.ts';
import { TaskError } from '../lib/errors.ts';
import { oneLine } from '../lib/text.ts';
import { estimateTokens } from '../lib/tokens.ts';
import { readAnswer } from './answer.ts';
import type { Completion } from './completion.ts';
import { Dialect, guessAtQuirks, type Quirk } from './dialect.ts';
import { Endpoint, type Failure } from './endpoint.ts';
import { Meter, type MeterOptions } from './meter.ts';
import type { Answer, Question } from './question.ts';
import { jsonSchemaOf, type RequestBody, requestBody, withOutputLimit } from './request.ts';

export interface ClientOptions extends MeterOptions {
  signal?: AbortSignal;
  msLeft?: () => number;
}

/** One request and its result. `tokens` is what its prompt and answer could have taken together. */
interface Exchange {
  sent: RequestBody;
  tokens: number;
  result: Completion | Failure | 'dropped';
}

const TOKENS_AN_IMAGE = 1500;
const TOKENS_A_MESSAGE = 8;
const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 60_000;
const MAX_ADAPTATIONS = 12;
/** A server that keeps sending is never silent for too long, and must still end. */
const LONGEST_ANSWER_MS = 3_600_000;

/**
 * Asks a model for JSON that fits a schema. Throws `BudgetSpent` at a cap, and a `TaskError` for an outage or a refused
 * key. An answer that stays invalid comes back as a `problem`.
 */
export class ModelClient {
  readonly meter: Meter;
  readonly dialect: Dialect;
  retries = 0;
  invalidAnswers = 0;
  private readonly settings: ModelSettings;
  private readonly options: ClientOptions;
  private readonly endpoint: Endpoint;
  private hasAnswered = false;
  /** How far the server's counts have exceeded our estimates. */
  private underestimate = 1;

  constructor(settings: ModelSettings, options: ClientOptions = {}) {
    if (!settings.name) throw new TaskError('settings', 'no model is named: set model.name or GAMETASK_MODEL');
    this.settings = settings;
    this.options = options;
    this.endpoint = new Endpoint(settings);
    this.meter = new Meter(settings, options);
    this.dialect = Dialect.of(this.endpoint.address, settings.name);
  }

  get takesImages(): boolean {
    return this.settings.images && !this.dialect.quirks.has('no images');
  }

  async ask<Value>(question: Question<Value>): Promise<Answer<Value>> {
    let correction = '';
    for (let repairs = question.repairs ?? 1, enlarged = false; ; ) {
      const completion = await this.complete(question, correction);
      if (!completion) return { problem: 'the model takes no images' };
      if (completion.refusal) {
        this.invalidAnswers++;
        return { problem: `the model refused: ${oneLine(completion.refusal)}` };
      }
      const answer = readAnswer(completion.text, question);
      if (answer.problem === undefined) return answer;
      this.invalidAnswers++;
      if (completion.cutOff && !enlarged) {
        enlarged = true;
        // A model that spent it all on reasoning needs far more.
        this.dialect.outputTokens.set(question.name, this.outputTokens(question) * (completion.text ? 2 : 4));
      } else if (repairs-- <= 0) return answer;
      const fault = completion.cutOff ? 'it was cut off, so be brief' : answer.problem;
      correction = `\n\nYour last answer could not be used: ${fault}. Answer again, in JSON only.`;
    }
  }

  /** Repeats a request until the server takes it. Undefined if it needs images and the server takes none. */
  private async complete(question: Question<unknown>, correction: string): Promise<Completion | undefined> {
    const deadline = Math.min(question.deadline ?? Infinity, now() + (this.options.msLeft?.() ?? Infinity));
    const tries = { adaptations: 0, guesses: 0, retries: 0 };
    let guessed: Quirk[] = [];
    let outage: Failure | undefined;
    while (!question.needsImages || this.takesImages) {
      const quirks = new Set([...this.dialect.quirksFor(question), ...guessed]);
      const { sent, tokens, result } = await this.exchange(question, correction, quirks, deadline).catch((error) => {
        // A cap that is reached by retrying must not hide the outage.
        throw error instanceof BudgetSpent && outage ? this.failed(`${outage.message}; then ${error.message}`) : error;
      });
      if (result === 'dropped') continue;
      if ('text' in result) {
        for (const quirk of guessed) this.dialect.quirks.add(quirk);
        return result;
      }
      // Some servers answer a parameter that they lack with a 404 or a 500.
      const mayAdapt = result.kind === 'request' || [404, 500, 501].includes(result.status ?? 0);
      if (mayAdapt && tries.adaptations++ < MAX_ADAPTATIONS && this.dialect.adapt(result.message, sent, tokens))
        continue;
      if (result.kind === 'timeout' && now() >= deadline - 1) {
        if (this.hasAnswered && !outage) throw outOfTime();
        throw this.failed(`${(outage ?? result).message}, and the task's time ran out (budget.seconds)`);
      }
      outage = result;
      const guess = result.kind === 'request' ? guessAtQuirks(sent, tries.guesses++, question) : undefined;
      if (guess) guessed = [...guessed, ...guess];
      else await this.waitToRetry(result, tries.retries++, deadline);
    }
    return undefined;
  }

  private async exchange(
    question: Question<unknown>,
    correction: string,
    quirks: ReadonlySet<Quirk>,
    deadline: number,
  ): Promise<Exchange> {
    const { signal } = this.options;
    if (signal?.aborted) throw aborted(signal);
    if (now() >= deadline) throw outOfTime();
    const wanted = this.outputTokens(question);
    const room = this.window - wanted - estimateTokens(correction + JSON.stringify(jsonSchemaOf(question)));
    const prompt = typeof question.prompt === 'function' ? question.prompt(room) : question.prompt;
    const body = requestBody(
      this.settings,
      quirks,
      question,
      { ...prompt, user: prompt.user + correction },
      correction !== '',
    );
    const { characters, tokens } = measure(body);
    const hold = this.meter.hold(Math.ceil(tokens * this.underestimate), wanted);
    const sent = withOutputLimit(body, quirks, hold.output);
    const ms = Math.max(1, Math.min(Math.max(LONGEST_ANSWER_MS, this.settings.timeout), deadline - now()));
    const api = quirks.has('the Responses API') ? 'responses' : this.settings.api;
    const result = await this.endpoint.send(sent, { api, ms, signal });
    if (signal?.aborted) throw aborted(signal);
    const exchange = { sent, tokens: tokens + hold.output, result };
    if (!('text' in result)) {
      if (result.kind !== 'timeout') this.meter.settle(hold);
      return exchange;
    }
    this.hasAnswered = true;
    const usage = result.usage ?? {
      input: tokens,
      output: result.cutOff ? hold.output : Math.min(hold.output, estimateTokens(result.text)),
      cached: 0,
    };
    this.meter.settle(hold, usage);
    this.underestimate = Math.max(this.underestimate, usage.input / tokens);
    const dropped = this.dialect.noticeDropped(characters, usage.input) && typeof question.prompt === 'function';
    return dropped ? { ...exchange, result: 'dropped' } : exchange;
  }

  private async waitToRetry(failure: Failure, retries: number, deadline: number): Promise<void> {
    const message = failure.kind === 'timeout' ? `${failure.message} (model.timeout)` : failure.message;
    if (failure.kind === 'request' || failure.kind === 'lasting') throw this.failed(message);
    if (retries >= this.settings.retries) throw this.failed(`${message}; tried ${retries + 1} times (model.retries)`);
    // Jitter, so that workers that were limited together do not return together.
    const wait =
      failure.retryAfterMs ?? Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** retries * (1 + Math.random() / 2));
    if (wait > Math.min(LONGEST_WAIT_MS, deadline - now())) {
      throw this.failed(`${message}; there is no time to wait ${Math.ceil(wait / 1000)} s and try again`);
    }
    this.retries++;
    // An abort is reported by the next exchange.
    await sleep(wait, { signal: this.options.signal }).catch(() => {});
  }

  private get window(): number {
    return Math.min(this.settings.contextTokens, this.dialect.window);
  }

  private outputTokens({ name }: Question<unknown>): number {
    const wanted = Math.max(this.settings.outputTokens, this.dialect.outputTokens.get(name) ?? 0);
    return Math.min(wanted, this.dialect.longestAnswer, Math.floor(this.window / (this.window > 8192 ? 2 : 4)));
  }

  private failed(cause: string): TaskError {
    return new TaskError('model', `the model "${this.settings.name}" at ${this.endpoint.address} failed: ${cause}`);
  }
}

function outOfTime(): BudgetSpent {
  return new BudgetSpent({ reason: 'seconds', message: 'no time is left for a model call (budget.seconds)' });
}

/** The characters of text in a request, and a high guess at all its input tokens. */
function measure({ messages, response_format }: RequestBody): { characters: number; tokens: number } {
  const parts = messages.flatMap(({ content }) =>
    typeof content === 'string' ? [content] : (content ?? []).map((part) => ('text' in part ? part.text : undefined)),
  );
  const text = parts.join('');
  const images = parts.filter((part) => part === undefined).length;
  const framing = messages.length * TOKENS_A_MESSAGE + estimateTokens(JSON.stringify(response_format ?? ''));
  // A run of one character, as in a map or a padded table, takes few tokens.
  const characters = text.replace(/(.)\1{3,}/gs, '$1').length;
  return { characters, tokens: estimateTokens(text) + images * TOKENS_AN_IMAGE + framing };
}
