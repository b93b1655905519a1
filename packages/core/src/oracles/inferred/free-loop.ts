import type { QuantityChange } from '../../contract/effects.ts';
import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { netQuantities, quantitiesText } from '../../perception/quantities.ts';
import { isAccepted, mentions, movesBack, pathsOf, suspicion } from './common.ts';

const LONGEST_LOOP = 6;

/**
 * Two actions trade one thing for another and back, and end with more of what they spent. A chain of crafts or a trip
 * between markets may be meant to pay, and so is no loop.
 */
export const freeLoop: Oracle = {
  name: 'free loop',
  watch({ effects, perception }) {
    /** Loops that have also been seen to lose, as in a market whose prices move. */
    const chancy = new Set<string>();
    const flowsOf = (step: Step<unknown>): QuantityChange[] =>
      effects(step).quantities.filter(({ field }) => !perception.isScenery(field));
    const isTrade = (step: Step<unknown>): boolean =>
      !effects(step).walked &&
      flowsOf(step).some(({ amount }) => amount > 0) &&
      flowsOf(step).some(({ amount }) => amount < 0);
    return (last, report) => {
      if (!isAccepted(last) || !isTrade(last)) return;
      const trades: Step<unknown>[] = [];
      for (const step of movesBack(last, LONGEST_LOOP)) {
        if (!isTrade(step)) return;
        trades.unshift(step);
        const labels = [...new Set(trades.map((trade) => effects(trade).label))];
        if (labels.length > 2) return;
        if (labels.length < 2) continue;
        const flows = trades.flatMap(flowsOf);
        const net = netQuantities(flows);
        const gained = new Set(flows.filter(({ amount }) => amount > 0).map(({ path }) => path));
        const spent = new Set(flows.filter(({ amount }) => amount < 0).map(({ path }) => path));
        const goesBothWays = ({ path }: QuantityChange): boolean => gained.has(path) && spent.has(path);
        const isGoods = ({ isThing, path }: QuantityChange): boolean =>
          isThing || effects(last).targets.some((target) => mentions(path, target));
        const traded = net.filter(goesBothWays);
        const moved = new Set(net.map(({ path }) => path));
        const isRestored = ({ path }: QuantityChange): boolean => !moved.has(path);
        const verbs = [...new Set(trades.map((trade) => effects(trade).verb))];
        if (verbs.length < 2 || !flows.some((flow) => isGoods(flow) && goesBothWays(flow))) continue;
        if (!flows.some(isRestored)) continue;
        const loop = labels.toSorted().join();
        if (traded.some(({ amount }) => amount < 0) && traded.every(({ amount }) => amount < 0)) chancy.add(loop);
        if (traded.length === 0 || net.some(({ amount }) => amount < 0)) continue;
        report(
          suspicion('free-loop', {
            title: `${labels.map((label) => `"${label}"`).join(' then ')} makes something from nothing`,
            cause: verbs.sort().join(),
            expected: 'no more than at the start of the loop',
            observed: quantitiesText(traded),
            paths: pathsOf(traded),
          }),
          { unless: () => chancy.has(loop) },
        );
        return;
      }
    };
  },
};
