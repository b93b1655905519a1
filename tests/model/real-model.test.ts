/** @module-tag llama */
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { execa } from 'execa';
import { play } from 'gametask';
import { expect, onTestFinished, test, vi } from 'vitest';
import { reflectionSchema } from '../../packages/core/src/agent/model/plan.ts';
import { designSchema } from '../../packages/core/src/agent/model/testing/design-prompt.ts';
import { ModelClient } from '../../packages/core/src/model/client.ts';
import { modelSettings } from '../../packages/core/src/model/settings.ts';
import { mine } from './mine.ts';

async function startLlamaServer(): Promise<{ baseURL: string; log: () => string }> {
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
  onTestFinished(async () => {
    server.kill();
    await server.catch(() => {});
  });
  const isReady = async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).ok).toBe(true);
  await Promise.race([server, vi.waitFor(isReady, { timeout: 60_000, interval: 200 })]);
  return { baseURL: `http://127.0.0.1:${port}/v1`, log: () => log };
}

// A model this small cannot play. This shows that a real server takes our requests, and that the task survives it.
test('SmolLM2-135M on llama-server does the task no harm', { timeout: 400_000 }, async () => {
  const { baseURL, log } = await startLlamaServer();
  const model = { name: 'smollm2', baseURL, outputTokens: 64, timeout: 300_000 };
  const { game, root } = mine();
  const budget = { modelCalls: 1, seconds: 380 };
  const run = await play(
    { game, goal: 'dig ore', done: (s) => s.player.ore >= 3, model, budget, explore: 0 },
    { root },
  );
  expect(run).toMatchObject({ verdict: 'passed', usage: { modelCalls: 1 }, modelUse: { adaptations: [] } });
  expect(run.usage.inputTokens).toBeGreaterThan(300);
  expect(run.usage.outputTokens).toBeGreaterThan(0);

  const client = new ModelClient(modelSettings.model.parse({ ...model, body: { n_predict: 2 } }));
  for (const schema of [reflectionSchema, designSchema])
    await client.ask({ name: 'any', schema, prompt: { system: '', user: 'Hi' }, repairs: 0 });
  expect(log()).toContain('eval time');
  expect(log()).not.toContain('failed to parse grammar');
});
