import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { defineGame, play } from 'gametask';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { COUNTER, config, project } from '../browser/project.ts';
import { tempFolder } from '../routes/support.ts';
import { pluginConfig, REPO, userEnv } from '../support/project.ts';

vi.setConfig({ testTimeout: 180_000 });

const PASSWORD = 'made-up-Pa55word';
const FILES = { 'counter.js': COUNTER, 'vitest.config.js': pluginConfig(), 'playwright.config.js': config() };

const spec = (runner, body) => `import { secret } from 'gametask'; import { gameTask, test } from 'gametask/${runner}';
import { counter } from './counter.js';
${runner === 'vitest' ? `import { afterAll, afterEach, beforeEach, describe } from 'vitest';` : 'const { afterAll, afterEach, beforeEach, describe } = test;'}
const task = { game: counter, done: (state) => state.count >= 2 }; ${body}`;

const textIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, String(name)))
    .map((file) => (statSync(file).isFile() ? readFileSync(file, 'utf8') : ''))
    .join('\n');

describe.each(['vitest', 'playwright'])('%s', (runner) => {
  const run = (app, args = [], env = {}) =>
    runner === 'vitest' ? app.vitest(['run', ...args], env) : app.playwright(['test', ...args], env);
  const reportsOf = (app, { all }) => [
    all.slice(all.search(/^ +(?:Game tests|Failed) /m)),
    ...[`.gametask/junit-${runner}.xml`, `.gametask/report-${runner}.html`, 'summary.md'].map(app.read),
  ];

  test('a spec that does not load, and a hook that fails, show in every report', async () => {
    const app = project({
      ...FILES,
      'a.test.js': spec(runner, `gameTask('fine', task);`),
      'b.test.js': `throw new Error('no such level');`,
    });
    const env = { GITHUB_STEP_SUMMARY: app.path('summary.md') };
    for (const text of reportsOf(app, await run(app, [], env))) expect(text).toContain('no such level');
    expect(app.read(`.gametask/report-${runner}.html`)).toContain('<h1>The run failed');

    const hooked = (hook) =>
      `describe('${hook}', () => { ${hook}(() => { throw new Error('${hook} broke'); }); gameTask('t', task); });`;
    app.write('b.test.js', spec(runner, hooked('beforeEach') + hooked('afterEach')));
    const [terminal, ...files] = reportsOf(app, await run(app, [], env));
    expect(terminal).toMatch(/1 failed otherwise.*beforeEach broke/s);
    for (const text of files) for (const said of ['beforeEach broke', 'afterEach broke']) expect(text).toContain(said);
  });

  test('a secret that only a worker knows stays out of the reports, merged ones too', async () => {
    const body = `const fail = (where) => { throw new Error(where + ' sent ' + secret(process.env.PW)); };
test('plain', () => fail('a test'));
describe('hooks', () => { afterAll(() => fail('a hook')); gameTask('fine', task); });
test('timer', async () => { setTimeout(() => fail('a timer')); await new Promise((done) => setTimeout(done, 50)); });
gameTask('crash', { ...task, game: { ...counter, connect: () => ({ ...counter.connect(), act: () => fail('the game') }) } });`;
    const app = project({ ...FILES, 'a.test.js': spec(runner, body) });
    const expectClean = ({ all }) => {
      const junit = app.read(`.gametask/junit-${runner}.xml`);
      for (const where of ['a test', 'a hook', 'a timer', 'the game'])
        expect(junit).toContain(`${where} sent [secret:PW]`);
      expect(textIn(app.path('.gametask')) + all).not.toContain(PASSWORD);
    };
    expectClean(await run(app, runner === 'vitest' ? ['--reporter=verbose'] : [], { PW: PASSWORD }));
    await run(app, ['--reporter=blob'], { PW: PASSWORD });
    expectClean(
      await (runner === 'vitest'
        ? run(app, ['--merge-reports'])
        : app.playwright(['merge-reports', '--config', 'playwright.config.js', 'blob-report'])),
    );
  });
});

test('the plugin in a root config serves every project, and its replay commands run where the tests did', async () => {
  const body = spec('vitest', `gameTask('count', task);`);
  const app = project({
    'vitest.config.js': `import { gametask } from 'gametask/vitest';
export default { plugins: [gametask({ config: 'ci/settings.js' })], test: { projects: ['filed',
  { test: { name: 'inline', root: 'inline' } }, { extends: true, test: { name: 'heir', root: 'heir' } }] } };`,
    'ci/settings.js': 'export default { seed: 77 };',
    'filed/vitest.config.js': `export default { test: { name: 'filed' } };`,
    ...Object.fromEntries(
      ['filed', 'inline', 'heir'].flatMap((name) => [
        [`${name}/a.test.js`, body],
        [`${name}/counter.js`, COUNTER],
      ]),
    ),
  });
  expect((await app.vitest()).all).toContain('Game tests  3 passed');
  expect(app.read('ci/.gametask/junit-vitest.xml').match(/gametask.seed=77/g)).toHaveLength(3);
  expect((await app.vitest(['run', '--project=filed'], { BUG: '1' })).all).toContain('Game tests  1 with a bug (1)');
  const [, file] = app.read('ci/.gametask/report-vitest.html').match(/npx gametask replay ([^<]+)/);
  expect((await app.gametask(['replay', file], { BUG: '1' })).all).toContain('Reproduced');
});

test("a project with a root of its own keeps its routes, and the suite's reports lead to its files", async () => {
  const app = project({
    'vitest.config.js': pluginConfig({ projects: [{ test: { name: 'sub', root: 'sub' } }] }),
    'sub/a.test.js': spec('vitest', `gameTask('count', task);`),
    'sub/counter.js': COUNTER,
  });
  await app.vitest(['run', '-u']);
  expect(readdirSync(app.path('sub/__routes__'))).toHaveLength(1);
  await app.vitest(['run'], { BUG: '1' });
  const [, file] = app.read('.gametask/report-vitest.html').match(/npx gametask replay ([^<]+)/);
  expect((await app.gametask(['replay', file], { BUG: '1' })).all).toContain('Reproduced');
});

test('watch mode reruns a task when a file of its spawned game changes', async () => {
  const app = project({
    'vitest.config.js': pluginConfig(),
    'game/step.js': 'export const step = 1;',
    'game/main.js': `import { createInterface } from 'node:readline'; import { step } from './step.js';
let count = 0;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  count = method === 'reset' ? 0 : count + Number(method === 'act') * step;
  const known = method === 'reset' || method === 'act';
  const answer = known ? { result: { state: { count }, actions: [{ kind: 'add' }] } } : { error: { code: -32601, message: 'no' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}`,
    'a.test.js': `import { stdio } from 'gametask/adapters'; import { gameTask } from 'gametask/vitest';
const game = { name: 'g', connect: stdio({ command: process.execPath, args: ['game/main.js'] }) };
gameTask('count', { game, done: (state) => state.count >= 2, explore: 0, budget: { actions: 10 } });`,
  });
  const options = { cwd: app.root, env: userEnv(), extendEnv: false, reject: false };
  const watching = execa(process.execPath, [join(REPO, 'node_modules/vitest/vitest.mjs'), '--watch'], options);
  onTestFinished(() => void watching.kill());
  let output = '';
  watching.stdout.on('data', (text) => {
    output += text;
  });
  await expect.poll(() => output, { timeout: 60_000 }).toContain('Game tests  1 passed');
  app.write('game/step.js', 'export const step = 0;');
  await expect.poll(() => output, { timeout: 60_000 }).toContain('Game tests  1 gave up');
});

test('the finding that stopped the task comes before those met on the way', async () => {
  let count = 0;
  const look = (errors = []) => ({ state: { count }, actions: [{ kind: 'add' }], errors });
  const connect = () => ({
    reset() {
      count = 0;
      return look();
    },
    act() {
      if (++count === 3) throw new Error('the end');
      return look(count === 1 ? ['a missing sound'] : []);
    },
  });
  const task = { goal: 'count', done: (state) => state.count > 5, always: { low: (state) => state.count < 2 } };
  const { findings } = await play({ game: defineGame({ name: 'g', connect }), ...task }, { root: tempFolder() });
  expect(findings.map(({ title }) => title).slice(0, 2)).toEqual([
    'the game crashed: the end',
    'the game logged an error: a missing sound',
  ]);
});
