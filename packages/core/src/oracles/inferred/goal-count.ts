import type { Oracle } from '../../contract/oracle.ts';
import { stepsTo } from '../../contract/step.ts';
import { wordsIn } from '../../perception/english/words.ts';
import { completes } from './count.ts';
import { completionRule } from './count-rule.ts';
import { Deeds, wordsOfName } from './reading/deed.ts';
import type { Entry } from './reading/entries.ts';

/** The goal says "kill 6", and `done` held when whatever counts kills had reached only 5. */
export const goalCount: Oracle = {
  name: 'goal-count',
  watch(context) {
    const deeds = Deeds.of(context);
    return (step, report) => {
      const goal = context.goal();
      const completion = goal && step.changes.find(completes);
      if (!completion || !step.before) return;
      const [, verb = '', digits, noun = ''] = /^\D*?(\p{L}+) (\d+) (\p{L}+)\D*$/u.exec(goal) ?? [];
      const words = wordsIn(`${verb} ${noun}`);
      if (
        !digits ||
        /\b(?:or|within|under|most|less|fewer|in|before)\b/i.test(goal) ||
        !context.reached(step) ||
        context.reached(step.before)
      )
        return;
      const counters = new Map<string, { entry: Entry; highest: number; byOnes: boolean }>();
      for (const entry of stepsTo(step).flatMap((earlier) => deeds.at(earlier).entries)) {
        if (
          entry.amount < 0 ||
          typeof entry.change.after !== 'number' ||
          !wordsOfName(entry.thing).some((word) => words.includes(word))
        )
          continue;
        const known = counters.get(entry.account);
        counters.set(entry.account, {
          entry,
          highest: Math.max(entry.after, (known?.highest ?? 0) + entry.amount),
          byOnes: entry.amount === 1 && known?.byOnes !== false,
        });
      }
      const [best] = [...counters.values()].sort((a, b) => b.highest - a.highest);
      const total = [
        ...new Map([...counters.values()].map(({ entry, highest }) => [entry.thing, highest])).values(),
      ].reduce((sum, part) => sum + part, 0);
      if (!best?.byOnes || Math.max(best.highest, total) >= Number(digits)) return;
      const { keys, path, after } = best.entry.change;
      // A rule can only read a counter that holds the whole count.
      const rule =
        counters.size === 1 && after === best.highest
          ? completionRule(step, completion, `${path} at ${digits}`, (read) => `${read(keys)} >= ${Number(digits)}`)
          : undefined;
      report({
        kind: 'count',
        status: 'suspected',
        title: `the goal was reached after ${best.highest} ${best.entry.thing}`,
        cause: `goal ${best.entry.change.field}`,
        expected: `${digits}, from the goal "${goal}"`,
        observed: `${best.entry.change.path} ${best.highest}`,
        paths: [best.entry.change.path],
        rule,
      });
    };
  },
};
