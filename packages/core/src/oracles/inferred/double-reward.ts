import type { QuantityChange } from '../../contract/effects.ts';
import type { Oracle, OracleContext } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { isRecord, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { quantitiesText } from '../../perception/quantities.ts';
import { isAccepted, mentions, ownChanges, ownQuantities, pathsOf, suspicion } from './common.ts';

/** What an action paid, and the change that says that it has been paid. */
interface Payment {
  number: number;
  label: string;
  gains: QuantityChange[];
  mark: Change;
}

const MAX_PAYMENTS = 40;

/**
 * An action paid and marked its target, as by completing a quest or felling a foe. With the mark still there it paid
 * the same again, and did nothing else. Farming leaves no mark, and a daily reward clears its own.
 */
export const doubleReward: Oracle = {
  name: 'double reward',
  watch(context) {
    const payments = new Trail<readonly Payment[]>();
    return (step, report) => {
      const earlier = payments.at(step.before) ?? [];
      if (earlier.length > 0) payments.set(step, earlier);
      const quantities = isAccepted(step) ? ownQuantities(context, step) : [];
      const gains = quantities.filter(({ amount }) => amount > 0);
      const { verb, label, walked } = context.effects(step);
      if (gains.length === 0 || walked) return;
      const changes = ownChanges(context, step);
      const mark = changes.find((change) => isMark(context, step, change));
      if (mark) {
        payments.set(step, [...earlier.slice(-MAX_PAYMENTS), { number: step.number, label, gains, mark }]);
        return;
      }
      const first = earlier.findLast((payment) => payment.label === label);
      if (!first || valueAt(step.previous, first.mark.keys) !== first.mark.after) return;
      const isGain = ({ field }: Change): boolean => gains.some((gain) => field.startsWith(gain.field));
      const again = gains.filter((gain) =>
        first.gains.some(({ path, amount }) => path === gain.path && amount === gain.amount),
      );
      // A count of tries also rises by one each time.
      const isReward = again.some(({ isThing, amount }) => isThing || amount > 1);
      if (!isReward || gains.length < quantities.length || !changes.every(isGain)) return;
      report(
        suspicion('double-reward', {
          title: `"${label}" paid its reward a second time`,
          cause: verb,
          expected: `nothing, since step ${first.number} paid it and set ${first.mark.path}`,
          observed: quantitiesText(again),
          paths: pathsOf(again),
        }),
        { unless: () => again.every(({ field, isThing }) => !isThing && context.perception.isAmbient(field)) },
      );
    };
  },
};

/** A flag or a status changed, or a number ran out, in the record of the thing that was acted on. */
function isMark({ effects }: OracleContext<unknown>, step: Step<unknown>, change: Change): boolean {
  const { before, after, path, keys } = change;
  const isSwitch = typeof before === typeof after && (typeof after === 'boolean' || typeof after === 'string');
  if (!isSwitch && (after !== 0 || keys.length < 3)) return false;
  const holder = keys.length > 1 ? valueAt(step.previous, keys.slice(0, -1)) : undefined;
  const names = isRecord(holder) && change.field.includes('[]') ? Object.values(holder) : [];
  return effects(step).targets.some((target) => names.includes(target) || mentions(path, target));
}
