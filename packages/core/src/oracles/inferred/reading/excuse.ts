import type { OracleContext } from '../../../contract/oracle.ts';
import type { Step } from '../../../contract/step.ts';
import { sentencesIn } from '../../../perception/english/words.ts';

const DENIAL = /\b(?:no|not|never|cannot|without)\b|n't/i;
const MOST_LOOKS = 30;
const STEPS_BACK = 50;

/**
 * A test of whether the game speaks of a mechanic that would make an oddity innocent, such as discounts or debt:
 * in its docs, in its state, or in what it lately told the player. Once it has, it has for the whole run.
 */
export function excuse<State>(context: OracleContext<State>, words: RegExp): (step: Step<State>) => boolean {
  const affirms = (text: string): boolean =>
    words.test(text) && sentencesIn(text).some((sentence) => words.test(sentence) && !DENIAL.test(sentence));
  let given = false;
  let looks = 0;
  return (last) => {
    if (given || looks++ >= MOST_LOOKS) return given;
    given = context.docs().some(({ text }) => affirms(text)) || words.test(JSON.stringify(last.state));
    for (let step: Step<State> | undefined = last; step && step.number > last.number - STEPS_BACK; step = step.before) {
      given ||= affirms(step.text);
    }
    return given;
  };
}
