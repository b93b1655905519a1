import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { baseline, describeRun, secret } from 'gametask';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { fisherExact } from '../../packages/core/src/baselines/fisher.ts';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import { fair } from './fair.js';
import { unpacked } from './unpack.js';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

const root = mkdtempSync(join(tmpdir(), 'gametask-baseline-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

const run = (build = {}, options = {}) =>
  baseline({ game: fair(build), title: 'fair', file: 'fair.json', budget: { actions: 200 }, ...options }, { root });
const read = (file: string) => readFileSync(join(root, file), 'utf8');
const titles = ({ differences }) => differences.map(({ title }) => title);
const copied = (file: string) => {
  copyFileSync(join(root, 'fair.json'), join(root, file));
  return { file };
};

describe.each([
  ['seeded dice', {}, 'fair.json'],
  ['dice that ignore the seed', { unseeded: true }, 'unseeded.json'],
])('with %s', (_, dice, file) => {
  const compare = (build, options = {}) => run({ ...dice, ...build }, { file, ...options });
  beforeAll(async () => {
    expect(await compare({})).toMatchObject({ verdict: 'passed', baseline: { status: 'recorded' } });
  });

  test.each([
    {},
    { drawsOn: 'all' },
    { drawsOn: 'open' },
    { drawsOn: 'attack' },
    { firstId: 4711 },
    { reversed: true },
  ])('%o is no difference', async (build) => {
    expect(await compare(build)).toMatchObject({ verdict: 'passed', differences: [] });
  });

  test('a new field and a new action are listed, and fail nothing', async () => {
    const { verdict, baseline } = await compare({ extras: true });
    expect(verdict).toBe('passed');
    expect(baseline.added.sort()).toEqual(['the action "whistle"', 'the field mood']);
  });

  test('a changed reward is told once, with the shortest repro', async () => {
    const result = await compare({ prize: 100 });
    expect(result.verdict).toBe('stale');
    expect(result.differences).toMatchObject([
      { title: 'open box: coins +1, now +100', was: 'coins +1', now: 'coins +100', repro: [{ kind: 'open' }] },
    ]);
    expect(result.differences[0].plays).toBeGreaterThan(1);
  });

  test('it is still told when the dice move too', async () => {
    expect(titles(await compare({ prize: 100, drawsOn: 'all' }))).toEqual(['open box: coins +1, now +100']);
  });

  test('what comes after a fight of any length is compared', async () => {
    expect(titles(await compare({ bounty: 8, drawsOn: 'all' }))).toEqual(['attack Rat: coins +4, now +8']);
    expect(titles(await compare({ locked: true, drawsOn: 'all' }))).toEqual([
      'attack Rat: offers "leave", now does not offer "leave"',
    ]);
  });

  test('one difference does not hide another behind it', async () => {
    expect(titles(await compare({ coins: 11, prize: 2 }))).toEqual([
      'start: coins = 10, now 11',
      'open box: coins +1, now +2',
    ]);
  });

  test('a changed chance is found by repeating', async () => {
    const { differences } = await compare({ drop: 0.5 });
    expect(differences).toMatchObject([{ kind: 'chance', repro: [{ kind: 'fish' }] }]);
    expect(differences[0].title).toMatch(/^fish: pearls \+1 in \d\d?% of 200 games, now [3-8]\d% of \d+ games$/);
  });

  test('a shifted roll is a difference', async () => {
    expect(titles(await compare({ damage: 3 }))).toEqual([expect.stringMatching(/^attack Rat: rats\[Rat\]\.hp /)]);
  });

  test('rewording is one difference, which a setting ignores', async () => {
    const reworded = { thanks: 'Enjoy!', greeting: 'Roll up, roll up!' };
    expect((await compare(reworded)).differences).toMatchObject([{ id: 'wording', kind: 'wording' }]);
    expect((await compare(reworded, { wording: false })).verdict).toBe('passed');
    expect(titles(await compare({ ...reworded, price: 4 }, { wording: false }))).toEqual([
      'buy apple: coins -3, now -4',
    ]);
  });
});

describe('the file', () => {
  beforeAll(() => run());

  test.each([0, 0.3])('is the same when recorded again, if the time moves on %d of the steps', async (share) => {
    const random = seededRandom(1);
    let time = Date.now();
    const file = `again-${share}.json`;
    await run({ now: () => (time += Number(random() < share)) }, { file });
    expect(read(file)).toBe(read('fair.json'));
  });

  test('is the same with Math.random too, which is put back', async () => {
    const { random } = Math;
    for (const file of ['one.json', 'other.json']) await run({ mathRandom: true }, { file, budget: { actions: 50 } });
    expect([read('one.json'), Math.random]).toEqual([read('other.json'), random]);
    expect(read('one.json')).toContain('"fact": "rats[Rat].hp", "is": [ "-2", "-3", "-4" ]');
  });

  test('is left alone by an update where nothing can seed the dice', async () => {
    const options = { file: 'server.json', budget: { actions: 50 } };
    await run({ unseeded: true }, options);
    const { baseline } = await run({ unseeded: true }, { ...options, update: true });
    expect(baseline).toMatchObject({ status: 'same', diceMoved: true });
  });

  test('is not written by a comparison, and an update changes few lines', async () => {
    const options = copied('update.json');
    expect((await run({ bounty: 5 }, options)).verdict).toBe('stale');
    expect(read('update.json')).toBe(read('fair.json'));
    expect(await run({ bounty: 5 }, { ...options, update: true })).toMatchObject({
      verdict: 'passed',
      differences: [],
      baseline: { status: 'updated', accepted: ['attack Rat: coins +4, now +5'] },
    });
    const before = new Set(read('fair.json').split('\n'));
    const changed = read('update.json')
      .split('\n')
      .filter((line) => !before.has(line));
    expect(changed.length).toBeGreaterThan(0);
    expect(changed.length).toBeLessThan(before.size / 4);
    expect((await run({ bounty: 5 }, options)).verdict).toBe('passed');
  });

  test('is read back exactly, and left alone by an update with nothing to accept', async () => {
    expect(await run({}, { ...copied('same.json'), update: true })).toMatchObject({
      baseline: { status: 'same', diceMoved: false },
    });
    expect(read('same.json')).toBe(read('fair.json'));
  });

  test('gains what is new on an update', async () => {
    const options = copied('new.json');
    await run({ extras: true }, { ...options, update: true });
    expect(read('new.json')).toContain('"on": "whistle"');
    expect((await run({}, options)).verdict).toBe('stale');
  });

  test('is left as it is by a build with a bug', async () => {
    const result = await run({ crashes: true }, { ...copied('bug.json'), update: true });
    expect(result).toMatchObject({ verdict: 'bug', findings: [{ kind: 'crash', repro: [{ kind: 'fish' }] }] });
    expect(read('bug.json')).toBe(read('fair.json'));
    expect((await run({ crashes: true }, { file: 'never.json' })).verdict).toBe('bug');
    expect(existsSync(join(root, 'never.json'))).toBe(false);
  });

  test.each([
    ['<<<<<<< ours\n{}', /merge conflict at line 1.*To make it again, delete it and run with update: true/],
    ['{"version": 2}', /from a newer gametask/],
    ['{"version": 1}', /routes/],
  ])('%j is an error, and is kept', async (text, message) => {
    writeFileSync(join(root, 'bad.json'), text);
    const { verdict, error } = await run({}, { file: 'bad.json', update: true });
    expect([verdict, error.kind, read('bad.json')]).toEqual(['error', 'store', text]);
    expect(error.message).toMatch(message);
  });

  test('holds no secret, and not the setup', async () => {
    const build = { greeting: `Your ticket is ${secret('hunter2-ticket', 'ticket')} today.` };
    const options = { file: 'secret.json', setup: { password: 'unmarked' } };
    await run(build, options);
    expect(read('secret.json')).toContain('Your ticket is');
    expect(read('secret.json') + unpacked(read('secret.json'))).not.toMatch(/hunter2|unmarked/);
    expect((await run(build, options)).verdict).toBe('passed');
  });
});

/** Like the wall's clock, no reset puts it back. */
const wall = seededRandom(7);

/** Each draw deals a card, pays for the one before it, and burns a candle. No two seeds ever stand alike. */
const dealer = ({ pays = 1, burns = 1, skips = 0 }) => ({
  name: 'dealer',
  connect() {
    let [random, state] = [Math.random, {}];
    const deal = () => Math.floor(random() * 1000);
    return {
      reset({ seed }) {
        random = seededRandom(seed);
        for (let skip = 0; skip < skips; skip++) random();
        state = { card: deal(), score: 0, candles: 900, spent: 0 };
        return { state, actions: [{ kind: 'draw' }] };
      },
      act() {
        const score = state.score + pays * (1 + (state.card % 50));
        state = { card: deal(), score, candles: state.candles - burns, spent: state.spent + 1 + wall() };
        return { state, actions: [{ kind: 'draw' }] };
      },
    };
  },
});

test('an amount that follows from the dice is told when it shifts, and not when they move', async () => {
  const compare = (build) => run({}, { game: dealer(build), file: 'dealer.json', budget: { actions: 60 } });
  await compare({});
  expect(titles(await compare({ pays: 2 }))).toEqual([expect.stringMatching(/^draw: score \+\d+, now \+\d+$/)]);
  expect(titles(await compare({ burns: 2, skips: 1 }))).toEqual(['draw: candles -1, now -2']);
  expect(titles(await compare({ skips: 1 }))).toEqual([]);
});

test('a difference or a bug in a play from another setup names that setup', async () => {
  const options = { file: 'from.json', from: [{ setup: { coins: 500 }, route: [{ kind: 'buy', item: 'apple' }] }] };
  await run({ coins: 0, prize: 0, bounty: 0 }, options);
  const changed = await run({ coins: 0, prize: 0, bounty: 0, price: 5 }, options);
  expect(changed.differences).toMatchObject([{ setup: { coins: 500 }, repro: [{ kind: 'buy', item: 'apple' }] }]);
  expect(describeRun(changed, { root })).toContain('setup {"coins":500}');
  const always = { 'no apples': ({ bag }) => bag.length === 0 };
  const broken = await run({ coins: 0, prize: 0, bounty: 0 }, { ...options, always });
  expect(broken).toMatchObject({ verdict: 'bug', findings: [{ setup: { coins: 500 }, proof: { recurred: 3 } }] });
});

test.each([
  [{ file: undefined }, 'with no test runner, a baseline needs one'],
  [{ from: [{ route: ['buy'] }] }, 'from'],
  [{ game: { ...fair(), reset: 'impossible' } }, "reset cannot be 'impossible'"],
  [{ file: 'idle.json', forbid: () => true }, 'every action on offer is forbidden'],
])('%o is an error that names its cause', async (options, message) => {
  expect(await run({}, options)).toMatchObject({
    verdict: 'error',
    error: { message: expect.stringContaining(message) },
  });
});

test("Fisher's test has the known value, and errs no more often than it says", () => {
  expect(fisherExact(1, 10, 11, 14)).toBeCloseTo(0.002759, 6);
  const binomial = (k, n, p) => (k === 0 ? (1 - p) ** n : (binomial(k - 1, n, p) * (n - k + 1) * p) / (k * (1 - p)));
  const size = fc.integer({ min: 1, max: 25 });
  const errs = fc.property(size, size, fc.integer({ min: 1, max: 99 }), (n, m, percent) => {
    let rate = 0;
    for (let a = 0; a <= n; a++) {
      for (let b = 0; b <= m; b++)
        if (fisherExact(a, n, b, m) < 0.05) rate += binomial(a, n, percent / 100) * binomial(b, m, percent / 100);
    }
    return rate <= 0.05;
  });
  fc.assert(errs, { seed: 1, numRuns: 30 });
});
