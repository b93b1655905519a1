import type { Oracle } from '../../contract/oracle.ts';
import type { Change } from '../../lib/snapshot.ts';
import { isErrand, isHealth, isTally } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { Deeds, mentions } from './reading/deed.ts';
import type { Entry } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';

const OWNS_UP =
  /\b(?:lose|lost|loses|breaks?|broke|snaps?|fined?|penal\w+|wast\w+|costs? you|ruin\w*|shatters?|fizzles?|shock\w*|hurts?|forfeit\w*)\b/i;

/** A refused action that changed something. A turn may pass and foes may strike: those follow every action. */
export const refusal: Oracle = {
  name: 'refusal',
  watch(context) {
    const deeds = Deeds.of(context);
    const penalises = excuse(
      context,
      /penalt|(?:wrong|failed|invalid|illegal|refused) \w+ (?:still )?(?:costs?|uses?|takes?|spends?)/i,
    );
    /** By field, the verbs whose refusals changed it. */
    const verbsByField = new Map<string, Set<string>>();
    return (step, report) => {
      if (!step.rejected || step.changes.length === 0 || OWNS_UP.test(step.text)) return;
      const { verb, label, words, entries, changes, moved } = deeds.at(step);
      const matters = ({ role, amount, thing, account }: Entry): boolean => {
        if (role === 'money' || role === 'item' || role === 'stat') return true;
        if (role === 'world') return mentions(words, account) && !isTally(thing) && (amount < 0 || isErrand(account));
        return role === 'points' ? amount > 0 : role !== 'tally' && amount < 0 && !isHealth(thing);
      };
      const isSwitch = ({ before, after, path }: Change): boolean =>
        typeof before === typeof after &&
        (typeof after === 'boolean' || typeof after === 'string') &&
        !/last|message|text|error|hint|seen|tried|known|discover|reveal/i.test(path) &&
        (isErrand(path) || mentions(words, path) || (moved && context.perception.body(step).paths.includes(path)));
      const blamed = [...entries.filter(matters).map(({ change }) => change), ...changes.filter(isSwitch)];
      if (blamed.length === 0) return;
      for (const { field } of blamed) if (!verbsByField.get(field)?.add(verb)) verbsByField.set(field, new Set([verb]));
      // What every refusal changes is the price of a turn, unless it is the very thing that the action named.
      const innocent = ({ field, path }: Change): boolean =>
        deeds.isAmbient(field) || ((verbsByField.get(field)?.size ?? 0) > 1 && !mentions(words, path));
      report(
        {
          kind: 'refusal',
          status: 'suspected',
          title: `"${label}" was refused, and still changed ${blamed[0]?.path}`,
          cause: blamed.find(({ path }) => mentions(words, path))?.field.replace(/\].*/, ']') ?? verb,
          expected: 'no change',
          observed: changesText(blamed),
          paths: blamed.map(({ path }) => path),
        },
        { unless: () => blamed.every(innocent) || penalises(step) },
      );
    };
  },
};
