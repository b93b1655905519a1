import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshot } from '../../packages/core/src/lib/snapshot.ts';
import { openRuleLanguage } from '../../packages/core/src/rules/language.ts';

const language = await openRuleLanguage({ hidden: (path) => path === 'secret' });

function stepAfter(before, raw, more = {}) {
  const { state } = snapshot(raw, before?.state);
  return {
    number: before ? before.number + 1 : 0,
    before,
    action: { kind: before ? 'buy' : '$reset' },
    passive: !before,
    state,
    previous: before ? before.state : state,
    first: before ? before.first : state,
    text: '',
    rejected: false,
    unoffered: false,
    over: false,
    trails: new Map(),
    ...more,
  };
}

const start = stepAfter(undefined, { player: { hp: 10, maxHp: 10, gold: 50 }, bag: ['b', 'a'], secret: 7, odd: 1 });
const bought = stepAfter(
  start,
  { ...start.state, player: { hp: 10, maxHp: 10, gold: 25 }, odd: Number.NaN },
  { text: 'You pay 30 gold.', actions: [{ kind: 'sell', item: 'a' }] },
);
const judge = (text) => language.compile(text).judge(bought);

test.each([
  'after.player.hp === after.player.maxHp',
  'delta(s => s.player.gold) === -25 && delta(s => s.nothing) === 0',
  'offers.some(o => o.kind === "sell") && offersBefore.length === 0 && !refused && !over',
  'const [, paid] = text.match(/pay (\\d+)/); return Number(paid) === 30;',
  'same(state.bag.sort(), ["a", "b"]) && state.bag[0] === "b" && same([2, 1].sort(), [1, 2])',
  'sum(after.bag, item => item.length) === 2 && first.player.gold === 50 // a comment',
  'Number.isNaN(after.odd)',
])('%s holds', (text) => {
  expect(judge(text)).toMatchObject({ outcome: 'held' });
});

test('a broken condition shows what it read, but for what is hidden', () => {
  expect(judge('after.secret === 7 && after.player.gold === before.player.gold - 30')).toEqual({
    outcome: 'broken',
    observed: 'player.gold 50 -> 25',
    paths: ['player.gold'],
  });
  expect(judge('(after.player.ropes ?? 0) === 1').outcome).toBe('broken');
});

test.each([
  ['hp = maxHp', /'maxHp' is not defined.*write ===/],
  ['after.player.hp = after.player.maxHp', /the state is read-only.*write ===/],
  ['after.player.health <= after.player.maxHp', /reads after.player.health, which the state does not have/],
  ['after.hero.hp > 0', /reads after.hero, which/],
  ['after.player.gold - 25', /gave 0, not true or false/],
  ['process.exit() === 1', /not defined/],
  ['Date.now() > 0', /not defined/],
  ['Math.random() < 2', /a rule has no random numbers/],
  ['(() => {}).constructor("return typeof process")() === "object" || fetch("x")', /'fetch' is not defined/],
  ['(globalThis.n = 1) === 1', /not extensible/],
  ['(Object.getPrototypeOf([].values()).n = 1) === 1', /not extensible/],
  ['for (;;) try { for (;;); } catch {} return true', /stopped/],
  ['/(a+)+$/.test("a".repeat(60) + "b")', /stopped/],
  ['(function again() { return !again(); })()', /stopped/],
  ['JSON.parse("[".repeat(1e5)) === 1', /stopped|stack overflow/],
])('%s is an error, and says nothing of the game', (text, problem) => {
  expect(judge(text)).toMatchObject({ outcome: 'error', problem: expect.stringMatching(problem) });
});

test.each(['gold goes up', '', 'true)}}, function () {{ return (true'])('"%s" does not compile', (text) => {
  expect(() => language.compile(text)).toThrow('is not a JavaScript expression');
});

test('a rule about moves is idle at a reset, and one that never ends leaves the others alone', () => {
  const rules = language.compileRules([
    { expect: 'delta(s => s.player.gold) < 0' },
    { when: 'text !== ""', expect: 'for (;;); return true' },
    { expect: 'after.player.gold > 30' },
    { when: 'action.kind === "sell"', expect: 'false' },
  ]);
  expect([rules.outcomes(start), rules.outcomes(bought)]).toEqual(['--h-', 'heb-']);
});

test('a rule shows its memory even when that is empty, and cannot lose a Set in it', async () => {
  const rules = (await openRuleLanguage()).compileRules([
    { expect: 'memory.buys < 2', remember: 'memory.buys = 1' },
    { expect: 'true', remember: 'memory.seen = new Set([1])' },
  ]);
  expect(rules.verdict(0, bought).observed).toBe('memory {}');
  expect(rules.verdict(1, bought).problem).toContain('a Set or a Map is not JSON');
});

test('a verdict depends only on the line of play, in whatever order steps are judged', () => {
  const moves = fc.array(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 3 }), fc.nat()), { maxLength: 12 });
  const property = fc.property(moves, (taken) => {
    const steps = [stepAfter(undefined, { kept: {}, value: 0 })];
    for (const [from, value] of taken) {
      const before = steps[from % steps.length];
      const step = stepAfter(before, { kept: {}, value });
      step.text = JSON.stringify([before.state, step.state, before.number]);
      steps.push(step);
    }
    const rules = language.compileRules([
      {
        remember: 'memory.moves = (memory.moves ?? 0) + 1',
        expect: 'JSON.stringify([before, after, memory.moves ?? 0]) === text && before.kept === after.kept',
      },
    ]);
    const shuffled = taken.map(([, , rank], index) => [rank, steps[index + 1]]).sort(([a], [b]) => a - b);
    for (const [, step] of shuffled)
      expect([rules.outcomes(step), rules.verdict(0, step).outcome]).toEqual(['h', 'held']);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a rule has its helpers, finds an item by its name, and says where two values differ', async () => {
  const npcs = [{ id: 'b7', name: 'Bandit', hp: 5 }];
  const hit = stepAfter(stepAfter(undefined, { npcs }), { npcs: [{ id: 'a1' }, { ...npcs[0], hp: 3 }] });
  const helpers = { lost: '() => -delta(hpOf)', hpOf: 's => at(s, "npcs[bandit].hp")', unused: 'not even code' };
  const rules = (await openRuleLanguage()).compileRules([
    { helpers, expect: 'lost() === 1' },
    { expect: 'same(before.npcs[0], at(after, "npcs[b7]"))' },
  ]);
  expect([0, 1].map((index) => rules.verdict(index, hit).observed)).toEqual([
    'npcs[b7].hp 5 -> 3',
    'same() found 5 against 3 at hp',
  ]);
});
