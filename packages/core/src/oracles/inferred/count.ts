import type { Oracle, OracleContext, Violation } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { holds, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { suggestsSuccess } from '../../perception/english/field-hints.ts';
import { changesText } from '../evidence.ts';
import { isAccepted, mentions, ownChanges, Seen, suspicion } from './common.ts';
import { type CounterRead, completionRule } from './count-rule.ts';
import { type Counter, counterIn, FRACTION, recordsUnder } from './counters.ts';

const LONGEST_STATUS = 24;
const DEPTH_OF_OBJECTIVES = 2;

/**
 * A record's status changed to a success, with a reward or as the goal was reached, while its counter was short.
 * Under half way is taken for another way to end it, and so is every ending by an action that has once ended it that early.
 */
export const count: Oracle = {
  name: 'count',
  watch(context) {
    /** By ending and counter, the values that the counter had. */
    const endedAt = new Seen<number>();
    return (step, report) => {
      const switches =
        isAccepted(step) && step.changes.some(isSwitch) ? ownChanges(context, step).filter(isSwitch) : [];
      if (switches.length === 0) return;
      const { verb, targets, quantities } = context.effects(step);
      const gains = quantities.filter(({ amount }) => amount > 0);
      const won = context.reached(step) && !context.reached(step.before as Step<unknown>);
      for (const change of switches) {
        const owner = change.keys.slice(0, -1);
        // At the top of a state, any flag lies beside any number.
        const isEnding = step.over || (owner.length > 0 && (gains.length > 0 || isSuccessNamed(change)));
        if (!isEnding && !won) continue;
        const records = recordsUnder(valueAt(step.state, owner), owner, owner.length > 0 ? DEPTH_OF_OBJECTIVES : 0);
        const ending = `${verb} ${change.path}=${change.after}`;
        for (const [keys, record] of records)
          for (const key in record) {
            const was = valueAt(step.previous, [...keys, key]);
            if (typeof was === 'number') endedAt.add(`${ending} ${keys} ${key}`, Math.max(was, record[key] as number));
          }
        const paid = gains.filter(({ path }) => !path.startsWith(ownerPath(change))).map(({ amount }) => amount);
        const goal = won ? context.goal() : undefined;
        const counters = records.flatMap(([keys]) => counterIn(step, keys, paid, goal) ?? []);
        for (const counter of counters.filter(({ value, required }) => value < required && value * 2 >= required)) {
          const { keys, key, value, required, isCorroborated } = counter;
          // With nothing to say that the number is a requirement, only a plain slip by one is worth a look.
          const isAimedAt =
            step.over || won || targets.some((name) => mentions(change.path, name) || holds(records[0]?.[1], name));
          if (!isCorroborated && (value !== required - 1 || !isAimedAt)) continue;
          const isSuccess = won || isSuccessNamed(change) || listsAny(records, paid);
          report(shortCount(context, step, change, counter), {
            needsGoal: !isEnding || (goal !== undefined && counter.sentence === goal),
            onRequest: !isCorroborated || !isSuccess || counters.length > 1,
            unless: () =>
              endedAt.some(
                `${ending} ${keys} ${key}`,
                (other) => other * 2 < required || (!isCorroborated && other < value),
              ),
          });
        }
      }
    };
  },
};

function isSwitch({ before, after, keys }: Change): boolean {
  if (typeof keys.at(-1) !== 'string') return false;
  if (typeof after !== 'string') return after === true && before === false;
  return typeof before === 'string' && after.length < LONGEST_STATUS && !/\d/.test(after);
}

function isSuccessNamed({ after, keys }: Change): boolean {
  return suggestsSuccess(String(after === true ? keys.at(-1) : after));
}

function listsAny(records: ReturnType<typeof recordsUnder>, amounts: number[]): boolean {
  return records.some(([, record]) => amounts.some((amount) => amount > 1 && Object.values(record).includes(amount)));
}

/** `quests.cull.` for `quests.cull.status`. */
function ownerPath({ path, keys }: Change): string {
  return path.slice(0, -String(keys.at(-1)).length);
}

function shortCount(context: OracleContext<unknown>, step: Step<unknown>, change: Change, counter: Counter): Violation {
  const { keys, key, value, required, requiredKey, sentence } = counter;
  const within = keys
    .slice(change.keys.length - 1)
    .map((name) => `${name}.`)
    .join('');
  const holder = ownerPath(change) + within;
  const what = change.keys.length > 1 ? 'quest' : 'goal';
  const isFromGoal = sentence !== undefined && sentence === context.goal();
  const source = isFromGoal ? `the goal "${sentence}"` : `"${sentence}" in the ${what} log`;
  const isFull = (read: CounterRead): string => {
    const own = read([...keys, key]);
    if (FRACTION.test(String(valueAt(step.state, [...keys, key])))) return `Number.parseInt(${own}) >= ${required}`;
    return `${own} >= ${requiredKey === undefined ? required : read([...keys, requiredKey])}`;
  };
  return suspicion('count', {
    title: `the ${what} completed ${/[^s]s$/.test(key) ? `after ${value} ${key}` : `at ${value} of ${required}`}`,
    cause: isFromGoal && requiredKey === undefined ? `goal ${holder}${key}` : holder + key,
    expected: `${required}, from ${sentence === undefined || (isFromGoal && requiredKey) ? holder + requiredKey : source}`,
    observed: `${changesText([change])} with ${holder}${key} ${value}`,
    paths: [holder + key],
    rule: completionRule(step, change, `enough ${within}${key}`, isFull),
  });
}
