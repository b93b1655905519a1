import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS, MemoryStore, mergeInto, nothingRemembered } from '../../packages/core/src/session/memory-store.ts';
import { scratch } from './support.ts';

const check = (property) => fc.assert(property, { seed: 1 });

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
