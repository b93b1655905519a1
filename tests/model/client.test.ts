import type { ServerResponse } from 'node:http';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { modelSettings } from '../../packages/core/src/contract/settings/model.ts';
import { clipTokens, estimateTokens } from '../../packages/core/src/lib/tokens.ts';
import { readAnswer } from '../../packages/core/src/llm/answer.ts';
import { type ClientOptions, ModelClient } from '../../packages/core/src/llm/client.ts';
import { completion, httpError, type Script, stalledBody } from '../support/model-server.ts';
import { serve, tempFolder } from './support.ts';

const schema = z.object({ move: z.string() });
const question = { name: 'move', schema, prompt: { system: 'Play.', user: 'Which way?' } };
const north = { move: 'north' };
const png = Uint8Array.of(137, 80, 78, 71);
const soon = { 'retry-after-ms': '1' };

async function connect(script: Script, settings = {}, options: ClientOptions = {}) {
  const server = await serve(script);
  const another = () => new ModelClient(modelSettings.model.parse({ ...server.model, ...settings }), options);
  return { ...server, client: another(), another };
}

afterEach(() => vi.unstubAllEnvs());

test('sends the schema, and counts tokens and cost', async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 400 } };
  const prices = { input: 2, output: 10, cachedInput: 1 };
  const { client, requests } = await connect(() => completion({ content: JSON.stringify(north) }, { usage }), {
    prices,
  });
  expect(await client.ask(question)).toEqual({ value: north });
  expect(requests[0]?.body.response_format.json_schema).toMatchObject({ strict: true, schema: { required: ['move'] } });
  expect(client.meter.usage).toEqual({ modelCalls: 1, inputTokens: 1000, outputTokens: 10 });
  expect(client.meter.cost).toBeCloseTo(0.0017, 8);
});

test('does not ask for strict checking of a schema that cannot have it', async () => {
  const { client, requests } = await connect(() => north);
  await client.ask({
    ...question,
    schema: schema.extend({ more: z.array(z.object({ a: z.int().optional() })).default([]) }),
  });
  expect(requests[0]?.body.response_format.json_schema.strict).toBe(false);
});

test('reaches an Azure deployment with its own key', async () => {
  vi.stubEnv('AZURE_OPENAI_API_KEY', 'azure-key');
  vi.stubEnv('OPENAI_API_KEY', 'other-key');
  const { model, requests } = await serve(() => north);
  const azure = { endpoint: new URL(model.baseURL).origin, apiVersion: '2024-10-21' };
  await new ModelClient(modelSettings.model.parse({ name: 'mine', azure })).ask(question);
  expect(requests[0]?.url).toBe('/openai/deployments/mine/chat/completions?api-version=2024-10-21');
  expect(requests[0]?.headers['api-key']).toBe('azure-key');
  expect(JSON.stringify(requests[0])).not.toContain('other-key');
});

describe('a server that refuses part of a request', () => {
  test.each(['max_tokens', 'temperature', 'seed', 'response_format'])('%s is left out from then on', async (param) => {
    const refusal = httpError(400, { message: 'Unsupported parameter', param });
    const { client, another, requests } = await connect(({ body }) => (param in body ? refusal : north), {
      temperature: 0,
    });
    expect(await client.ask(question)).toEqual({ value: north });
    const learning = requests.length;
    expect(await another().ask(question)).toEqual({ value: north });
    expect(requests).toHaveLength(learning + 1);
    expect(requests.at(-1)?.body).toHaveProperty(param === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens');
  });

  test('JSON mode gets the word "json" and the schema in the prompt', async () => {
    const { client, requests } = await connect(({ name, text }) =>
      name ? httpError(400, 'json_schema is not supported') : /json/i.test(text) ? north : httpError(400, 'say json'),
    );
    expect(await client.ask(question)).toEqual({ value: north });
    expect(requests[1]?.body.response_format).toEqual({ type: 'json_object' });
    expect(requests[1]?.text).toContain('"required":["move"]');
  });

  test('one that does not say what gets ever plainer requests', async () => {
    const { client, requests } = await connect(({ body }) => ('stream' in body ? httpError(422, 'no') : north));
    await client.ask(question);
    expect(await client.ask(question)).toEqual({ value: north });
    expect(requests).toHaveLength(4);
  });

  test('one that refuses everything is an error, and teaches nothing', async () => {
    const { client } = await connect(() => httpError(400, 'unknown model'));
    await expect(client.ask(question)).rejects.toMatchObject({ kind: 'model', message: /unknown model/ });
    expect(client.dialect.describe()).toEqual([]);
  });

  test('images are dropped, unless the question is about them', async () => {
    const { client, requests } = await connect(({ images }) =>
      images.length > 0 ? httpError(500, 'image input is not supported') : north,
    );
    const pictured = { ...question, prompt: { ...question.prompt, images: [png] } };
    expect(await client.ask(pictured)).toEqual({ value: north });
    expect(requests.map(({ images }) => images)).toEqual([['data:image/png;base64,iVBORw=='], []]);
    expect(await client.ask({ ...pictured, needsImages: true })).toEqual({ problem: 'the model takes no images' });
    expect(requests).toHaveLength(2);
  });

  const filling = {
    ...question,
    prompt: (room: number) => ({ system: 'Play.', user: clipTokens('word '.repeat(50_000), room - 100) }),
  };
  const usage = { prompt_tokens: 4096, completion_tokens: 5 };
  test.each([
    ['says so', httpError(400, "This model's maximum context length is 4096 tokens. Lower max_tokens.")],
    ['drops the start without a word', completion({ content: '{"move":"lost"}' }, { usage })],
  ])('a small window that %s gets shorter prompts', async (_, tooLong) => {
    const { client, requests } = await connect(({ text }) => (text.length > 4096 * 4 ? tooLong : north));
    expect([await client.ask(filling), await client.ask(filling)]).toEqual([{ value: north }, { value: north }]);
    expect(requests).toHaveLength(3);
    expect(client.dialect.describe()).toEqual(['a window of 4096 tokens']);
  });
});

describe('answers', () => {
  test.each([
    ['after a draft in <think>', { content: '<think>{"move":"south"}?</think>\n{"move":"north"}' }],
    ['after a draft whose tag the template opened', { content: '{"move":"south"}</think>{"move":"north"}' }],
    ['fenced, in prose', { content: 'I [really] "think" so:\n```json\n{"move":"north"}\n```\nSee [1].' }],
    ['only in reasoning_content', { content: '', reasoning_content: 'so {"move":"north"}' }],
    ['only in reasoning', { content: null, reasoning: '{"move":"north"}' }],
    ['in parts', { content: [{ type: 'text', text: '{"move":"north"}' }] }],
  ])('are found %s', async (_, message) => {
    const { client, requests } = await connect(() => completion(message));
    expect(await client.ask(question)).toEqual({ value: north });
    expect(requests).toHaveLength(1);
  });

  test.each(['{"move":"no', '<think>{"move":"south"} or'])(
    'cut off at %s are asked for with more room',
    async (content) => {
      const { client, requests } = await connect(
        (_, index) => (index === 0 ? completion({ content }, { finish_reason: 'length' }) : north),
        { outputTokens: 4096 },
      );
      expect(await client.ask(question)).toEqual({ value: north });
      expect(requests.map(({ body }) => body.max_tokens)).toEqual([4096, 8192]);
    },
  );

  test('that llama.cpp could not parse are answers, and no outage', async () => {
    const { client } = await connect(() => httpError(500, 'Failed to parse input at pos 8: {"move":]'));
    expect((await client.ask(question)).problem).toBeDefined();
    expect(client.retries).toBe(0);
  });

  test('that stay invalid are a problem, not an error', async () => {
    const { client, requests } = await connect(() => ({ move: 3 }));
    expect((await client.ask(question)).problem).toMatch(/^move: .*expected string/);
    expect(requests[1]?.user).toMatch(/could not be used: move:/);
    expect(client.invalidAnswers).toBe(2);
  });

  test('survive any quoted text, and no text makes the reader throw', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: fc.constantFrom(...'{}[]"\\', '</think>') }),
    );
    const property = fc.property(text, (move) => {
      expect(readAnswer(JSON.stringify({ move }), question)).toEqual({ value: { move } });
      expect(readAnswer(move, question).value).toBeUndefined();
      expect(estimateTokens(clipTokens(move, 2).replace(/…$/, ''))).toBeLessThanOrEqual(2);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('outages', () => {
  test.each([
    ['a 429', httpError(429, 'slow down', soon)],
    ['a 503', httpError(503, 'busy', soon)],
    ['a 200 with no choices', (response: ServerResponse) => response.end('{"choices":[]}')],
    ['a page of HTML', (response: ServerResponse) => response.end('<html>Sign in</html>')],
    ['a dropped connection', (response: ServerResponse) => response.destroy()],
  ])('%s is retried, and an error if it lasts', async (_, failure) => {
    const { client } = await connect((_request, index) => (index === 1 ? north : failure), { retries: 1 });
    expect(await client.ask(question)).toEqual({ value: north });
    await expect(client.ask(question)).rejects.toMatchObject({ kind: 'model' });
    expect(client.meter.usage.modelCalls).toBe(4);
  });

  test('a stalled body times out', async () => {
    const { client } = await connect(() => stalledBody, { timeout: 200, retries: 0 });
    await expect(client.ask(question)).rejects.toThrow('no answer within 200 ms (model.timeout)');
  });

  test("a server that never answers in the task's time is an outage", async () => {
    const { client } = await connect(() => stalledBody, {}, { msLeft: () => 300 });
    await expect(client.ask(question)).rejects.toMatchObject({ kind: 'model' });
  });

  test.each([
    [httpError(401, 'Incorrect API key: sk-secr***1234'), 'the key in OPENAI_API_KEY was refused'],
    [httpError(404, 'no model for sk-secret-1234'), 'no model for [secret]'],
    [httpError(429, { message: 'pay up', code: 'insufficient_quota' }), 'pay up'],
    [httpError(429, 'later', { 'retry-after': '3600' }), 'no time to wait 3600 s'],
    [httpError(307, 'moved', { location: '/elsewhere' }), '307'],
  ])('what will not pass is tried once, and never shows the key (%#)', async (failure, said) => {
    vi.stubEnv('OPENAI_API_KEY', 'sk-secret-1234\r\n');
    const { client, requests } = await connect(() => failure);
    const error = await client.ask(question).catch((thrown) => thrown);
    expect(error).toMatchObject({ kind: 'model', message: expect.stringContaining(said) });
    expect(`${error.stack} ${error.cause}`).not.toContain('sk-secr');
    expect(requests).toHaveLength(1);
  });

  test('an abort ends the wait for a retry', async () => {
    const controller = new AbortController();
    const limited = () => {
      setTimeout(() => controller.abort(), 100);
      return httpError(429, 'later', { 'retry-after': '59' });
    };
    const { client, requests } = await connect(limited, {}, { signal: controller.signal });
    await expect(client.ask(question)).rejects.toMatchObject({ kind: 'aborted' });
    expect(requests).toHaveLength(1);
  });
});

describe('caps', () => {
  const capsOf = (modelCalls: number, tokens: number) => vi.fn().mockReturnValue({ modelCalls, tokens });

  test('retries count, and reaching the cap by them is still an outage', async () => {
    const caps = capsOf(2, 1e6);
    const { client, requests } = await connect(() => httpError(500, 'down', soon), {}, { caps });
    await expect(client.ask(question)).rejects.toThrow('500 down; then spent all 2 model calls (budget.modelCalls)');
    expect(requests).toHaveLength(2);
  });

  test.each([
    ['budget.tokens', {}, 6000],
    ['model.suite.tokens', { suite: { tokens: 6000 } }, 1e6],
  ])('%s holds against a model that says all it may', async (setting, settings, tokens) => {
    const talkative: Script = ({ body }) =>
      completion({ content: '{"move":"a"}' }, { usage: { prompt_tokens: 50, completion_tokens: body.max_tokens } });
    const { client } = await connect(talkative, settings, {
      caps: capsOf(9, tokens),
      outputDir: tempFolder(),
    });
    await client.ask(question);
    await expect(client.ask(question)).rejects.toThrow(`would pass 6000 tokens (${setting})`);
    expect(client.meter.usage.inputTokens + client.meter.usage.outputTokens).toBeLessThanOrEqual(6000);
  });
});
