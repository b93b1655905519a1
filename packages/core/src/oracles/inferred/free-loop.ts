import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { isPrice } from '../../perception/english/lexicon.ts';
import { type Deed, Deeds } from './reading/deed.ts';
import { type Entry, entriesText, netOf } from './reading/entries.ts';

const LONGEST_LOOP = 8;
const NO_PROFIT = /\b(?:no|never|cannot)\b[^.]*\b(?:profit|arbitrage|from nothing)/i;

/**
 * Trading one thing for another and back, and ending with more. Gathering gives without taking, so it is farming and
 * no loop; so is a chain of crafts or a trip between markets, unless the docs say that none may profit.
 */
export const freeLoop: Oracle = {
  name: 'free-loop',
  watch(context) {
    const deeds = Deeds.of(context);
    const goods = (entries: Entry[]): Entry[] => entries.filter(({ role }) => role !== 'points');
    const isTrade = ({ gains, losses }: Deed): boolean => goods(gains).length > 0 && goods(losses).length > 0;
    /** Loops that have also been seen to lose, as in a market whose prices move. */
    const chancy = new Set<string>();
    let strict: boolean | undefined;
    return (last, report) => {
      if (last.rejected || !isTrade(deeds.at(last))) return;
      strict ??= context.docs().some(({ text }) => NO_PROFIT.test(text));
      const trades: Deed[] = [];
      for (
        let step: Step<unknown> | undefined = last;
        step?.before && last.number - step.number < LONGEST_LOOP;
        step = step.before
      ) {
        const deed = deeds.at(step);
        if (step.rejected) continue;
        if (deed.changes.some(({ field }) => isPrice(field)) && !deed.moved) return;
        if (!isTrade(deed)) {
          if (deed.gains.length > 0 || (deed.moved && !strict)) return;
          continue;
        }
        trades.unshift(deed);
        const labels = [...new Set(trades.map(({ label }) => label))];
        if (labels.length > 2 && !strict) return;
        const flows = trades.flatMap(({ gains, losses }) => goods([...gains, ...losses]));
        const net = netOf(flows, ({ thing }) => thing);
        const comesBack = ({ thing }: Entry): boolean => flows.some((flow) => flow.thing === thing && flow.amount > 0);
        if (labels.length < 2 || !flows.filter(({ amount }) => amount < 0).every(comesBack)) continue;
        const loop = labels.toSorted().join();
        const [gained, lost] = [net.some(({ amount }) => amount > 0), net.some(({ amount }) => amount < 0)];
        if (lost && !gained && trades.length === 2) chancy.add(loop);
        // Deposit 10 and withdraw 10 between two purses is no gain, whatever each is called.
        if (
          lost ||
          !gained ||
          !net.every(
            ({ thing }) => flows.some((flow) => flow.thing === thing && flow.amount < 0) || trades.length === 2,
          )
        )
          continue;
        report(
          {
            kind: 'free-loop',
            status: 'suspected',
            title: `${labels.map((label) => `"${label}"`).join(' then ')} makes something from nothing`,
            cause: [...new Set(trades.map(({ verb }) => verb))].sort().join(),
            expected: 'no more than at the start of the loop',
            observed: entriesText(net),
            paths: net.map(({ change }) => change.path),
          },
          { unless: () => chancy.has(loop) },
        );
        return;
      }
    };
  },
};
