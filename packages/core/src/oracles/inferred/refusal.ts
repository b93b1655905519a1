import type { Oracle } from '../../contract/oracle.ts';
import { quantitiesText } from '../../perception/quantities.ts';
import { mentions, ownQuantities, pathsOf, Seen, suspicion } from './common.ts';

/** A refused action took something. What several kinds of refusal take is the price of a turn. */
export const costlyRefusal: Oracle = {
  name: 'costly refusal',
  watch(context) {
    const { perception, effects } = context;
    const verbsByField = new Seen();
    return (step, report) => {
      if (!step.rejected || step.changes.length === 0) return;
      const { verb, label, targets } = effects(step);
      // A foe may strike, or move, while the player fumbles.
      const vitals = pathsOf(perception.vitals(step));
      const taken = ownQuantities(context, step).filter(
        ({ amount, path, field, isThing }) =>
          amount < 0 && !vitals.includes(path) && (isThing || !field.includes('[]')),
      );
      if (taken.length === 0) return;
      for (const { field } of taken) verbsByField.add(field, verb);
      const named = taken.find(({ path }) => targets.some((target) => mentions(path, target)));
      report(
        suspicion('refusal', {
          title: `"${label}" was refused, and still changed ${(named ?? taken[0])?.path}`,
          cause: named?.field ?? verb,
          expected: 'no change',
          observed: quantitiesText(taken),
          paths: pathsOf(taken),
        }),
        {
          unless: () =>
            !named && taken.every(({ field }) => perception.isAmbient(field) || verbsByField.count(field) > 1),
        },
      );
    };
  },
};
