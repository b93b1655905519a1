import { expect, test } from 'vitest';
import { hunted, toy } from './toy.ts';

const DOCS = `Shop
====

Bread costs **2** coins. It heals
3 hp.

1. First light the oven.
   - Then wait.

> No one may leave
> before dawn.

Item | Price
--- | ---
pie \\| tart | 4
`;

test('docs are split into headings, sentences and rows', async () => {
  let passages = [];
  const reader = {
    name: 'reader',
    watch:
      ({ docs }) =>
      () =>
        void (passages = docs()[0]?.passages ?? []),
  };
  await hunted(toy({ n: 0 }, { add: (s) => void s.n++ }), { docs: DOCS, oracles: [reader], budget: { actions: 5 } });
  expect(passages.map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
    'heading: Shop ====',
    'sentence: Bread costs **2** coins.',
    'sentence: It heals 3 hp.',
    'sentence: First light the oven.',
    'sentence: Then wait.',
    'sentence: No one may leave before dawn.',
    'heading: Item | Price',
    'row: pie \\| tart | 4',
  ]);
  expect(passages.at(-1)).toMatchObject({ columns: ['Item', 'Price'], cells: ['pie | tart', '4'] });
});
