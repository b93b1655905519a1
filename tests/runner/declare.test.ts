import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { pluginConfig } from '../support/project.ts';
import { campProject, IMPORTS, runVitest, xpath } from './support.ts';

describe('without the plugin', () => {
  const project = campProject({
    'vitest.config.js': `export default { test: { testTimeout: 100, isolate: false, maxWorkers: 1, server: { deps: { external: [/\\/dist\\//] } } } };`,
    'gametask.config.json': '\ufeff{ "seed": 7, "report": { "progressSeconds": 0.1 } }\r\n',
    'only.test.js': `${IMPORTS}
gameTask.only('chosen', { game: camp, done });
gameTask('not chosen', { game: camp, done });`,
    'all.test.js': `${IMPORTS}
import { setTimeout as sleep } from 'node:timers/promises';
const wrapped = (act, more) => ({ ...camp, ...more, connect: () => { const game = connect(); return { ...game, act: (action) => act(() => game.act(action)) }; } });
const slow = wrapped((act) => sleep(30).then(act));
gameTask('outlasts testTimeout', { game: slow, done });
test('a script outlasts it too', async ({ agent }) => { await (await agent.start(slow)).play('finish', { done }); });
test('an ordinary test keeps it', ({ task }) => expect(task.timeout).toBe(100));
describe('own', { timeout: 20_000 }, () => test('so does a timeout of its own', ({ agent, task }) => expect([typeof agent, task.timeout]).toEqual(['object', 20_000])));
test.extend({ player: async ({ agent }, use) => use(await agent.start(slow)) })('behind a fixture', async ({ player }) => { await player.play('finish', { done }); });
gameTask('timeout', { game: camp, done, setup: { bug: 'hang' }, timeout: 2500 });
test('a script times out', { timeout: 1500 }, async ({ agent }) => { await (await agent.start(camp, { setup: { bug: 'hang' }, actionTimeout: 600_000 })).play('finish', { done }); });
gameTask.each([{ kills: 2 }, { kills: 3 }])('kill $kills (%#)', ({ kills }) => ({ game: camp, done: (state) => state.quest.kills >= kills }));
gameTask.skipIf(true)('skipped', { game: camp, done });
gameTask('twin', { game: camp, done, budget: { actions: 1 } });
gameTask('twin', { game: camp, done, budget: { actions: 2 } });
let arrived = 0;
const meeting = { ...camp, connect: async () => { arrived++; while (arrived < 2) await sleep(5); return connect(); } };
gameTask.concurrent.each([1, 2])('together %d', { game: meeting, done });
let inside = 0;
const world = wrapped((act) => sleep(1).then(act), { reset: 'impossible' });
const single = { ...world, connect: () => { if (++inside > 1) throw new Error('two at once'); return { ...world.connect(), close: () => inside-- }; } };
gameTask.concurrent.each([1, 2, 3])('in turn %d', { game: single, done });
`,
  });
  let result: Awaited<ReturnType<typeof runVitest>>;
  beforeAll(async () => {
    result = await runVitest(project);
  });

  test.each([
    'outlasts testTimeout',
    'a script outlasts it too',
    'an ordinary test keeps it',
    'so does a timeout of its own',
    'behind a fixture',
    'together 1',
    'together 2',
    'in turn 1',
    'in turn 2',
    'in turn 3',
    'chosen',
  ])('passes: %s', (title) => {
    expect(result.errors(title)).toEqual([]);
    expect(result.status(title)).toBe('passed');
  });

  test('only and skipIf leave tests out', () => {
    expect([result.status('not chosen'), result.status('skipped')]).toEqual(['skipped', 'skipped']);
  });

  test('each makes a task of every row, under the config file', () => {
    expect(result.runs('kill 2 (0)')[0]).toMatchObject({ goal: 'kill 2 (0)', seed: 7, route: { length: 4 } });
    expect(result.runs('kill 3 (1)')[0].route).toHaveLength(5);
  });

  test('a timeout ends play before the runner does, so that the run is kept and names it', () => {
    expect(result.errors('timeout')).toEqual([expect.stringContaining("the test's 2500 ms (timeout)")]);
    expect(result.runs('timeout')[0].verdict).toBe('error');
  });

  test('a script that times out fails once, and its run is kept', () => {
    expect(result.errors('a script times out')).toHaveLength(1);
    expect(result.runs('a script times out')[0].error.kind).toBe('aborted');
  });

  test('equal titles get a diagnosis each', () => {
    const twins = result.tests.filter(({ title }) => title === 'twin');
    const texts = twins.map(({ meta }) => project.read(meta.gametask.runs[0].diagnosis));
    expect(texts).toEqual([expect.stringContaining('all 1 actions'), expect.stringContaining('all 2 actions')]);
  });

  test('a long task shows its progress', () => {
    expect(result.output).toMatch(/ {2}\.\.\. outlasts testTimeout: [\d.]+ m?s, \d+ actions?, \S/);
  });
});

test('projects share one report, keep their own reporters, and use the config that the plugin names', {
  tags: ['xmllint'],
}, async () => {
  const project = campProject({
    'vitest.config.js': pluginConfig({
      projects: ['east', 'west'].map((name) => ({ extends: true, test: { name } })),
    }).replace('gametask()', `gametask({ config: 'settings/game.yaml' })`),
    'settings/game.yaml': 'seed: 5\noutputDir: ../out\n',
    'a.test.js': `${IMPORTS} gameTask('short', { game: camp, done, budget: { actions: 1 } });`,
  });
  const { output, tests } = await runVitest(project);
  const runs = tests.map(({ meta }) => meta.gametask.runs[0]);
  expect(runs.map(({ seed }) => seed)).toEqual([5, 5]);
  expect(runs[0].diagnosis).not.toBe(runs[1].diagnosis);
  expect(output.match(/Game tests .*/g)).toEqual(['Game tests  2 gave up (2)']);
  expect(output).toMatch(/Diagnosis {2}out\/reports\/short-/);
  expect(xpath(project.read('out/junit-vitest.xml'), '//testsuite[2]/@name')).toBe('[west] ../a.test.js');
});

test('in watch mode, our own files start no run, and an edit starts one that clears the old diagnosis', async () => {
  const spec = (bug: string) => `${IMPORTS} gameTask('quest', { game: camp, done, budget: { actions: ${bug} } });`;
  const project = campProject({
    'vitest.config.js': pluginConfig({ forceRerunTriggers: ['**/*.json', '**/*.md', '**/.gametask/**'] }),
    'a.test.js': spec('1'),
  });
  const watching = project.vitest(['watch']);
  let output = '';
  watching.all.on('data', (chunk) => {
    output += chunk;
  });
  try {
    await expect.poll(() => output, { timeout: 60_000 }).toContain('Game tests  1 gave up');
    const diagnosis = output.match(/Diagnosis {2}(\S+)/)[1];
    await sleep(400);
    project.write('a.test.js', spec('100'));
    await expect.poll(() => output, { timeout: 60_000 }).toContain('Game tests  1 passed');
    await sleep(400);
    expect(output.match(/RERUN +\S+/g)).toEqual([expect.stringContaining('a.test.js')]);
    expect(project.has(diagnosis)).toBe(false);
  } finally {
    watching.kill();
    await watching;
  }
});
