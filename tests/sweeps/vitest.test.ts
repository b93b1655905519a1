import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../browser/project.ts';
import { pluginConfig } from '../support/project.ts';
import { sweepsIn, WALK } from './support.ts';

const IMPORTS = `import { gameSweep } from 'gametask/vitest';
import { task, walk } from './walk.js';`;

const sweeps = (files: Record<string, string>) =>
  project({ 'vitest.config.js': pluginConfig({ maxWorkers: 1 }), 'walk.js': WALK, ...files });

/** Each failed test's message, by its title. */
function failuresIn(json: string): Record<string, string> {
  const tests: { title: string; failureMessages: string[] }[] = JSON.parse(json).testResults.flatMap(
    (file: { assertionResults: unknown }) => file.assertionResults,
  );
  return Object.fromEntries(
    tests.flatMap(({ title, failureMessages: [text] }) => (text ? [[title, text.split(/\n {4}at /)[0]]] : [])),
  );
}

test('a sweep gives its verdict, its figures and a command for each lost seed', { timeout: 180_000 }, async () => {
  const app = sweeps({
    'walk.test.js': `${IMPORTS}
gameSweep('met', { ...task, seeds: 14, expect: ({ rate, interval, measures, lost }) =>
  rate === 12 / 14 && interval.low < rate && measures.gold.max === 4 && measures.steps.values.length === 12 && String(lost.map(({ seed }) => seed)) === '7,14' });
gameSweep('no bound', { ...task, seeds: [7] });
gameSweep('missed', { ...task, seeds: 50, expect: ({ rate }) => rate > 0.9 });
gameSweep("it's <far>", { ...task, seeds: [1, 7], setups: [{ far: 2 }, { far: 20 }], expect: ({ setups }) => setups.every(({ rate }) => rate > 0) });
gameSweep('crash', { ...task, seeds: 8, setup: { trap: true }, expect: () => true });
gameSweep('no level', { ...task, seeds: 4, setup: { noLevel: 3 } });
const stuck = (context) => { const game = walk.connect(context); return { ...game, reset: (options) => (options.seed === 2 ? new Promise(() => {}) : game.reset(options)) }; };
gameSweep('endless level', { ...task, game: { ...walk, connect: stuck }, seeds: 2, startTimeout: 500, proof: { replays: 0 } });
gameSweep('no start', { ...task, seeds: 4, setup: { noLevel: 1 } });
gameSweep('no answer', { ...task, seeds: 1, expect: () => {} });
gameSweep('no number', { ...task, seeds: 3, measures: { gold: ({ gold }) => (gold === 2 ? 'two' : gold) }, expect: () => true });
gameSweep('no values', { ...task, seeds: 2, measures: { glod: (state) => state.glod } });
gameSweep('won in part', { ...task, seeds: 2, parts: 2, done: ({ at, gold }) => gold === 1 || at > 0 });
gameSweep('no seeds', task);
gameSweep('too many', { ...task, seeds: 1e9 });
gameSweep('won already', { ...task, seeds: 2, done: () => true });
gameSweep('cut short', { ...task, seeds: 100000, workers: 1, timeout: 3000, expect: () => true });`,
  });
  // The project's model is not one that a sweep asked for, and nothing listens at its address.
  const model = { GAMETASK_MODEL: 'unused', OPENAI_API_KEY: 'unused-key' };
  const { all } = await app.vitest(['run', '--reporter=default', '--reporter=json', '--outputFile=out.json'], model);
  const { 'cut short': cut, ...failures } = failuresIn(app.read('out.json'));
  expect(failures).toMatchSnapshot();
  expect(cut).toMatch(/the bound was not checked|timed out/);
  expect(all).toContain('Swept "met": won 12 of 14, 85.7% (95% interval 60.1% to 96%)');
  expect(all).toContain('measures.glod was undefined in every play');
  expect(sweepsIn(all)).toContain('Swept "won in part": won 2 of 2');
  expect(sweepsIn(all)).not.toContain('no seeds');
  expect(app.read('.gametask/junit-vitest.xml')).toContain('type="missed"');
  const page = app.read('.gametask/report-vitest.html');
  expect(page).toContain('title="4: 10 plays"');
  expect(page).not.toContain('<far>');

  const command = ['play', 'walk.test.js', '--test', "it's <far>", '--seed', '7', '--setup', '{"far":20}'];
  expect((await app.gametask(command, {}, ':state\n:drop\n')).all).toMatch(/end\W+20\b.*gold\W+2\b/s);
  for (const [title, cause] of Object.entries({ crash: 'gave way', 'no level': 'no room' })) {
    const [, repro = ''] = failures[title]?.match(/gametask replay (\S+)/) ?? [];
    expect(await app.gametask(['replay', repro])).toMatchObject({ exitCode: 1, all: expect.stringContaining(cause) });
  }
});

// The test's own process waits at its second seed until another has taken a share, or has come and gone.
const SHARED = `import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { task, walk } from './walk.js';
const here = '__vitest_worker__' in globalThis;
const alive = (pid) => { try { return process.kill(pid, 0); } catch { return false; } };
export function shared(name, there = (options) => options) {
  if (!here) appendFileSync('pids', process.pid + '\\n');
  const pids = () => (existsSync('pids') ? readFileSync('pids', 'utf8').trim().split('\\n').map(Number) : []);
  let before;
  const connect = (context) => {
    const game = walk.connect(context);
    return { ...game, async reset(options) {
      if (!here && options.seed > 1) appendFileSync(name, context.workerIndex + '\\n');
      before ??= pids();
      const left = () => pids().some((pid) => !before.includes(pid) && !alive(pid));
      while (here && options.seed > 1 && !existsSync(name) && !left()) await setTimeout(20);
      return game.reset(here ? options : there(options));
    } };
  };
  return { ...task, game: { ...walk, connect }, seeds: 21, workers: 2 };
}`;

test('other cores change no figure, even if they die or make another game', { timeout: 240_000 }, async () => {
  const imports = `${IMPORTS} import { shared } from './shared.js';`;
  const app = sweeps({
    'shared.js': SHARED,
    'a.test.js': `${imports}
gameSweep('alone', { ...task, seeds: 21, workers: 1 });
gameSweep.each(['helped'])('%s', (name) => shared(name));
gameSweep('dies', shared('dies', (options) => (options.seed > 1 ? process.exit(3) : options)));
gameSweep('differs', shared('differs', (options) => ({ ...options, setup: { far: 2 } })));`,
    'b.test.js': `${imports} import { beforeAll } from 'vitest'; beforeAll(() => {}); gameSweep('hook', shared('hook'));`,
  });
  const { all = '', exitCode } = await app.vitest();
  expect(exitCode, all).toBe(0);
  const entries = (sweepsIn(all) ?? '').split(/Swept /).slice(1);
  const figures = entries.map((entry) => entry.replace(/^"\w+"|\S+ --test \w+/g, '').trim());
  expect(figures).toEqual(Array(5).fill(figures[0]));
  expect(app.read('helped')).toMatch(/^100\n/);
  expect([app.has('differs'), app.has('hook')]).toEqual([false, false]);
  expect(all).toContain('could not help with the sweep: its process ended');
  expect(all).toContain('could not help with the sweep: seed 1 played differently there');
  expect(all).toContain('could not help with the sweep: the spec uses beforeAll');
  for (const pid of app.read('pids').trim().split('\n')) expect(() => process.kill(Number(pid), 0)).toThrow();
});

test('shards split a sweep in parts, and only the merge of them all judges it', { timeout: 240_000 }, async () => {
  const spec = (parts: number) =>
    `gameSweep('walk', { ...task, seeds: 20, parts: ${parts}, expect: ({ rate }) => rate > 0.9 });`;
  const app = sweeps({
    'walk.test.js': `${IMPORTS} ${spec(3)}`,
    'whole.test.js': `${IMPORTS} ${spec(1).replace('parts: 1,', '').replace('0.9', '0.8')}`,
  });
  let output = '';
  for (const shard of [1, 2]) {
    const { exitCode, all } = await app.vitest(['run', `--shard=${shard}/2`, '--reporter=blob']);
    expect(exitCode, all).toBe(0);
    output += all;
  }
  expect(output.match(/Part \d/g)).toEqual(['Part 1', 'Part 3', 'Part 2']);
  const merged = await app.vitest(['run', '--merge-reports']);
  const [, parted, whole] = (sweepsIn(merged.all) ?? '').split(/Bound missed in|Swept/);
  expect(merged.exitCode).toBe(1);
  expect(
    parted
      ?.replace(/\n.*expected.*/, '')
      .split(/\s+/)
      .filter(Boolean),
  ).toEqual(whole?.replaceAll('whole.', 'walk.').split(/\s+/).filter(Boolean));
  expect(app.read('.gametask/junit-vitest.xml')).toMatch(/tests="2" failures="1"/);

  rmSync(app.path('.vitest-reports/blob-2-2.json'));
  expect(await app.vitest(['run', '--merge-reports'])).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('only 13 of 20 plays were made, so the bound was not checked'),
  });
});
