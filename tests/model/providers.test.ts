// Each server here behaves as its provider's docs, or its users' reports, say. None is the provider itself.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, connect as dial } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getGlobalDispatcher, ProxyAgent, setGlobalDispatcher } from 'undici';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { modelSettings } from '../../packages/core/src/contract/settings/model.ts';
import { clipTokens } from '../../packages/core/src/lib/tokens.ts';
import { ModelClient } from '../../packages/core/src/llm/client.ts';
import { completion, httpError, type Script } from '../support/model-server.ts';
import { serve } from './support.ts';

const question = {
  name: 'move',
  schema: z.object({ move: z.string() }),
  prompt: { system: 'Play.', user: 'Which way?' },
};
const filling = {
  ...question,
  prompt: (room: number) => ({ system: 'Play.', user: clipTokens('word '.repeat(99_000), room - 100) }),
};
const north = { move: 'north' };
const content = JSON.stringify(north);

async function connect(script: Script, settings = {}, options = {}) {
  const { model, requests } = await serve(script);
  return { requests, client: new ModelClient(modelSettings.model.parse({ ...model, ...settings }), options) };
}

const event = (data: unknown) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\r\n\r\n`;
const piece = (delta: object, finish_reason: string | null = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});
const streamed =
  (...events: unknown[]) =>
  (response: ServerResponse) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(event).join(''));
const raw = (status: number, body: unknown) => (response: ServerResponse) =>
  response.writeHead(status).end(JSON.stringify(body));

afterEach(() => vi.unstubAllGlobals());

describe('a reasoning model', () => {
  test('is given room, its own temperature and a stream, of which each part is read', async () => {
    const usage = { prompt_tokens: 40, completion_tokens: 9000 };
    const { client, requests } = await connect(() =>
      streamed(
        { choices: [] },
        piece({ reasoning: '{"move":"south"}' }),
        piece({ content: '{"move":"nö' }),
        piece({ content: 'rth"}' }, 'stop'),
        { choices: [], usage },
        '[DONE]',
      ),
    );
    expect(await client.ask(question)).toEqual({ value: { move: 'nörth' } });
    expect(requests[0].body).toMatchObject({
      max_tokens: 32_000,
      stream: true,
      stream_options: { include_usage: true },
    });
    expect(requests[0].body).not.toHaveProperty('temperature');
    expect(client.meter.usage).toEqual({ modelCalls: 1, inputTokens: 40, outputTokens: 9000 });
  });

  test('may take longer than model.timeout while it keeps sending', async () => {
    const slowly = async (response: ServerResponse) => {
      for (const end = Date.now() + 1300; Date.now() < end; await sleep(20)) response.write(': thinking\n\n');
      response.end(event(piece({ content }, 'stop')));
    };
    const { client } = await connect(() => slowly, { timeout: 1000 });
    expect(await client.ask(question)).toEqual({ value: north });
  });

  test.each([
    ['breaks off', streamed(piece({ content })), 'the stream broke off'],
    ['ends in an error', streamed(piece({ content }), { error: { message: 'overloaded' } }, '[DONE]'), 'overloaded'],
    ['falls silent', (response: ServerResponse) => response.write(event(piece({ content }))), '(model.timeout)'],
  ])('whose stream %s has not answered', async (_, failure, message) => {
    const { client } = await connect(() => failure, { retries: 0, ...(/timeout/.test(message) && { timeout: 200 }) });
    await expect(client.ask(question)).rejects.toThrow(message);
  });
});

test('a proxy that is set for the global fetch is used', async () => {
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', ({ url = '' }, socket) => {
    tunnels.push(url);
    const onward = dial(Number(url.split(':')[1]), '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const end of [socket, onward]) end.on('error', () => {});
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const [usual, agent] = [
    getGlobalDispatcher(),
    new ProxyAgent(`http://127.0.0.1:${(proxy.address() as AddressInfo).port}`),
  ];
  setGlobalDispatcher(agent);
  onTestFinished(async () => {
    setGlobalDispatcher(usual);
    await agent.destroy();
    proxy.close();
  });
  const { client } = await connect(() => north);
  expect(await client.ask(question)).toEqual({ value: north });
  expect(tunnels).toHaveLength(1);
});

test('the globals of jsdom or happy-dom change nothing', async () => {
  const { client } = await connect(() => north);
  vi.stubGlobal('window', { document: {} });
  vi.stubGlobal('navigator', { userAgent: 'jsdom' });
  vi.stubGlobal('fetch', () => Promise.reject(new Error('blocked by the same-origin policy')));
  expect(await client.ask(question)).toEqual({ value: north });
});

test.each([
  ['Your organization must be verified to stream this model.', ({ body }) => body.stream, 'no streaming'],
  ['Unrecognized request argument supplied: stream_options', ({ body }) => body.stream_options, 'no stream_options'],
  [
    'max_tokens is too large: 32000. This model supports at most 16384 completion tokens',
    ({ body }) => !(body.max_tokens <= 16_384),
    'answers of at most 16384 tokens',
  ],
  [
    'max_tokens: 32000 > 8192, which is the maximum for small-20241022',
    ({ body }) => !(body.max_tokens <= 8192),
    'answers of at most 8192 tokens',
  ],
  ["Invalid schema for response_format 'move'", ({ name }) => name, 'no json_schema for "move"'],
])('"%s" teaches that and no more', async (message, refuses, learnt) => {
  const { client, requests } = await connect((request) => (refuses(request) ? httpError(400, message) : north));
  expect(await client.ask(question)).toEqual({ value: north });
  expect([requests.length, client.dialect.describe()]).toEqual([2, [learnt]]);
});

describe('the window', () => {
  test('is not taken from prose of five characters a token', async () => {
    const usage = { prompt_tokens: 4096, completion_tokens: 5 };
    const { client, requests } = await connect(() => completion({ content }, { usage }));
    await client.ask({ ...question, prompt: () => ({ system: 'Play.', user: 'word '.repeat(4096) }) });
    expect([requests.length, client.dialect.describe()]).toEqual([1, []]);
  });

  test('of Ollama is twice what it keeps of a long prompt', async () => {
    const cut = completion({ content: '{"move":"lost"}' }, { usage: { prompt_tokens: 8194, completion_tokens: 5 } });
    const { client } = await connect(({ text }) => (text.length / 4 > 16_384 ? cut : north));
    expect([await client.ask(filling), client.dialect.describe()]).toEqual([
      { value: north },
      ['a window of 16384 tokens'],
    ]);
  });

  test("shrinks to OpenAI's limit for a minute, which one request had passed", async () => {
    const tooLarge = httpError(429, 'Request too large for big on tokens per min (TPM): Limit 30000, Requested 80000.');
    const { client, requests } = await connect(({ text, body }) =>
      text.length / 4 + body.max_tokens > 30_000 ? tooLarge : north,
    );
    expect([await client.ask(filling), requests.length]).toEqual([{ value: north }, 2]);
    expect(client.dialect.describe()).toEqual(['a window of 30000 tokens']);
  });
});

describe('OpenAI', () => {
  test('a refusal is quoted, and not asked for again', async () => {
    const { client, requests } = await connect(() =>
      completion({ content: null, refusal: 'I cannot help with that.' }),
    );
    expect([await client.ask(question), requests.length]).toEqual([
      { problem: 'the model refused: I cannot help with that.' },
      1,
    ]);
  });

  test.each([
    [{}, 2],
    [{ api: 'responses' }, 1],
  ])('a model that serves only the Responses API is reached with %j', async (settings, calls) => {
    const output = [{ type: 'reasoning' }, { type: 'message', content: [{ type: 'output_text', text: content }] }];
    const response = { status: 'completed', error: null, output, usage: { input_tokens: 30, output_tokens: 700 } };
    const { client, requests } = await connect(
      ({ url }) =>
        url.endsWith('/responses')
          ? streamed(
              { type: 'response.created', response: { status: 'in_progress' } },
              { type: 'response.completed', response },
            )
          : httpError(404, 'This model is only supported in v1/responses and not in v1/chat/completions.'),
      { ...settings, body: { reasoning_effort: 'low' } },
    );
    expect(await client.ask({ ...question, prompt: { ...question.prompt, images: [Uint8Array.of(1)] } })).toEqual({
      value: north,
    });
    expect(requests.at(-1).body).toEqual({
      model: 'scripted',
      input: [
        { role: 'system', content: expect.stringContaining('Play.') },
        {
          role: 'user',
          content: [
            { type: 'input_text', text: 'Which way?' },
            { type: 'input_image', image_url: 'data:image/png;base64,AQ==' },
          ],
        },
      ],
      text: { format: { type: 'json_schema', name: 'move', strict: true, schema: expect.any(Object) } },
      reasoning: { effort: 'low' },
      max_output_tokens: 32_000,
      store: false,
      stream: true,
    });
    expect(client.meter.usage).toEqual({ modelCalls: calls, inputTokens: 30, outputTokens: 700 });
  });

  test('is sent no pattern with a Unicode property, which the answer must still match', async () => {
    const { client, requests } = await connect(() => ({ move: '1' }));
    const { problem } = await client.ask({ ...question, schema: z.object({ move: z.string().regex(/^\p{L}+$/u) }) });
    expect(requests[0].body.response_format.json_schema.schema.properties).toEqual({ move: { type: 'string' } });
    expect(problem).toContain('must match pattern');
  });
});

test("Azure's 400 for an answer that was cut off asks for more room, and drops nothing", async () => {
  const message =
    'Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.';
  const { client, requests } = await connect((_, index) => (index ? north : httpError(400, message)), {
    outputTokens: 1000,
  });
  expect(await client.ask(question)).toEqual({ value: north });
  expect([requests.map(({ body }) => body.max_tokens), client.dialect.describe()]).toEqual([[1000, 4000], []]);
  expect(client.meter.usage.outputTokens).toBeGreaterThan(1000);
});

describe('Gemini', () => {
  test('an error in a list is read', async () => {
    const { client } = await connect(() => raw(400, [{ error: { code: 400, message: 'API key not valid.' } }]));
    await expect(client.ask(question)).rejects.toThrow('400 API key not valid.');
  });

  test('the wait is taken from the body', async () => {
    const error = { code: 429, message: 'You exceeded your quota.', details: [{ retryDelay: '37s' }] };
    const { client } = await connect(() => raw(429, [{ error }]), {}, { msLeft: () => 30_000 });
    await expect(client.ask(question)).rejects.toThrow('no time to wait 37 s');
  });

  test('thinking is counted from the total', async () => {
    const usage = { prompt_tokens: 700, completion_tokens: 60, total_tokens: 3760 };
    const { client } = await connect(() => completion({ content }, { usage }));
    await client.ask(question);
    expect(client.meter.usage).toMatchObject({ inputTokens: 700, outputTokens: 3060 });
  });
});

test('Anthropic, which ignores a format, finds the schema in a prompt that has no example or was misread', async () => {
  const { client, requests } = await connect(({ text }) => (text.includes('"required":["move"]') ? north : 'North!'));
  expect([await client.ask(question), requests.length]).toEqual([{ value: north }, 1]);
  const prompt = { ...question.prompt, examples: [{ user: 'And now?', answer: north }] };
  expect([await client.ask({ ...question, prompt }), requests.length]).toEqual([{ value: north }, 3]);
});

test("OpenRouter's 404 for an image leaves the images out", async () => {
  const { client } = await connect(({ images }) =>
    images.length > 0 ? httpError(404, 'No endpoints found that support image input') : north,
  );
  const answer = await client.ask({ ...question, prompt: { ...question.prompt, images: [Uint8Array.of(1)] } });
  expect([answer, client.dialect.describe()]).toEqual([{ value: north }, ['no images']]);
});
