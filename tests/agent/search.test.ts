// The parts of the planner that learn: what done wants, when an action works, what a place is, and what goods are worth.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { snapshot } from '../../packages/core/src/lib/snapshot.ts';
import { GoalReader } from '../../packages/core/src/players/planner/goal-reader.ts';
import { fitPrices } from '../../packages/core/src/players/planner/prices.ts';
import { holdIn, Precondition } from '../../packages/core/src/players/search/conditions.ts';
import { Lists } from '../../packages/core/src/players/search/lists.ts';
import { findPlaceFields } from '../../packages/core/src/players/search/place-fields.ts';
import { Variables } from '../../packages/core/src/players/search/variables.ts';

const check = (property) => fc.assert(property, { seed: 1 });
const newVariables = () => new Variables({ version: 0, skips: () => false });
const stepOf = (previous, state, more = {}) => ({
  previous,
  state,
  changes: snapshot(state, previous).changes,
  ...more,
});

describe('reading a goal', () => {
  const wish = (done, state, texts = [], moves = undefined) => new GoalReader(done, () => texts).wish(state, moves);

  test('finds the exact thresholds of a closure, and alters nothing else', () => {
    const threshold = fc.integer({ min: 1, max: 1e6 });
    check(
      fc.property(threshold, threshold, (gold, cold) => {
        const { state, holds } = wish((s) => s.gold >= gold && s.tank.heat <= -cold, {
          gold: 0,
          day: 3,
          tank: { heat: 0 },
        });
        expect(holds).toBe(true);
        expect(state).toEqual({ gold, day: 3, tank: { heat: -cold } });
      }),
    );
  });

  test('reads a function that takes its values apart before it tests any', () => {
    const done = ({ hold, delivered, debt }) => hold === 24 && delivered >= 3 && debt === 0;
    const { state, limits } = wish(done, { hold: 12, delivered: 0, debt: 0 }, ['24']);
    expect(state).toEqual({ hold: 24, delivered: 3, debt: 0 });
    expect(limits).toEqual([{ keys: ['debt'], sign: -1, value: 0 }]);
  });

  test('finds how far a number that is right already may go', () => {
    const { limits } = wish((s) => s.won && s.life >= 25, { won: false, life: 45 });
    expect(limits).toEqual([{ keys: ['life'], sign: 1, value: 25 }]);
  });

  test.each([
    ['a text in a list', (s) => s.bag.includes('key'), { bag: ['rope'] }, { bag: ['rope', 'key'] }],
    ['a record in a list', (s) => s.bag.some(({ id }) => id === 'key'), { bag: [] }, { bag: [{ id: 'key' }] }],
    ['an empty list', (s) => s.coins.length === 0, { coins: [1, 2] }, { coins: [] }],
    ['a list of an exact length', (s) => s.peg.length === 3, { peg: [] }, { peg: [null, null, null] }],
    ['a text in place of null', (s) => s.held === 'key', { held: null }, { held: 'key' }],
  ])('wishes for %s', (_, done, real, wished) => {
    expect(wish(done, real, ['rope', 'key']).state).toEqual(wished);
  });

  test('alters what play has been seen to move, and not what it is compared with', () => {
    const moves = ([key]) => key === 'crate';
    expect(wish((s) => s.crate === s.target, { crate: 1, target: 4 }, [], moves).state).toEqual({
      crate: 4,
      target: 4,
    });
  });

  test('says where it got stuck, and leaves the real state alone', () => {
    const real = Object.freeze({ awake: false, word: 'none' });
    const { holds, stuckAt } = wish((s) => s.awake && s.word.startsWith('xyzzy'), real);
    expect({ holds, stuckAt }).toEqual({ holds: false, stuckAt: ['word'] });
  });

  test('refuses a function that changes its mind', () => {
    let best = 0;
    const done = (s) => {
      best = Math.max(best, s.gold);
      return best >= 10;
    };
    expect(() => wish(done, { gold: 0 })).toThrow('two answers for one state');
  });
});

test('variables read a state the same, whichever states came before it', () => {
  const name = fc.constantFrom('ore', 'key', 'rope');
  const state = fc.record({
    gold: fc.nat(9),
    room: name,
    bag: fc.array(name, { maxLength: 4 }),
    foes: fc.array(fc.record({ name, hp: fc.nat(9) }), { maxLength: 3 }),
  });
  const valuesAfter = (states) => {
    const variables = newVariables();
    for (const each of [{}, ...states]) variables.moveTo(each);
    return Object.fromEntries(variables.changing.filter(({ now }) => now !== 0).map(({ name, now }) => [name, now]));
  };
  check(
    fc.property(
      fc.array(state),
      state,
      (earlier, last) => void expect(valuesAfter([...earlier, last])).toEqual(valuesAfter([last])),
    ),
  );
});

describe('learning a precondition', () => {
  const variables = ['wood', 'ore', 'noise'].map((name, index) => ({ name, index, kind: 'number', initial: 0 }));
  const learn = (examples, works, least = () => undefined) => {
    const precondition = new Precondition();
    for (const example of examples) precondition.observe(Float64Array.from(example), works(example));
    return precondition.bounds(variables, () => 1, least);
  };

  test('the bounds allow every state in which it worked, and none in which it did not', () => {
    const amount = fc.nat(6);
    const examples = fc.array(fc.tuple(amount, amount, amount), { maxLength: 10 });
    check(
      fc.property(amount, amount, examples, (wood, ore, others) => {
        const works = ([hasWood, hasOre]) => hasWood >= wood && hasOre >= ore;
        const all = [[6, 6, 3], ...others];
        const bounds = learn(all, works);
        expect(all.map((example) => holdIn(bounds, Float64Array.from(example)))).toEqual(all.map(works));
      }),
    );
  });

  test('an action is taken to need what it uses up, and not all that there was', () => {
    const examples = [
      [9, 0, 1],
      [1, 0, 1],
    ];
    const bounds = learn(
      examples,
      ([wood]) => wood >= 3,
      ({ name }) => (name === 'wood' ? 3 : undefined),
    );
    expect(bounds).toEqual([{ variable: variables[0], sign: 1, value: 3 }]);
  });
});

describe('finding what makes a place', () => {
  const labels = { a: [{}, {}, {}], b: [{}, {}], c: [{}, {}, {}, {}] };
  const walk = (rooms) => {
    const states = rooms.map((zq, index) => ({ zq, mood: ['calm', 'glad', 'sour', 'wry', 'dull'][index % 5] }));
    const samples = states.map((state, index) => ({
      step: stepOf(states[index - 1] ?? state, state),
      offers: new Map(labels[state.zq].map((label) => [label, {}])),
    }));
    return samples
      .slice(1)
      .map((to, index) => ({ from: samples[index], to, label: labels.a[0], changes: new Map([[{}, 1]]) }));
  };
  const history = walk([...'abcbacabbcacbaabcbcaacbabc']);
  const pathsIn = (given, excluded) => findPlaceFields(history, given, excluded).map(({ path }) => path);

  test('it is the field that the offers go with, whatever its name', () => {
    expect(
      pathsIn(
        () => '',
        () => false,
      ),
    ).toEqual(['zq']);
  });

  test('nothing is added to a place that is known already', () => {
    expect(
      pathsIn(
        ({ step }) => step.state.zq,
        () => false,
      ),
    ).toEqual([]);
  });
});

describe('lists', () => {
  test('a parameter that picked the item that left a list is read as that item', () => {
    const lists = new Lists();
    lists.learn(
      stepOf({ hand: ['oar', 'net', 'jab'] }, { hand: ['oar', 'jab'] }, { action: { kind: 'play', card: 1 } }),
    );
    expect(lists.resolve({ kind: 'play', card: 0 }, { hand: ['hook', 'oar'] })).toEqual({ kind: 'play', card: 'hook' });
  });

  test('a list that drops its oldest item for a new one is a log, and a bag that grows is not', () => {
    const lists = new Lists();
    const before = { diary: ['aa', 'bb', 'cc', 'dd'], bag: ['aa', 'bb', 'cc', 'dd'] };
    lists.learn(
      stepOf(before, { diary: ['bb', 'cc', 'dd', 'ee'], bag: [...before.bag, 'ee'] }, { action: { kind: 'take' } }),
    );
    expect([...lists.logs]).toEqual(['diary']);
  });
});

test('goods are priced between what they cost and what they fetch, and a debt below nothing', () => {
  const [gold, ore, debt] = [{}, {}, {}];
  const trade = (paid, variable, change) => ({
    changes: new Map([
      [gold, paid],
      [variable, change],
    ]),
  });
  const round = [trade(-8, ore, 1), trade(12, ore, -1), trade(40, debt, 42)];
  const prices = fitPrices([...round, ...round, ...round], gold, () => true);
  expect(prices.get(ore)).toBeGreaterThan(8);
  expect(prices.get(ore)).toBeLessThan(12);
  expect(prices.get(debt)).toBeLessThan(-0.7);
});
