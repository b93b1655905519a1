import type { Oracle } from '../../contract/oracle.ts';
import { Trail } from '../../contract/trail.ts';
import { splitPath, valueAt } from '../../lib/paths.ts';
import { checkSchema } from '../../lib/validate.ts';
import { shown } from '../evidence.ts';
import { triggerOf } from './trigger.ts';

/** The user's zod schema for the state. */
export const schema: Oracle = {
  name: 'schema',
  watch({ settings: { schema }, perception }) {
    if (!schema) return undefined;
    /** By each path that does not fit at a step, the action that spoiled it. */
    const spoiled = new Trail<Map<string, string> | undefined>();
    return (step, report) => {
      const earlier = spoiled.at(step.before);
      if (step.before && step.state === step.previous) return spoiled.set(step, earlier);
      const triggers = new Map<string, string>();
      for (const { subject, message } of checkSchema(schema, step.state)) {
        const cause = subject.replace(/[^.[]*\d[^.\]]*/g, '*');
        const trigger = earlier?.get(cause) ?? triggerOf(perception, step);
        spoiled.set(step, triggers.set(cause, trigger));
        report({
          kind: 'schema',
          status: 'confirmed',
          title: `${subject || 'the state'} does not fit the schema`,
          cause,
          trigger,
          expected: message,
          observed: shown(valueAt(step.state, splitPath(subject))),
          paths: [subject],
        });
      }
    };
  },
};
