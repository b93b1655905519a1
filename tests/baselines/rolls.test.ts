import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { baseline, describeRun } from 'gametask';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { seededRandom } from '../../packages/core/src/lib/random.ts';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

const root = mkdtempSync(join(tmpdir(), 'gametask-rolls-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A pick adds to each roll of ore, and takes too long to earn for odds to be counted with it. */
const mine = ({
  bonus = 3,
  luck = 0.12,
  wage = 2,
  cap = Infinity,
  vein = 0,
  price = 60,
  draws = (_kind, _state) => false,
}) => ({
  name: 'mine',
  connect() {
    let [random, state, richness] = [Math.random, {}, 0];
    const offers = () => [
      'dig',
      'pan',
      ...(state.tools.length === 0 && state.ore >= price ? ['forge'] : []),
      ...(state.tools.length > 0 ? ['work'] : []),
      ...(state.nuggets > 0 ? ['sell'] : []),
    ];
    const observe = (rejected = false) => ({
      state: structuredClone(state),
      actions: offers().map((kind) => ({ kind })),
      rejected,
    });
    const acts = {
      dig: () =>
        (state.ore += Math.min(cap, 1 + richness + Math.floor(random() * 4) + (state.tools.length > 0 ? bonus : 0))),
      pan: () => (state.nuggets += Number(random() < luck)),
      forge: () => state.tools.push('pick'),
      work: () => (state.coins += wage),
      sell: () => state.nuggets--,
    };
    return {
      reset({ seed }) {
        random = seededRandom(seed);
        state = { ore: 0, nuggets: 0, coins: 0, tools: [] };
        if (draws('reset', state)) random();
        richness = vein && Math.floor(random() * vein);
        return observe();
      },
      act({ kind }) {
        if (draws(kind, state)) random();
        if (!offers().includes(kind)) return observe(true);
        acts[kind]();
        return observe();
      },
    };
  },
});

const times = (count: number, kind: string) => Array.from({ length: count }, () => ({ kind }));
const from = [
  { route: [...times(32, 'dig'), { kind: 'forge' }, ...times(30, 'dig'), { kind: 'work' }] },
  { route: [...times(60, 'pan'), { kind: 'sell' }] },
];
const run = (build, options = {}) =>
  baseline(
    { game: mine(build), title: 'mine', file: 'mine.json', from, budget: { actions: 200 }, ...options },
    { root },
  );
const titles = async (build) => (await run(build)).differences.map(({ title }) => title);
const always = () => true;

beforeAll(() => run({}));

test.each([
  ['at the reset', (kind) => kind === 'reset'],
  ['on every action', always],
  ['on one kind of action', (kind) => kind === 'pan'],
  ['on a late action', (kind) => kind === 'forge'],
  ['only with the pick', (kind, { tools }) => kind === 'dig' && tools.length > 0],
])('an extra draw %s is no difference', async (_, draws) => {
  expect(await run({ draws })).toMatchObject({ verdict: 'passed', baseline: { diceMoved: true } });
});

test.each([
  [{ bonus: 0 }, '+1 to +4'],
  [{ bonus: 0, draws: always }, '+1 to +4'],
  [{ bonus: 6, draws: always }, '+7 to +10'],
])('a bonus on a roll deep in a play is told with its circumstance: %o', async (build, now) => {
  expect(await titles(build)).toEqual([`dig: with tools[pick], ore +4 to +7, now ${now}`]);
});

test.each([{ luck: 0 }, { luck: 0, draws: always }, { luck: 0.6 }])(
  'a changed chance is told, and not what follows from it: %o',
  async (build) => {
    expect((await run(build)).differences).toMatchObject([
      { title: expect.stringMatching(/^pan: nuggets \+1 in \d+% of 200 games, now /), repro: [{ kind: 'pan' }] },
    ]);
  },
);

test('an action that is no longer on offer is the step that is marked', async () => {
  expect(describeRun(await run({ price: 1000, draws: always }))).toMatch(/forge \(not on offer\) +<- here/);
});

test('a roll that depends on a hidden throw is no difference when that falls otherwise', async () => {
  const options = { file: 'vein.json', from: [{ route: times(40, 'dig') }], budget: { actions: 20 } };
  await run({ vein: 1000 }, options);
  expect(await run({ vein: 1000, draws: (kind) => kind === 'reset' }, options)).toMatchObject({ verdict: 'passed' });
});

test('a range that keeps one end is told in full', async () => {
  expect(await titles({ cap: 5 })).toEqual(['dig: with tools[pick], ore +4 to +7, now +4 to +5']);
});

test('a fixed amount behind a changed roll is told too', async () => {
  expect(await titles({ bonus: 0, wage: 5 })).toEqual(['work: coins +2, now +5', expect.stringMatching(/^dig: with/)]);
});
