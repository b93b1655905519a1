import type { Oracle } from '../../contract/oracle.ts';
import { triggerOf } from './trigger.ts';

/** No answer within `actionTimeout`. */
export const hang: Oracle = {
  name: 'hang',
  watch:
    ({ perception }) =>
    (step, report) => {
      if (step.fault?.kind !== 'hang') return;
      report({
        kind: 'hang',
        status: 'confirmed',
        title: `the game hung ${step.before ? `on "${perception.label(step.action, step)}"` : 'as it started'}`,
        cause: step.action.kind,
        trigger: triggerOf(perception, step),
        observed: [step.fault.message, step.fault.stack?.split('\n', 1)[0]].filter(Boolean).join('; '),
        stack: step.fault.stack,
      });
    },
};
