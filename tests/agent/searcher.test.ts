import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadGame } from '../../bench/yardstick/load.ts';
import { twinOf } from '../../bench/yardstick/twin.ts';
import { GoalReader } from '../../packages/core/src/players/search/goal-reader.ts';
import { learnGuard, meetsAll } from '../../packages/core/src/players/world/conditions.ts';
import { learnEffects, resultOf } from '../../packages/core/src/players/world/effects.ts';
import { Flattener } from '../../packages/core/src/players/world/leaves.ts';
import { no, toy } from '../oracles/toy.ts';
import { reach } from './support.ts';

const seeded = { seed: 1, numRuns: 50 };
const variable = (index) => ({ index, isSymbol: false, min: 0, max: 1000, words: new Set(), seen: new Map() });

test('a guard that is learnt from examples of two thresholds agrees with them all', () => {
  const rows = fc.uniqueArray(fc.tuple(fc.nat(30), fc.nat(30), fc.nat(30)), {
    minLength: 60,
    maxLength: 80,
    selector: String,
  });
  fc.assert(
    fc.property(rows, fc.integer({ min: 8, max: 15 }), (numbers, least) => {
      const states = numbers.map((row) => Float64Array.from(row));
      const works = ([gold, , load]) => gold >= least && load <= 20;
      const candidates = [0, 1, 2].map((index) => ({ variable: variable(index), doubt: 0.5, spent: 0 }));
      const { conditions, chance } = learnGuard(
        states.filter(works),
        states.filter((state) => !works(state)),
        candidates,
      );
      expect(chance).toBe(1);
      expect(states.map((state) => meetsAll(conditions, state))).toEqual(states.map(works));
    }),
    seeded,
  );
});

test('a payment that follows a price is predicted for a price never seen', () => {
  const prices = fc.uniqueArray(fc.integer({ min: 1, max: 50 }), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(prices, fc.integer({ min: 1, max: 5 }), ([unseen, ...seen], lot) => {
      const examples = seen.map((price, at) => ({
        before: Float64Array.of(900 - 300 * (at % 2) - at, price),
        after: Float64Array.of(900 - 300 * (at % 2) - at - lot * price, price),
      }));
      const always = () => ({ conditions: [], chance: 1 });
      const [effect] = learnEffects(variable(0), examples, [variable(0), variable(1)], always, new Set());
      expect(resultOf(effect, 400, Float64Array.of(400, unseen))).toBe(400 - lot * unseen);
    }),
    seeded,
  );
});

test('the bounds that `done` wants are found by calling it, however it is written', () => {
  fc.assert(
    fc.property(fc.integer({ min: -500, max: 500 }), fc.integer({ min: 1, max: 9000 }), (limit, price) => {
      const done = ({ heat, purse, bag }) => heat <= limit && purse.gold >= price && bag.includes('key');
      const { isWhole, contrasts } = new GoalReader(done, () => ['rope', 'key']).wish({
        heat: 600,
        purse: { gold: 0 },
        bag: [],
      });
      expect(isWhole).toBe(true);
      expect(contrasts[0][0]).toEqual({ heat: limit, purse: { gold: price }, bag: ['key'] });
    }),
    seeded,
  );
});

test.each([
  ['oldest first', (log, entry) => [...log, entry].slice(-6)],
  ['newest first', (log, entry) => [entry, ...log].slice(0, 6)],
  ['that is never cut', (log, entry) => [...log, entry]],
])('a log %s is left out, and a hand of cards is not', (_, write) => {
  const flattener = new Flattener(() => false);
  let [log, flat] = [[], undefined];
  for (let turn = 0; turn < 40; turn++) {
    log = write(log, `turn ${turn}`);
    flat = flattener.flatten({ log, hand: [1, 2, 3, 5].map((card) => `card ${'abcdefg'[(card * turn) % 7]}`) });
  }
  expect(new Set([...flat.values.keys()].map(({ field }) => field))).toEqual(new Set(['hand.length', 'hand[]']));
});

const boiler = () => toy({ pressure: 60 }, { stoke: (s) => void s.pressure++, vent: (s) => void s.pressure-- });

test('a `done` with a named constant is reached', async () => {
  const LIMIT = 10;
  const run = await reach({
    game: boiler(),
    goal: 'finish',
    done: (s) => s.pressure <= LIMIT,
    budget: { actions: 400 },
  });
  expect(run.verdict).toBe('passed');
});

test('a task that gives up says how near it came, and which action never did anything', async () => {
  const game = toy(
    { gold: 0, open: false },
    { dig: (s) => void Object.assign(s, { gold: Math.min(5, s.gold + 1) }), pray: () => no('Silence.') },
  );
  const run = await reach({ game, goal: 'get rich', done: (s) => s.gold >= 8 && s.open, budget: { actions: 350 } });
  expect(run.verdict).toBe('gave-up');
  expect(run.notes.join('\n')).toMatch(
    /gold was 5, and done wants at least 8; open was unset and never changed, and done wants true/,
  );
  expect(run.notes.join('\n')).toMatch(/never did anything: "pray"/);
});

const road = (length, others) =>
  toy(
    { metres: 0, won: false },
    {
      walk: (s) => void Object.assign(s, { metres: s.metres + 1, won: s.metres + 1 >= length }),
      ...Object.fromEntries(others.map((kind) => [kind, () => {}])),
    },
  );

test.each([
  ['that `done` counts', 1500, ['rest', 'sing'], (s) => s.metres >= 1500],
  ['that only the game counts', 400, ['rest', 'sing'], (s) => s.won],
  ['with no choice on it', 1500, [], (s) => s.won],
])('a long way %s is not left half walked', async (_, length, others, done) => {
  const run = await reach({ game: road(length, others), goal: 'arrive', done, budget: { actions: 2000 } });
  expect(run.verdict).toBe('passed');
});

test('a way that is longer than the budget came nearest at its end', async () => {
  const task = { game: road(900, ['rest']), goal: 'arrive', done: (s) => s.metres >= 900, budget: { actions: 400 } };
  expect((await reach(task)).notes.join('\n')).toMatch(/metres was (39\d|400), and done wants at least 900/);
});

test('a `done` that remembers does not pass on a state that was made up', async () => {
  const LIMIT = -5000;
  let wasLow = false;
  const remember = (s) => {
    wasLow ||= s.pressure < LIMIT;
    return wasLow;
  };
  const task = { game: boiler(), goal: 'finish', budget: { actions: 350 } };
  expect((await reach({ ...task, done: remember })).verdict).toBe('gave-up');
  expect(await reach({ ...task, done: (s) => remember(s) })).toMatchObject({
    verdict: 'error',
    error: { message: expect.stringContaining('keeping something between calls') },
  });
});

test('a game with no word of English is played', async () => {
  const { create, tasks, design } = twinOf(await loadGame('open', 'tallow-and-tide'));
  const { goal, done, setup } = tasks[0];
  const run = await reach({ game: { name: '1', connect: () => create(), docs: [design] }, goal, done, setup });
  expect(run.completed).toBe(true);
});
