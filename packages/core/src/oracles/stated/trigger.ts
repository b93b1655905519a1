import type { Action } from '../../contract/game.ts';
import type { StateReader } from '../../contract/state-reader.ts';
import { actionText, OBSERVE, type Step } from '../../contract/step.ts';
import { redactJson } from '../../lib/secrets.ts';

/** An action as a ruling knows it, without the amounts and generated ids that differ from one time to the next. */
export function triggerText(meaning: Action): string {
  const { kind, ...params } = redactJson(meaning);
  const words = actionText({ kind: '', ...params }).replace(/[\p{L}\d_.-]+/gu, (word) =>
    /\d/.test(word) ? '#' : word,
  );
  return kind + words;
}

/** The action that a step is the outcome of. A late effect belongs to the action before the look. */
export function triggerOf<State>(perception: StateReader<State>, last: Step<State>): string {
  let step = last;
  while (step.action.kind === OBSERVE && step.before) step = step.before;
  return triggerText(perception.meaning(step.action, step.before ?? step));
}
