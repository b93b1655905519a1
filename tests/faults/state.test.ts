import { play } from 'gametask';
import { expect, test } from 'vitest';
import { scratchRoot } from './support.ts';

/** Counts to four, and from two on its state also holds `odd()`. */
function playWith(odd, task = {}, methods = {}) {
  let closed = 0;
  const connect = () => {
    let count = 0;
    const see = (to) => {
      count = to;
      return { state: { count, odd: count >= 2 ? odd() : 0 }, actions: [{ kind: 'add' }] };
    };
    return { reset: () => see(0), act: () => see(count + 1), close: () => closed++, ...methods };
  };
  const options = { game: { name: 'counter', connect }, goal: 'count', done: ({ count }) => count >= 4, ...task };
  return play(options, { root: scratchRoot() }).then((run) => ({ ...run, closed }));
}

const nested = (levels) => (levels === 0 ? 1 : { in: nested(levels - 1) });
const doubled = (levels) => (levels === 0 ? [] : Array(2).fill(doubled(levels - 1)));
const circular = () => {
  const npc = { name: 'ann' };
  return Object.assign(npc, { friends: [npc, npc] });
};
const TOO_LARGE = 'state is larger than the limit of about 20 MB';

test.each([
  ['circular', circular, 'state.odd.friends[ann] is circular, which is not JSON; return plain data'],
  ['1,000 levels deep', () => nested(1000), 'state.odd.in.in is nested deeper than the limit of 100 levels'],
  ['100 MB of text', () => 'x'.repeat(100_000_000), TOO_LARGE],
  ['100 MB of rows', () => Array(100_000).fill({ text: 'x'.repeat(1000) }), TOO_LARGE],
  ['a billion holes', () => Array(1e9), TOO_LARGE],
  ['small, but shared 2 ** 60 times', () => doubled(60), TOO_LARGE],
  ['a BigInt', () => ({ gold: 1n }), 'state.odd.gold is a BigInt, which is not JSON; return plain data'],
  ['a Map', () => [new Map([['gold', 1]])], 'state.odd[0] is a Map, which is not JSON; return plain data'],
  ['a Set', () => new Set(), 'state.odd is a Set, which is not JSON; return plain data'],
  ['a promise', async () => 1, 'state.odd is a Promise, which is not JSON; return plain data'],
  [
    'a getter that throws',
    () => Object.defineProperty({}, 'hp', { enumerable: true, get: () => JSON.parse('{').hp }),
    /^reading state threw: .*JSON/,
  ],
])('state that is %s is an error that says so, and no bug', async (_, odd, message) => {
  const { verdict, error, findings, closed } = await playWith(odd);
  expect({ verdict, kind: error.kind, findings, closed }).toEqual({
    verdict: 'error',
    kind: 'observation',
    findings: [],
    closed: 1,
  });
  expect(error.message).toMatch(message);
});

test('a state that passes the limit little by little is refused too', async () => {
  const pages = [];
  const run = await playWith(() => pages.push({ text: ' '.repeat(8_000_000) }) && pages, { explore: 0 });
  expect(run.error.message).toBe(TOO_LARGE);
});

class Point {
  x = 1;
  toJSON() {
    return new Point();
  }
}

test.each([
  ['98 levels deep', () => nested(98)],
  [
    'keys that JavaScript reserves',
    () => JSON.parse('{"__proto__":{"admin":true},"constructor":{"prototype":{"admin":true}},"toString":1}'),
  ],
  ['a Date, a class and boxed values', () => [new Date(0), new Point(), Object(3), Object.create(null)]],
  ['functions and undefined', () => ({ act() {}, none: undefined, list: [undefined, () => {}] })],
])('state that holds %s is seen as JSON would give it', async (_, odd) => {
  let seen = {};
  const done = (state) => {
    seen = state;
    return state.count >= 4;
  };
  expect(await playWith(odd, { done, explore: 0 })).toMatchObject({ verdict: 'passed', findings: [] });
  expect(JSON.stringify(seen.odd)).toBe(JSON.stringify(odd()));
  expect([seen.odd.admin, {}.admin]).toEqual([undefined, undefined]);
});

test('NaN is a suspicion by itself, and breaks a rule that is about it', async () => {
  const alone = await playWith(() => Number.NaN);
  expect(alone).toMatchObject({ verdict: 'passed', findings: [{ status: 'suspected', title: 'odd became NaN' }] });
  const ruled = await playWith(() => Number.NaN, { always: { 'not negative': ({ odd }) => odd >= 0 } });
  expect(ruled.verdict).toBe('bug');
  expect(ruled.findings.find(({ kind }) => kind === 'rule').observed).toBe('odd 0 -> NaN');
});

test.each([
  ['circular', circular(), 'it.friends[ann] is circular'],
  ['a BigInt', { gold: 1n }, 'it.gold is a BigInt'],
  ['a Map', { bag: new Map() }, 'it.bag is a Map'],
  ['a function', { pick: () => 1 }, 'could not be cloned'],
])('a setup that is %s is an error in the settings', async (_, setup, message) => {
  const { error } = await playWith(() => 1, { setup });
  expect(error.kind).toBe('settings');
  expect(error.message).toMatch(/^the task: setup: /);
  expect(error.message).toContain(message);
});

test('actions and saves that are not data are named', async () => {
  const offers = await playWith(() => 1, {}, { reset: () => ({ state: {}, actions: [{ kind: 'pay', gold: 1n }] }) });
  expect(offers.error.message).toMatch(/^actions\[0\]\.gold is a BigInt/);
  const saves = await playWith(() => 1, {}, { save: () => ({ undo() {} }), load() {} });
  expect(saves.error).toMatchObject({
    kind: 'observation',
    message: expect.stringMatching(/^save must return plain data/),
  });
});

test.each([
  [null, 'null'],
  [{ code: 7 }, '{ code: 7 }'],
  [Object.create(null), '[Object: null prototype] {}'],
  [{ message: 'no loot', stack: 5 }, 'no loot'],
])('a game that throws %j has crashed', async (thrown, shown) => {
  const run = await playWith(() => {
    throw thrown;
  });
  expect(run).toMatchObject({ verdict: 'bug', findings: [{ title: `the game crashed: ${shown}` }] });
  expect(run.error).toBeUndefined();
});
