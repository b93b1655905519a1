import { askUser } from '../game/errors.ts';
import type { Oracle } from './oracle.ts';
import { Trail } from './trail.ts';

/** The user's rules over time: once `when` holds, `holds` must within so many accepted actions. */
export const eventually: Oracle = {
  name: 'eventually',
  watch({ settings }) {
    const rules = Object.entries(settings.eventually ?? {}).map(([name, rule]) => ({
      name,
      ...rule,
      /** Actions taken since the wait began. */
      waited: new Trail<number>(),
    }));
    if (rules.length === 0) return undefined;
    return (step, report) => {
      if (step.fault) return;
      for (const { name, when, holds, within, waited } of rules) {
        const so = (test: typeof holds): boolean => askUser(`eventually "${name}"`, () => test(step.state, step));
        const earlier = waited.at(step.before);
        if (earlier === undefined && !(when ? so(when) : !step.before)) continue;
        if (so(holds)) continue;
        const actions = earlier === undefined ? 0 : earlier + (step.passive || step.rejected ? 0 : 1);
        if (actions < within) waited.set(step, actions);
        else if (!step.over) {
          report({
            kind: 'rule',
            status: 'confirmed',
            title: `"${name}" did not come true within ${within} actions`,
            cause: `eventually ${name}`,
            expected: name,
            observed: `still false ${actions} actions later`,
          });
        }
      }
    };
  },
};
