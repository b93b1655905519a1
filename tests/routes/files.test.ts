import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { obsoleteRoutes, orphanedRoutes } from '../../packages/core/src/routes/obsolete.ts';
import { quest, recorded } from './support.ts';

test.each([
  ['cut short', (text) => text.slice(0, 200), 'is cut short or is not JSON'],
  ['empty', () => '', 'is cut short or is not JSON'],
  ['in conflict', (text) => text.replace('"steps": [', '"steps": [\n<<<<<<< HEAD'), 'has a merge conflict at line 9'],
  ['newer', (text) => text.replace('"version": 2', '"version": 3'), 'has version 3, from a newer gametask'],
  ['not ours', () => '[]', 'has no "version"'],
  ['misspelt', (text) => text.replace('"times"', '"time"'), 'steps[5]: unknown key "time"; did you mean "times"?'],
  ['without a kind', (text) => text.replace('"kind"', '"type"'), 'steps[0].do: expected an action'],
  ['nested', (text) => text.replace('"yard"', `${'['.repeat(50_000)}${']'.repeat(50_000)}`), 'is nested too deeply'],
])('a file that is %s is named, and not overwritten even by -u', async (_, damage, problem) => {
  const task = await recorded();
  task.edit(damage);
  const text = task.text();
  const { verdict, error } = await task.run({}, {}, { update: 'all' });
  expect([verdict, error.kind]).toEqual(['error', 'store']);
  expect(error.message).toContain(`__routes__/${basename(task.files()[0])}`);
  expect(error.message).toContain(problem);
  expect(task.text()).toBe(text);
});

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['a formatter', (text) => JSON.stringify(JSON.parse(text), null, '\t')],
])('%s changes nothing', async (_, save) => {
  const task = await recorded();
  task.edit(save);
  const text = task.text();
  expect(await task.run({}, {}, { update: 'all' })).toMatchObject({
    verdict: 'passed',
    notes: [],
    actionsBy: { route: 9 },
  });
  expect(task.text()).toBe(text);
  expect((await task.run({ jammed: true })).storedRoute.saved).toBe(true);
});

test('a route edited by hand is followed and named, and a repair does not replace it', async () => {
  const task = await recorded();
  task.edit((text) =>
    text.replace('"steps": [', '"steps": [{"do":{"kind":"go","to":"yard"}},{"do":{"kind":"go","to":"gate"}},'),
  );
  const text = task.text();
  const run = await task.run();
  expect([run.verdict, run.route.length]).toEqual(['passed', 11]);
  expect(run.notes.join()).toContain(`${basename(task.files()[0])} was edited by hand`);
  expect((await task.run({ jammed: true }, {}, { update: 'all' })).verdict).toBe('stale');
  expect(task.text()).toBe(text);
});

test('an edit made during the run is not lost', async () => {
  const task = await recorded();
  const onAct = () => task.edit((text) => text.replace('"times": 3', '"times": 2'));
  expect((await task.run({ jammed: true, onAct })).storedRoute.saved).toBe(false);
  expect(task.text()).toContain('"times": 2');
});

test('a folder that cannot be written is a note', async () => {
  const task = quest();
  const onAct = () => writeFileSync(join(task.root, '__routes__'), '');
  const run = await task.run({ onAct });
  expect([run.verdict, run.storedRoute.saved]).toEqual(['passed', false]);
  expect(run.notes).toHaveLength(1);
});

test('routes.file gives play a route with no runner', async () => {
  const task = quest();
  const again = () => task.run({}, { routes: { file: 'my routes/crown.json' } }, { test: undefined });
  expect([(await again()).storedRoute.status, (await again()).storedRoute.status]).toEqual(['recorded', 'followed']);
});

test('only sound routes of the spec and project are ever called obsolete', async () => {
  const task = await recorded();
  const [route] = task.files();
  const spec = join(task.root, 'castle.test.ts');
  await task.run({}, {}, { test: { project: 'other' } });
  await task.run({}, {}, { test: { file: join(task.root, 'castle.test.js') } });
  writeFileSync(route.replace('.json', '-edited.json'), readFileSync(route, 'utf8').replace('"yard"', '"lawn"'));
  mkdirSync(route.replace('.json', '-folder.json'));
  expect(obsoleteRoutes(spec, [route])).toEqual([]);
  expect(obsoleteRoutes(spec, [])).toEqual([route]);
  writeFileSync(route.replace('.json', '.milestones.json'), '{"version":1,"milestones":[]}');
  expect(obsoleteRoutes(spec, [])).toEqual([]);
  writeFileSync(spec, '');
  expect(orphanedRoutes([spec]).map((file) => JSON.parse(readFileSync(file, 'utf8')).spec)).toEqual(['castle.test.js']);
});
