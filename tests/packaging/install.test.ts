/** @module-tag install */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { gitUrl, installInto, pack, scratch } from '../support/pack.ts';

const FILES = {
  'camp.js': readFileSync(new URL('../runner/fixtures/camp.js', import.meta.url), 'utf8'),
  'package.json': '{"type":"module"}',
  'vitest.config.ts': `import { gametask } from 'gametask/vitest';
import { defineConfig } from 'vitest/config';
export default defineConfig({ plugins: [gametask()], test: { testTimeout: 1234 } });`,
  'gametask.config.ts': `import { defineConfig } from 'gametask';
export default defineConfig({ seed: 3 });`,
  'adapters.ts': "export * from 'gametask/adapters';",
  'camp.d.ts': `import type { GameDefinition } from 'gametask';
export const camp: GameDefinition<{ gold: number; quest: { status: string; kills: number } }>;`,
  'quests.test.ts': `import { expect, gameHunt, gameTask, test } from 'gametask/vitest';
import { camp } from './camp.js';

gameTask('finish', { game: camp, done: (state) => state.quest.status === 'complete' });
gameTask('crash', { game: camp, done: (state) => state.quest.kills > 5, setup: { bug: 'crash' } });
gameTask.each([2, 3])('kill %d', (kills) => ({ game: camp, done: (state) => state.quest.kills >= kills }));
gameHunt('anywhere', { game: camp, budget: { actions: 20 } });
test('scripted', async ({ agent, task }) => {
  const player = await agent.start(camp);
  await player.act({ kind: 'talk', to: 'captain' });
  expect(await player.play('finish', { done: (state) => state.gold > 100 })).toCompleteTask();
  expect(player).toHaveNoBugs();
  expect(player).toPayRewardsOnce();
  expect(task.timeout).toBeGreaterThan(1234);
  // @ts-expect-error: the state has a type
  void player.state.silver;
});
test('unseen', async ({ agent }) => {
  await (await agent.start(camp)).act({ kind: 'shout', words: 'boom' });
});
// @ts-expect-error: so has what done is given
gameTask.skip('typo', { game: camp, done: (state) => state.quests });
`,
};

const { root, remove } = scratch();
afterAll(remove);

async function runSuite(project: Awaited<ReturnType<typeof installInto>>, node: number, vitest: number) {
  expect((await project.run('vitest', '--version')).stdout).toMatch(
    new RegExp(`^vitest/${vitest}\\..* node-v${node}\\.`),
  );
  const { all, exitCode } = await project.run('vitest', 'run');
  expect(all).toContain('Game tests  2 with a bug | 5 passed (7)');
  expect(all).toMatch(/seed 3, played by the planner[\s\S]*? ❯ quests\.test\.ts:5:1\n/);
  expect(exitCode).toBe(1);
  expect(project.read('.gametask/junit-vitest.xml')).toContain('tests="8" failures="2" errors="0"');
  expect(project.read('.gametask/report-vitest.html')).toContain('loot is not iterable');
  return all;
}

// npm packs what it builds from a git URL, so that install checks a tarball too.
test.concurrent.for([
  { from: 'a git URL', source: gitUrl, node: 20, vitest: 4 },
  { from: 'npm pack', source: pack, node: 24, vitest: 5 },
] as const)('from $from, on Node $node with Vitest $vitest', { timeout: 600_000 }, async ({ source, node, vitest }) => {
  const packages = [await source(root), `vitest@${vitest}`, `@types/node@${node}`];
  const project = await installInto(join(root, `on node ${node}`), packages, FILES, node);
  const output = await runSuite(project, node, vitest);

  const replay = await project.run('gametask', 'replay', output.match(/gametask replay (\S+)/)[1]);
  expect(replay.all).toContain('loot is not iterable');

  const tsc = new URL('../../node_modules/typescript/bin/tsc', import.meta.url).pathname;
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  const types = await project.run('node', tsc, ...flags, 'quests.test.ts', 'vitest.config.ts', 'gametask.config.ts');
  expect([types.all, types.exitCode]).toEqual(['', 0]);
  // Our own declarations must hold with no optional peer but Vitest.
  const own = await project.run(
    'node',
    tsc,
    ...flags.filter((flag) => flag !== '--skipLibCheck'),
    '--types',
    'node',
    'adapters.ts',
  );
  expect([own.all, own.exitCode]).toEqual(['', 0]);
});
