import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { execa } from 'execa';
import { play } from 'gametask';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mine } from './mine.ts';

async function startLlamaServer(): Promise<string> {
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
  onTestFinished(async () => {
    server.kill();
    await server.catch(() => {});
  });
  const isReady = async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).ok).toBe(true);
  await Promise.race([server, vi.waitFor(isReady, { timeout: 60_000, interval: 200 })]);
  return `http://127.0.0.1:${port}/v1`;
}

// A model this small cannot play. This shows that a real server takes our requests, and that the task survives it.
test('SmolLM2-135M on llama-server does the task no harm', { timeout: 400_000 }, async () => {
  const model = { name: 'smollm2', baseURL: await startLlamaServer(), outputTokens: 64, timeout: 300_000 };
  const { game, root } = mine();
  const budget = { modelCalls: 1, seconds: 380 };
  const run = await play(
    { game, goal: 'dig ore', done: (s) => s.player.ore >= 3, model, budget, explore: 0 },
    { root },
  );
  expect(run).toMatchObject({ verdict: 'passed', usage: { modelCalls: 1 }, modelUse: { adaptations: [] } });
  expect(run.usage.inputTokens).toBeGreaterThan(300);
  expect(run.usage.outputTokens).toBeGreaterThan(0);
});
