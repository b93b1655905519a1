import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import { fieldKey, valueAt } from '../../lib/paths.ts';
import { changesText } from '../evidence.ts';
import { isAccepted, Seen, suspicion } from './common.ts';

/** NaN anywhere in the state, or the null that JSON makes of it. */
export const notANumber: Oracle = {
  name: 'not a number',
  watch() {
    /** Null is also how a game says "none". Such a field goes back to a number, and is never added to. */
    const habits = new Seen<'counted' | 'refilled'>();
    return (step, report) => {
      const changes = step.before ? step.changes : [{ path: '', field: '', keys: [], before: null, after: step.state }];
      for (const change of changes as typeof step.changes) {
        const { path, field, keys, before, after } = change;
        const inner = fieldOfNaN(after, field);
        if (inner !== undefined) {
          const title = inner === field ? `${path} became NaN` : `${inner} is NaN`;
          const observed = inner === field ? changesText([change]) : undefined;
          const paths = [inner === field ? path : inner];
          report(suspicion('value', { title, cause: `${inner} NaN`, expected: 'a number', observed, paths }));
        }
        if (typeof after === 'number' && before !== undefined)
          habits.add(field, before === null ? 'refilled' : 'counted');
        if (after !== null || typeof before !== 'number' || !isAccepted(step) || step.over) continue;
        if (typeof valueAt(step.first, keys) !== 'number') continue;
        const evidence = { expected: 'a number', observed: changesText([change]), paths: [path] };
        report(
          suspicion('value', { title: `${path} is no longer a number`, cause: `${field} vanished`, ...evidence }),
          {
            onRequest: true,
            unless: () => habits.has(field, 'refilled') || !habits.has(field, 'counted'),
          },
        );
      }
    };
  },
};

function fieldOfNaN(value: Json | undefined, field: string): string | undefined {
  if (typeof value !== 'object' || value === null) return Number.isNaN(value) ? field : undefined;
  for (const [key, child] of Object.entries(value)) {
    if (typeof child !== 'object' && !Number.isNaN(child)) continue;
    const inner = fieldOfNaN(child, Array.isArray(value) ? `${field}[]` : `${field}${field && '.'}${fieldKey(key)}`);
    if (inner !== undefined) return inner;
  }
  return undefined;
}
