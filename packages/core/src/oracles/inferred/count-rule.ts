import type { Step } from '../../contract/step.ts';
import { literal } from '../../lib/literal.ts';
import { identityOf, type Key, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { ID_KEYS } from '../../perception/english/keys.ts';

/** Gives the code that reads a path of the state. */
export type CounterRead = (keys: Key[]) => string;

/**
 * The source of one entry of `always`: the step that makes this change needs `condition`, before it or after it, since a
 * game may clear a counter as it completes.
 */
export function completionRule(
  step: Step<unknown>,
  change: Change,
  needs: string,
  condition: (read: CounterRead) => string,
): string {
  const readOf = (root: string): CounterRead => {
    return (keys) => root + keys.map((_, index) => accessor(step.state, keys.slice(0, index + 1))).join('');
  };
  const [now, before] = ['s', 'step.previous'].map((root) => readOf(root)(change.keys));
  const value = literal(change.after);
  const test = `${now} !== ${value} || ${before} === ${value} || [s, step.previous].some((x) => ${condition(readOf('x'))})`;
  return `${literal(`${change.path} needs ${needs}`)}: (s, step) => ${test}`;
}

/** The last key of a path, as code that survives a missing parent and a list in another order. */
function accessor(state: unknown, keys: Key[]): string {
  const key = keys.at(-1) as Key;
  const item = valueAt(state, keys);
  const identity = Array.isArray(valueAt(state, keys.slice(0, -1))) ? identityOf(item) : undefined;
  if (identity !== undefined) {
    const field = [...ID_KEYS, 'name'].find((name) => valueAt(item, [name]) === identity);
    return `?.find((item) => item?.${field} === ${literal(identity)})`;
  }
  const optional = keys.length > 1 ? '?.' : '';
  return /^[a-z_$][\w$]*$/i.test(String(key)) ? `${optional || '.'}${key}` : `${optional}[${literal(key)}]`;
}
