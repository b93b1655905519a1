import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { play } from 'gametask';
import { browser, worker } from 'gametask/adapters';
import { rolldown } from 'rolldown';
import { expect, test } from 'vitest';
import { newPage, site } from '../browser/site.ts';
import { folder } from '../oracles/toy.ts';
import { campProject } from '../runner/support.ts';
import { createDial } from './fixtures/dial.js';
import { createMill } from './fixtures/mill.ts';

const MILL = fileURLToPath(new URL('fixtures/mill.ts', import.meta.url));
const DIAL = fileURLToPath(new URL('fixtures/dial.js', import.meta.url));
const SOURCE = readFileSync(MILL, 'utf8');
const linesWith = (text) => SOURCE.split('\n').flatMap((line, index) => (line.includes(text) ? index + 1 : []));
const NEVER = linesWith('// never');

const grind = (connect, more = {}, host = {}) =>
  play(
    { game: { name: 'mill', connect }, goal: 'grind', done: (s) => s.flour > 1, explore: 10, lines: [MILL], ...more },
    { root: folder(), ...host },
  );

function expectMill({ error, notes, lines }) {
  expect([error, notes]).toEqual([undefined, []]);
  expect(lines).toEqual([{ file: expect.stringMatching(/mill\.ts$/), reached: expect.any(Array), unreached: NEVER }]);
  expect(lines[0].reached).toEqual(expect.arrayContaining([...linesWith('flour++'), ...linesWith('let state')]));
}

test('in this process, each run has its own lines, side by side too', async () => {
  const idle = { forbid: 'grind', budget: { actions: 5 } };
  const [busy, rested] = await Promise.all([grind(createMill), grind(createMill, idle)]);
  expectMill(busy);
  expect(rested.lines[0].unreached).toEqual([...linesWith('flour++'), ...NEVER]);
});

test('the probes keep to an action that runs new code, and one seed still gives one run', async () => {
  async function probesWith(lines) {
    const kinds = [];
    const onStep = ({ action, by }) => by === 'probe' && kinds.push(action.kind);
    const task = { done: (_, { action }) => action.kind === 'wave', explore: 120, lines };
    await grind(createDial, task, { onStep });
    return kinds;
  }
  const turnsIn = (kinds) => kinds.filter((kind) => kind === 'turn').length;
  const guided = await probesWith([DIAL]);
  expect(turnsIn(guided)).toBeGreaterThan(turnsIn(await probesWith([])));
  expect(await probesWith([DIAL])).toEqual(guided);
});

test('in a worker', async () => {
  expectMill(await grind(worker({ module: MILL, export: 'createMill' })));
});

test("the runner's own counters are left alone", async () => {
  const { lines, notes } = await grind(createMill, {}, { countsLines: true });
  expect([lines, notes]).toEqual([[], [expect.stringContaining("the runner's own V8 coverage")]]);
});

test('in a page, through the source map of a minified bundle', { tags: ['chromium'] }, async () => {
  const build = { format: 'iife', name: 'lib', minify: true, sourcemap: true } as const;
  const {
    output: [{ code, map }],
  } = await (await rolldown({ input: MILL })).generate(build);
  const { url } = await site({
    '/': `<script src=/mill.js></script><script>mill = lib.createMill(); seen = mill.reset()</script>
      <button onclick="seen = mill.act({ kind: 'grind' })">Grind</button>`,
    '/mill.js': code,
    '/mill.js.map': map.toString(),
  });
  const connect = browser({ url, state: (window) => window.seen.state });
  expectMill(await grind(connect, { explore: 3 }, { fixtures: { page: await newPage() } }));
});

test("a suite's summary and its lcov file join the lines of all tests", async () => {
  const project = campProject({
    'mill.ts': SOURCE,
    'a.test.js': `import { gameHunt, gameTask } from 'gametask/vitest'; import { createMill } from './mill.ts';
const game = { name: 'mill', connect: createMill, lines: ['mill.ts'] };
gameHunt('rest', { game, forbid: 'grind', budget: { actions: 5 } });
gameTask('grind', { game, done: (s) => s.flour > 0, explore: 0 });`,
  });
  const { all } = await project.vitest();
  expect(all).toMatch(/Lines +\d+ of \d+ lines of the game were reached\n +not reached: mill\.ts:18-19, 27\n/);
  expect(project.read('.gametask/lcov-vitest.info')).toMatch(/^SF:mill\.ts\n.*DA:15,1\n.*DA:18,0\n.*end_of_record\n$/s);
});
