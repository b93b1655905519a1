/** @module-tag llama */
// Checks the wire between our client and a real server. It says nothing about play: SmolLM2-135M is too small to play.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { execa } from 'execa';
import { play } from 'gametask';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { modelSettings } from '../../packages/core/src/contract/settings/model.ts';
import { ModelClient } from '../../packages/core/src/llm/client.ts';
import { planSchema } from '../../packages/core/src/players/model/answer.ts';
import { OPERATIONS } from '../../packages/core/src/players/model/operations.ts';
import { mine } from './mine.ts';

async function startLlamaServer() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const model = '.cache/models/SmolLM2-135M-Instruct.gguf';
  const args = [
    '--model',
    model,
    '--host',
    '127.0.0.1',
    '--port',
    String(port),
    '--threads',
    '1',
    '--ctx-size',
    '2048',
  ];
  const server = execa('.cache/llama/bin/llama-server', args, { killSignal: 'SIGKILL' });
  let log = '';
  server.stderr.on('data', (chunk) => (log += chunk));
  const stop = async () => {
    server.kill();
    await server.catch(() => {});
  };
  const isReady = async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).ok).toBe(true);
  await Promise.race([server, vi.waitFor(isReady, { timeout: 60_000, interval: 200 })]);
  return { baseURL: `http://127.0.0.1:${port}/v1`, log: () => log, stop };
}

let server: Awaited<ReturnType<typeof startLlamaServer>>;
beforeAll(async () => {
  server = await startLlamaServer();
  return server.stop;
});

const model = () => ({ name: 'smollm2', baseURL: server.baseURL, outputTokens: 64, timeout: 300_000 });

function ask(schema: z.ZodType, body = {}) {
  const client = new ModelClient(modelSettings.model.parse({ ...model(), body }));
  return client.ask({ name: 'any', schema, prompt: { system: '', user: 'Hi' }, repairs: 0 });
}

describe('llama-server', { timeout: 400_000 }, () => {
  test("takes a task's request as it is and counts its tokens; the planner then finishes the task", async () => {
    const { game, root } = mine();
    const budget = { modelCalls: 1, seconds: 380 };
    const run = await play(
      { game, goal: 'dig ore', done: (s) => s.player.ore >= 3, model: model(), budget, explore: 0 },
      { root },
    );
    expect(run).toMatchObject({ usage: { modelCalls: 1 }, modelUse: { adaptations: [], retries: 0 } });
    expect(run.usage.inputTokens).toBeGreaterThan(300);
    expect(run.usage.outputTokens).toBeGreaterThan(0);
    expect(run.verdict).toBe('passed');
    expect(run.actionsBy.planner).toBeGreaterThan(0);
  });

  test('holds the model to our schema, which it could not meet unaided', async () => {
    const answer = await ask(z.object({ door: z.enum(['vermilion', 'ochre']) }));
    expect(answer).toMatchObject({ value: { door: expect.stringMatching(/^(vermilion|ochre)$/) } });
  });

  test('makes a grammar of our largest schema', async () => {
    const before = server.log().length;
    await ask(planSchema(Object.keys(OPERATIONS) as never), { n_predict: 2 });
    await vi.waitFor(() => expect(server.log().slice(before)).toContain('eval time'));
    expect(server.log()).not.toContain('failed to parse grammar');
  });
});
