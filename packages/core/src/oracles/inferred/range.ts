import type { Oracle, OracleContext, Report } from '../../contract/oracle.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { isRecord, type JsonRecord, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { suggestsMaximum, suggestsNeverNegative } from '../../perception/english/field-hints.ts';
import { changesText } from '../evidence.ts';
import { isAccepted, mentions, Seen, suspicion } from './common.ts';

type NumberChange = Change & { before: number; after: number };
type RangeCheck = (step: Step<unknown>, changes: NumberChange[], report: Report<unknown>) => void;

const MAX_COSTS = 2000;

/** A number left the range that the game otherwise keeps it in. */
export const range: Oracle = {
  name: 'range',
  watch(context) {
    const checks = [belowZero(context), aboveMaximum(context)];
    return (step, report) => {
      const changes = isAccepted(step) && !step.over ? context.effects(step).changes.filter(isOfNumber) : [];
      for (const check of checks) check(step, changes, report);
    };
  },
};

function isOfNumber(change: Change): change is NumberChange {
  return typeof change.before === 'number' && typeof change.after === 'number';
}

/**
 * Zero is a floor if the same verb is elsewhere refused or withdrawn for want of the number, or if its name says so. A
 * number is taken to be signed, as a temperature is, if one verb moves it both ways or several take it below zero.
 */
function belowZero({ perception, effects }: OracleContext<unknown>): RangeCheck {
  /** By action, its verb and what it last took. */
  const costs = new Map<string, { verb: string; taken: NumberChange[] }>();
  const [guarded, overdrawing, raisingVerbs, crossingVerbs] = [new Seen(), new Seen(), new Seen(), new Seen()];
  return (step, changes, report) => {
    const { verb, walked } = effects(step);
    const label = actionText(step.action);
    const taken = changes.filter(({ before, after }) => after < before);
    const denied = step.rejected
      ? [label]
      : walked || taken.length === 0
        ? []
        : effects(step).withdrawn.map(actionText);
    for (const other of denied.filter((text) => step.rejected || text !== label)) {
      const cost = costs.get(other);
      const [short, second] = cost?.taken.filter((change) => isShortOf(step, change)) ?? [];
      const isCause = step.rejected || taken.some(({ path }) => path === short?.path);
      if (cost && short && !second && isCause) guarded.add(`${cost.verb} ${short.field}`, other);
    }
    if (taken.length > 0 && costs.size < MAX_COSTS) costs.set(label, { verb, taken });
    for (const change of changes) {
      const { before, after, field, path, keys } = change;
      if (after > before) raisingVerbs.add(field, verb);
      if (!(after < 0 && after < before)) continue;
      overdrawing.add(field, label);
      // A last blow may well take more than is left, and coordinates have no floor.
      if (before < 0 || perception.body(step).paths.some((own) => path.startsWith(own))) continue;
      crossingVerbs.add(field, verb);
      const first = valueAt(step.first, keys) as number;
      const isCount = effects(step).lost.some((thing) => thing.path === path);
      const isGuarded = (): boolean => guarded.some(`${verb} ${field}`, (other) => !overdrawing.has(field, other));
      const hasFloor = (): boolean =>
        suggestsNeverNegative(field) || (!field.includes('[]') && (isCount || (first > 0 && isGuarded())));
      const isSigned = (): boolean => first < 0 || raisingVerbs.has(field, verb) || crossingVerbs.count(field) > 1;
      const evidence = { expected: '0 or more', observed: changesText([change]), paths: [path] };
      report(suspicion('value', { title: `${path} went below zero`, cause: `${field} negative`, ...evidence }), {
        unless: () => isSigned() || !hasFloor(),
      });
    }
  };
}

function isShortOf({ state }: Step<unknown>, { keys, before, after }: NumberChange): boolean {
  const left = valueAt(state, keys) as number;
  return left >= 0 && left < before - after;
}

/**
 * A number rose above the one that it is paired with, such as `hp` and `maxHp`. The other is its maximum if its name
 * says so, or if it never falls and the two began equal or a rise has stopped short at it.
 */
function aboveMaximum({ effects }: OracleContext<unknown>): RangeCheck {
  /** By field and action, the rises that ended at the maximum, and those that ended elsewhere. */
  const [toTheTop, elsewhere] = [new Seen<number>(), new Seen<number>()];
  const [clamped, wasBelow, fallen] = [new Set<string>(), new Set<string>(), new Set<string>()];
  return (step, changes, report) => {
    for (const change of changes) {
      const { before, after, field, path, keys } = change;
      if (after < before) fallen.add(field);
      if (!(after > before)) continue;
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
      const isSteady = (): boolean => !fallen.has(field.slice(0, -key.length) + limitKey) && wasBelow.has(field);
      const evidence = { expected: `at most ${limit}, from ${limitKey}`, observed: changesText([change]) };
      const title = `${path} went above its maximum`;
      report(suspicion('value', { title, cause: `${field} above`, paths: [path], ...evidence }), {
        unless: () =>
          !suggestsMaximum(limitKey) && !(isSteady() && (beganFull || (clamped.has(field) && mentions(limitKey, key)))),
      });
    }
  };
}

/** The number whose name holds this one's. In a record of two numbers and little else, the other one. */
function partnerOf(holder: JsonRecord, key: string): string | undefined {
  if (suggestsMaximum(key)) return undefined;
  const keys = Object.keys(holder);
  const numbers = keys.filter((other) => other !== key && typeof holder[other] === 'number');
  const named = numbers.filter((other) => mentions(other, key));
  return named.find(suggestsMaximum) ?? named[0] ?? (keys.length === 2 ? numbers[0] : undefined);
}
