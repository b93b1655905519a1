import type { Oracle } from '../../contract/oracle.ts';
import { actionText } from '../../contract/step.ts';
import { valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { suggestsNeverNegative } from '../../perception/english/field-hints.ts';
import { changesText } from '../evidence.ts';
import { isAccepted, Seen, suspicion } from './common.ts';

const MAX_COSTS = 2000;

/**
 * A number went below zero although the game otherwise guards it: it refuses or withdraws an action that it cannot
 * pay for. A number is taken to be signed, as a temperature is, if one action moves it both ways or several take it
 * below zero.
 */
export const belowZero: Oracle = {
  name: 'below zero',
  watch({ perception, effects }) {
    /** By action, what it last took. */
    const costs = new Map<string, Change[]>();
    const [guardedBy, crossedBy, raisedBy, crossingVerbs] = [new Seen(), new Seen(), new Seen(), new Seen()];
    const signed = new Set<string>();
    return (step, report) => {
      const { verb, walked } = effects(step);
      const denied = step.rejected ? [step.action] : walked || step.over ? [] : effects(step).withdrawn;
      for (const label of denied.map(actionText)) {
        const short = costs.get(label)?.filter(({ keys, before, after }) => {
          const left = valueAt(step.state, keys) as number;
          return left >= 0 && left < (before as number) - (after as number);
        });
        if (short?.length === 1 && (step.rejected || label !== actionText(step.action)))
          guardedBy.add(short[0]?.field ?? '', label);
      }
      if (!isAccepted(step)) return;
      const label = actionText(step.action);
      const taken: Change[] = [];
      for (const change of step.changes) {
        const { before, after, field, path, keys } = change;
        if (typeof before !== 'number' || typeof after !== 'number') continue;
        if (after > before) raisedBy.add(field, verb);
        else taken.push(change);
        if (!(before >= 0 && after < 0)) continue;
        if ((valueAt(step.first, keys) as number) < 0) signed.add(field);
        // A last blow may well take more than is left, and coordinates have no floor.
        if (step.over || perception.body(step).paths.some((own) => path.startsWith(own))) continue;
        crossedBy.add(field, label);
        crossingVerbs.add(field, verb);
        const isCount = effects(step).lost.some((thing) => thing.path === path);
        const hasFloor = (): boolean =>
          isCount || suggestsNeverNegative(field) || guardedBy.some(field, (other) => !crossedBy.has(field, other));
        const isSigned = (): boolean =>
          signed.has(field) || raisedBy.has(field, verb) || crossingVerbs.count(field) > 1;
        const evidence = { expected: '0 or more', observed: changesText([change]), paths: [path] };
        report(suspicion('value', { title: `${path} went below zero`, cause: `${field} negative`, ...evidence }), {
          unless: () => isSigned() || !hasFloor() || (field.includes('[]') && !suggestsNeverNegative(field)),
        });
      }
      if (taken.length > 0 && costs.size < MAX_COSTS) costs.set(label, taken);
    };
  },
};
