import type { Oracle } from '../../contract/oracle.ts';
import { shown } from '../evidence.ts';
import { suspicion } from './common.ts';

/** What programming languages print for a missing value, and the placeholders of templates. */
const GARBLED =
  /\bundefined\b|\bNaN\b|\[object \w+\]|\$\{[\p{L}_][\p{L}\d_.]*\}|\{\{ ?[\p{L}_][\p{L}\d_.]* ?\}\}|\{ ?[\p{L}_][\p{L}\d_.]+ ?\}/u;
const CONTEXT = 30;

export const garbledText: Oracle = {
  name: 'garbled text',
  watch({ effects }) {
    return (step, report) => {
      const { text, action } = step;
      const garbled = GARBLED.exec(text);
      // A game may echo what it was sent.
      if (!garbled || JSON.stringify(action).includes(garbled[0])) return;
      const observed = shown(text.slice(Math.max(0, garbled.index - CONTEXT), garbled.index + CONTEXT));
      const cause = `${effects(step).verb} ${garbled[0]}`;
      report(suspicion('text', { title: `the text shows "${garbled[0]}"`, cause, observed }));
    };
  },
};
