import type { Transition } from '../search/sample.ts';
import type { Variable } from '../search/variables.ts';

const SWEEPS = 6;
/** Pulls a price towards nothing, by as much as this many trades that say so. */
const DOUBT = 0.5;

/**
 * What each variable is worth in the currency, such that trades come out about even (ridge regression, by coordinate
 * descent). Buying then loses nothing, and buying cheaply or selling dearly is a gain.
 */
export function fitPrices(
  history: readonly Transition[],
  currency: Variable,
  isGood: (variable: Variable) => boolean,
): Map<Variable, number> {
  const residuals = history.map(({ changes }) => changes.get(currency) ?? 0);
  const trades = residuals.filter((paid) => paid !== 0).length;
  const columns = new Map<Variable, { row: number; change: number }[]>();
  for (const [row, { changes }] of history.entries()) {
    for (const [variable, change] of changes) {
      if (!columns.has(variable)) columns.set(variable, []);
      columns.get(variable)?.push({ row, change });
    }
  }
  const debts = new Set<Variable>();
  for (const [variable, column] of columns) {
    if (column.some(({ row, change }) => change > 0 && Math.abs((residuals[row] as number) / change - 1) < 0.3))
      debts.add(variable);
    // A running total of the payments would explain them all away.
    const mirrored = column.filter(({ row, change }) => Math.abs(change) === Math.abs(residuals[row] as number));
    if (variable === currency || mirrored.length > 0.6 * trades || !isGood(variable)) columns.delete(variable);
  }
  const prices = new Map<Variable, number>();
  for (let round = 0; round < SWEEPS; round++) {
    for (const [variable, column] of columns) {
      let [slope, size] = [0, 0];
      for (const { row, change } of column) {
        slope += change * (residuals[row] as number);
        size += change * change;
      }
      const price = prices.get(variable) ?? 0;
      const pull = (DOUBT * size) / column.length;
      const fitted = price - (slope + pull * price) / (size + pull);
      const shift = (debts.has(variable) ? fitted : Math.max(0, fitted)) - price;
      prices.set(variable, price + shift);
      for (const { row, change } of column) residuals[row] = (residuals[row] as number) + shift * change;
    }
  }
  return prices;
}
