import { splitPath, valueAt } from '../game/paths.ts';
import { checkSchema } from '../validate/validate.ts';
import { shown } from './evidence.ts';
import type { Oracle } from './oracle.ts';

/** The user's zod schema for the state. */
export const schema: Oracle = {
  name: 'schema',
  watch: ({ settings: { schema } }) =>
    schema &&
    ((step, report) => {
      if (step.before && step.state === step.previous) return;
      for (const { subject, message } of checkSchema(schema, step.state)) {
        report({
          kind: 'schema',
          status: 'confirmed',
          title: `${subject || 'the state'} does not fit the schema`,
          cause: subject.replace(/[^.[]*\d[^.\]]*/g, '*'),
          expected: message,
          observed: shown(valueAt(step.state, splitPath(subject))),
          paths: [subject],
        });
      }
    }),
};
