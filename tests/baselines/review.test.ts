import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { baseline, describeRun } from 'gametask';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { woods } from './woods.js';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

const root = mkdtempSync(join(tmpdir(), 'gametask-review-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

const run = (file: string, build = {}, options = {}) =>
  baseline({ game: woods(build), title: 'woods', file, budget: { actions: 200 }, ...options }, { root });
const read = (file: string) => readFileSync(join(root, file), 'utf8');

describe.each([
  ['now and then', 'some.json', {}],
  ['always', 'all.json', { letters: 'abcdefghijklmnopqrstuvwxyz' }],
])('with random ids that have no digit %s', (_, file, ids) => {
  beforeAll(() => run(file, ids));

  test('things go by their names, and a chosen id stays', () => {
    const things = new Set(read(file).match(/\b(?:bag|beasts)\[\w+\]/g));
    expect([...things].sort()).toEqual(['bag[potion]', 'beasts[Wolf]', 'beasts[guardian]']);
    expect(new Set(read(file).match(/You drink \S+ up/g))).toEqual(new Set(['You drink <id> up']));
    expect(JSON.parse(read(file)).dice).toEqual([{ verb: 'attack', moves: ['beasts[].hp'] }]);
  });

  test('other ids are no difference', async () => {
    expect(await run(file, { letters: 'ZYXWVUTSRQPONM98' })).toMatchObject({ verdict: 'passed', differences: [] });
  });

  test('a difference shows names', async () => {
    const result = await run(file, { ...ids, bounty: 6 });
    expect(result.differences.map(({ title }) => title)).toEqual(['attack Wolf: gold +3, now +6']);
    expect(describeRun(result, { root })).toMatch(/attack Wolf.* Wolf\.hp 5 -> \d/);
    expect(describeRun(result, { root })).not.toContain('also at');
  });
});

describe('the file', () => {
  beforeAll(() => run('woods.json'));

  const edited = (file: string, edit = (text: string) => text) => {
    writeFileSync(join(root, file), edit(read('woods.json')));
    return file;
  };
  const linesOnlyIn = (file: string, other: string) =>
    read(file)
      .split('\n')
      .filter((line) => !read(other).includes(line))
      .map((line) => line.trim());

  test('is small, and the same when recorded again', async () => {
    await run('again.json');
    expect(read('again.json')).toBe(read('woods.json'));
    expect(read('woods.json').length).toBeLessThan(10_000);
  });

  test('changes a few lines for a price, though purchases are refused and later dice move', async () => {
    await run(edited('price.json'), { price: 6 }, { update: true });
    const [gone, come] = [linesOnlyIn('woods.json', 'price.json'), linesOnlyIn('price.json', 'woods.json')];
    expect(gone).toContain('{ "on": "buy potion", "fact": "gold", "is": "-5" },');
    expect(come).toContain('{ "on": "buy potion", "fact": "gold", "is": "-6" },');
    expect(come).toContain('{ "accepted": "buy potion: gold -5, now -6" }');
    expect(gone.length + come.length).toBeLessThanOrEqual(10);
    expect(await run('price.json', { price: 6 })).toMatchObject({ verdict: 'passed', baseline: { diceMoved: false } });
    expect((await run('price.json', { price: 6, bite: 2 })).verdict).toBe('stale');
  });

  test('is compared by the values that a reviewer reads', async () => {
    const { differences } = await run(edited('value.json', (text) => text.replace('"is": "-5"', '"is": "-4"')));
    expect(differences.map(({ title }) => title)).toEqual(['buy potion: gold -4, now -5']);
  });

  test.each([
    [/.*"is": "-5".*\n/, '', 'has "facts" that its "plays" were not recorded with'],
    [/"plays": ".{40}/, '"plays": "', 'has "plays" that cannot be unpacked'],
  ])('without %s is an error', async (part, rest, message) => {
    const { error } = await run(edited('cut.json', (text) => text.replace(part, rest)));
    expect(error).toMatchObject({ kind: 'store', message: expect.stringContaining(message) });
  });
});
