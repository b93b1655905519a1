import type { Oracle } from '../../contract/oracle.ts';
import { isRecord, type JsonRecord, valueAt } from '../../lib/paths.ts';
import { suggestsMaximum } from '../../perception/english/field-hints.ts';
import { changesText } from '../evidence.ts';
import { isAccepted, mentions, Seen, suspicion } from './common.ts';

/**
 * A number rose from below the one that it is paired with, such as `hp` and `maxHp`, to above it. The other is its
 * maximum if the two began equal, or a rise has stopped short at it, or its name says so.
 */
export const aboveMaximum: Oracle = {
  name: 'above maximum',
  watch({ effects }) {
    /** By field and action, the rises that ended at the maximum, and those that ended elsewhere. */
    const [toTheTop, elsewhere] = [new Seen<number>(), new Seen<number>()];
    const clamped = new Set<string>();
    const wasBelow = new Set<string>();
    return (step, report) => {
      for (const change of isAccepted(step) && !step.over ? effects(step).changes : []) {
        const { before, after, field, path, keys } = change;
        if (typeof before !== 'number' || typeof after !== 'number' || !(after > before)) continue;
        const [holder, key] = [valueAt(step.state, keys.slice(0, -1)), String(keys.at(-1))];
        const limitKey = isRecord(holder) ? partnerOf(holder, key) : undefined;
        if (limitKey === undefined) continue;
        const limitKeys = [...keys.slice(0, -1), limitKey];
        const limit = valueAt(step.state, limitKeys) as number;
        if (limit <= 0 || limit !== valueAt(step.previous, limitKeys)) continue;
        if (before < limit) wasBelow.add(field);
        const rises = `${field} ${effects(step).label}`;
        (after === limit ? toTheTop : elsewhere).add(rises, after - before);
        if (toTheTop.some(rises, (cut) => elsewhere.some(rises, (full) => full > cut))) clamped.add(field);
        if (before > limit || after <= limit + 1e-6) continue;
        const beganFull = valueAt(step.first, keys) === limit && valueAt(step.first, limitKeys) === limit;
        const evidence = {
          expected: `at most ${limit}, from ${limitKey}`,
          observed: changesText([change]),
          paths: [path],
        };
        report(suspicion('value', { title: `${path} went above its maximum`, cause: `${field} above`, ...evidence }), {
          unless: () =>
            !suggestsMaximum(limitKey) &&
            !(wasBelow.has(field) && (beganFull || (clamped.has(field) && mentions(limitKey, key)))),
        });
      }
    };
  },
};

/** The number whose name holds this one's. In a record of two numbers and little else, the other one. */
function partnerOf(holder: JsonRecord, key: string): string | undefined {
  if (suggestsMaximum(key)) return undefined;
  const keys = Object.keys(holder);
  const numbers = keys.filter((other) => other !== key && typeof holder[other] === 'number');
  const named = numbers.filter((other) => mentions(other, key));
  return named.find(suggestsMaximum) ?? named[0] ?? (keys.length === 2 ? numbers[0] : undefined);
}
