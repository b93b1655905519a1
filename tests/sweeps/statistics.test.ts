import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distributionOf, histogram, wilsonInterval } from '../../packages/core/src/lib/statistics.ts';

test("the interval's ends are the rates from which the count is 1.96 deviations away", () => {
  fc.assert(
    fc.property(fc.nat(500), fc.nat(500), (hits, misses) => {
      const tries = hits + misses + 1;
      const { low, high } = wilsonInterval(hits, tries);
      const deviations = (rate: number) => (hits - tries * rate) / Math.sqrt(tries * rate * (1 - rate));
      if (hits > 0) expect(deviations(low)).toBeCloseTo(1.96, 3);
      expect(deviations(high)).toBeCloseTo(-1.96, 3);
    }),
    { seed: 1 },
  );
});

test('a histogram holds every value once, in a few bins', () => {
  const numbers = fc.oneof(fc.array(fc.integer()), fc.array(fc.double({ min: -1e9, max: 1e9, noNaN: true })));
  fc.assert(
    fc.property(numbers, (values) => {
      const bins = histogram(distributionOf(values), 20);
      expect(bins.length).toBeLessThanOrEqual(20);
      expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(values.length);
    }),
    { seed: 1 },
  );
  expect(distributionOf([10, 1, 3, 2])).toMatchObject({ min: 1, median: 2.5, mean: 4, max: 10 });
  expect(distributionOf([]).median).toBeNaN();
});
