import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageNumbers } from '../../packages/adapters/src/browser/page/numbers.ts';
import { start } from './site.ts';

const read = (line, language = '') => pageNumbers()(line, { language, isWhole: () => true }).numbers;

test.each([
  ['-$5, −5, $-5, –5, -€ 5, -R$5', [-5, -5, -5, -5, -5, -5]],
  ["1,234 | 1 234 | 1\u202f234 | 1'234 | 1.234.567 | 1,23,456", [1234, 1234, 1234, 1234, 1234567, 123456]],
  ['1,5 | 0,125 | 1.234 | 1.234,5 | 1 234,5 | .5', [1.5, 0.125, 1.234, 1234.5, 1234.5, 0.5]],
  ['1.2K 1.1k -3M 2B 1.5e6 1,2K', [1200, 1100, -3e6, 2e9, 1.5e6, 1200]],
  ['10m 5kg 5MB 1.5s 34円 50%', [10, 5, 5, 1.5, 34, 50]],
  ['1.5万 | 1万2000 | 3억 | 残り5', [15000, 12000, 3e8, 5]],
  ['１２ | ٣٤ | ५६ | ١٬٢٣٤٫٥', [12, 34, 56, 1234.5]],
  ['3-5 | 3–5 | $3-$5 | 3 - 5 | 10%-20% | Level-2', [3, 5, 3, 5, 3, 5, 3, 5, 10, 20, 2]],
  ['5/10 | 2027-01-04 | 12:30 | Lv.5', [5, 10, 2027, 1, 4, 12, 30, 5]],
  ['1,2,3 | (3,4) | 12 3456 | 2 100/100', [1, 2, 3, 3, 4, 12, 3456, 2, 100, 100]],
  ['Coins x10 | box3 | 2x4', [10]],
  ['P1 2d6 NaN -0', [Number.NaN, 0]],
])('%s', (line, numbers) => expect(read(line)).toEqual(numbers));

test('reads back what Intl prints', () => {
  const language = fc.constantFrom('en', 'de', 'fr', 'sv', 'de-CH', 'en-IN', 'pt-BR', 'ru', 'ja', 'bn');
  const property = fc.property(language, fc.integer({ min: -1e9, max: 1e9 }), (lang, cents) => {
    expect(read(`Gold: ${(cents / 100).toLocaleString(lang)}`, lang)).toEqual([cents / 100]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a page gives its numbers by their labels', { tags: ['chromium'] }, async () => {
  const { first } = await start(`<p>Cash: -$5<p>Gold: <b>1 234</b><p>Fans 1.2K<p>Depth<p>10m<p>Fuel 5L/10L
    <p><span>Level 3</span> <span>Coins</span><p>Wave <b>2</b> <b>100</b> points`);
  expect(first.state.values).toEqual({
    ...{ Cash: -5, Gold: 1234, Fans: 1200, Depth: 10, Fuel: 5, 'Fuel max': 10 },
    ...{ Level: 3, Wave: 2, points: 100 },
  });
});
