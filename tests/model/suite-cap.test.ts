import { execa } from 'execa';
import { expect, test } from 'vitest';
import { serve, tempFolder } from './support.ts';

const worker = `
import { defineGame, play } from 'gametask';
const [model, root] = JSON.parse(process.argv[1]);
let n = 0;
const see = () => ({ state: { n }, actions: [{ kind: 'add' }] });
const game = defineGame({ name: 'count', connect: () => ({ reset: see, act: () => see(n++) }) });
const run = await play({ game, goal: 'count', done: (s) => s.n >= 9, explore: 0, model }, { root });
console.log(run.verdict, run.notes.join());
`;

test.each([
  ["a plugin's suite folder", (folder: string) => ({ GAMETASK_SUITE: folder })],
  ['their parent process', () => ({ VITEST_WORKER_ID: '1' })],
])('workers share the cap through %s', async (_, env) => {
  const { model, requests } = await serve(() => ({ plan: ['add'] }));
  const root = tempFolder();
  const input = JSON.stringify([{ ...model, suite: { calls: 7 } }, root]);
  const start = () => execa(process.execPath, ['--input-type=module', '-e', worker, input], { env: env(root) });
  for (const { stdout } of await Promise.all([start(), start()]))
    expect(stdout).toMatch(/^passed .*model\.suite\.calls/);
  expect(requests).toHaveLength(7);
});
