import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordsIn } from '../../packages/core/src/perception/english/words.ts';
import { gridPath } from '../../packages/core/src/players/planner/grid-path.ts';
import { Needs } from '../../packages/core/src/players/planner/needs.ts';
import { Hints } from '../../packages/core/src/session/goal-hints.ts';
import { LIMITS, MemoryStore, mergeInto, nothingRemembered } from '../../packages/core/src/session/memory-store.ts';
import { scratch } from './support.ts';

const check = (property) => fc.assert(property, { seed: 1 });

test('a path over a grid is as short as a flood fill finds, and there is none only if it finds none', () => {
  const strides = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ];
  const cell = fc.tuple(fc.nat(7), fc.nat(7));
  check(
    fc.property(cell, cell, fc.array(cell, { maxLength: 30, size: 'max' }), (from, to, walls) => {
      const closed = (at) => at.some((part) => part < 0 || part > 7) || walls.some((wall) => `${wall}` === `${at}`);
      const distances = new Map([[`${from}`, 0]]);
      for (const [key, distance] of distances) {
        const [x, y] = key.split(',').map(Number);
        for (const next of strides.map(([dx, dy]) => [x + dx, y + dy]))
          if (!closed(next) && !distances.has(`${next}`)) distances.set(`${next}`, distance + 1);
      }
      const path = gridPath(from, to, { strides, blocked: (_, __, end) => closed(end) });
      expect(path?.length).toBe(distances.get(`${to}`));
      if (path)
        expect(path.reduce(([x, y], index) => [x + strides[index][0], y + strides[index][1]], from)).toEqual(to);
    }),
  );
});

test.each([
  ['You need 2 Iron Ore and one plank.', { 'iron ore': 2, plank: 1 }],
  ['Requires: plank x3', { plank: 3 }],
  ['It will not open without a key.', { key: undefined }],
  ['Come back after 3 nights.', {}],
])('"%s" is read for what it asks', (text, asked) => {
  const needs = new Needs();
  for (const name of ['iron ore', 'plank', 'key']) needs.learnName(wordsIn(name));
  expect(needs.inText(text)).toEqual(Object.entries(asked).map(([name, amount]) => ({ words: wordsIn(name), amount })));
});

test.each([
  [(s) => s.lamps.every((lamp) => lamp.lit), 2],
  [(s) => s.lamps.filter((lamp) => lamp.lit).length >= 3, 2],
  [(s) => s.lamps.filter((lamp) => !lamp.lit).length === 0, 2],
  [(s) => s.lamps.some((lamp) => lamp.lit), 0],
])('%s counts %d lamps as in order', (done, count) => {
  const state = { lamps: [{ lit: false }, { lit: true }, { lit: true }] };
  expect(new Hints(done, String(done)).itemsPassed({ state })).toBe(count);
});

const word = fc.constantFrom('a', 'b', 'c');
const tally = fc.nat(5);
const edge = fc.record({
  from: word,
  action: word,
  to: word,
  tries: tally,
  effects: tally,
  endings: tally,
  bugs: tally,
});
const part = fc.record({ states: fc.array(fc.nat(20)), edges: fc.array(edge), notes: fc.array(word) });

function merged(parts) {
  const all = nothingRemembered();
  for (const each of parts) mergeInto(all, each);
  return all;
}

test('memories merge to the same whatever the order, and however often', () => {
  check(
    fc.property(
      fc.array(part),
      (parts) => void expect(merged([...parts.toReversed(), ...parts])).toEqual(merged(parts)),
    ),
  );
});

test('folding the files of many runs loses nothing, up to the limit', () => {
  const store = new MemoryStore(scratch());
  const parts = fc.sample(part, { numRuns: 3 * LIMITS.files, seed: 1 });
  for (const each of parts) store.write(merged([each]));
  expect(store.read()).toEqual(merged(parts));

  const states = Array.from({ length: 2 * LIMITS.states }, (_, index) => 100 + index);
  store.write(merged([{ states, edges: [], notes: [] }]));
  for (let run = 0; run < LIMITS.files; run++) store.write(nothingRemembered());
  expect(store.read().states.size).toBe(LIMITS.states);
});
