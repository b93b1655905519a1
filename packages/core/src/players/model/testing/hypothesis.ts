import * as z from 'zod';
import type { Violation } from '../../../contract/oracle.ts';
import type { Step } from '../../../contract/step.ts';
import { canonical } from '../../../lib/hash.ts';
import { oneLine } from '../../../lib/text.ts';
import type { Perception } from '../../../perception/perception.ts';
import { recurrence } from '../../../replay/recurrence.ts';
import type { Session } from '../../../session/session.ts';
import {
  conditionHolds,
  formatCondition,
  observed,
  parseConditions,
  resolveConditions,
  type StateCondition,
  statePaths,
} from '../condition.ts';
import type { PlanStepOutcome } from '../follow.ts';
import { valueNamed } from '../lookup.ts';
import { phrase, recordsIn, tidyConfidence, tidyPhrase } from '../plan.ts';
import type { Rulebook } from './rulebook.ts';
import type { Transcript } from './transcript.ts';

const MOST_AT_ONCE = 8;
const REPLAYS = 2;

export const hypotheses = z
  .array(z.object({ step: z.number(), rule: z.number(), title: phrase, expect: phrase, confidence: z.number() }))
  .max(MOST_AT_ONCE);

export type Hypothesis = z.output<typeof hypotheses>[number];

export const BUGS_HELP = `Each of "bugs" is a numbered step at which the game was wrong:
- step: its number. rule: the number of the documented rule that it broke, or 0.
- title: what is wrong, in one line.
- expect: a condition that should have held after that one step, and did not.
- confidence: from 0 to 1. Leave out what was only your own wrong guess.
The path "text" is what the game said, and "offers" its list of actions. "refused" and "not refused" are conditions too.`;

export function tidyHypotheses(listed: unknown): Hypothesis[] {
  return recordsIn(listed)
    .slice(0, MOST_AT_ONCE)
    .map(({ step, rule, title, expect, confidence }) => ({
      step: firstNumber(step),
      rule: firstNumber(rule),
      title: tidyPhrase(title),
      expect: tidyPhrase(expect),
      confidence: tidyConfidence(confidence),
    }));
}

/** Also from `#12` and `[3]`. */
export function firstNumber(value: unknown): number {
  return Number(/\d+/.exec(String(value))?.[0] ?? 0);
}

/**
 * Reports a hypothesis as a suspicion, if code can see what it claims and it recurs often enough from a fresh game.
 * Resolves with the broken expectation if so, and with the problem if the model could put that right.
 */
export async function tryHypothesis<State>(
  session: Session<State>,
  { step: number, rule: ruleNumber, title, expect, confidence }: Hypothesis,
  { transcript, rulebook }: { transcript: Transcript<State>; rulebook: Rulebook },
): Promise<{ upheld?: PlanStepOutcome<State>; problem?: string }> {
  const { perception, settings } = session;
  const to = transcript.step(number);
  if (to?.fault || !title || confidence < settings.model.confidence) return {};
  if (!to?.before) return { problem: `there is no step #${number}` };
  const span = { from: to.before, to };
  const expected = resolveConditions(perception, parseConditions(expect), span);
  const broken = expected.filter((condition) => !conditionHolds(perception, condition, span));
  if (expected.length === 0)
    return { problem: `"${expect}" is no condition on a path that the state has, with a value of its type` };
  if (broken.length === 0) return { problem: `"${expect}" did hold after step #${number}` };
  const shows = (step: Step<State>): boolean => failsAlike(perception, broken, to, step);
  const replays = Math.min(REPLAYS, Math.floor(session.budgets.actionsLeft / to.number));
  const { attempts, recurred } = await recurrence(session, to, { shows, replays });
  if (attempts > 0 && (confidence * recurred) / attempts < settings.model.confidence) {
    session.memory.notes.add(`Seen, but did not always recur: ${oneLine(title)}`);
    return {};
  }
  const rule = rulebook.rule(ruleNumber);
  if (rule) rulebook.record(rule, 'suspected');
  const paths = broken.map(({ path }) => path);
  const source = rule ? `, from "${oneLine(rule.sentence)}" in ${rule.file}` : '';
  const violationAt = (step: Step<State>): Violation => ({
    kind: rule ? 'design' : paths.includes('$text') ? 'text' : 'effect',
    status: 'suspected',
    title: `the model suspects: ${oneLine(title)}`,
    cause: `${to.action.kind} ${rule?.sentence ?? paths}`,
    expected: broken.map(formatCondition).join(' and ') + source,
    observed: broken
      .map((condition) => observed(perception, condition, { from: step.before ?? step, to: step }))
      .join(', '),
    paths: broken.flatMap(statePaths),
    claim: `${oneLine(title)} (confidence ${confidence})`,
  });
  session.referee.report(violationAt(to), to, { like: (step) => shows(step) && violationAt(step) });
  return { upheld: { ...span, expected: broken, broken } };
}

/**
 * Whether a step of another line of play is wrong in the same way. A claim holds only in the situation that the model
 * saw, so the less of that the step's own changes show, the more of the state must be as it was.
 */
function failsAlike<State>(
  perception: Perception<State>,
  broken: readonly StateCondition[],
  seen: Step<State>,
  step: Step<State>,
): boolean {
  const [then, now] = [perception.effects(seen), perception.effects(step)];
  if (!step.before || step.fault || step.rejected !== seen.rejected || now.label !== then.label) return false;
  const span = { from: step.before, to: step };
  if (broken.some((condition) => conditionHolds(perception, condition, span))) return false;
  if (then.changes.length === 0) return perception.sameState(step, seen);
  const readingOf = ({ state, previous }: Step<State>, path: string, byHowMuch: boolean): string => {
    const [before, after] = [valueNamed(previous, path), valueNamed(state, path)];
    return canonical(byHowMuch && typeof after === 'number' ? after - Number(before ?? 0) : after);
  };
  const agrees = (path: string, byHowMuch = false): boolean =>
    readingOf(step, path, byHowMuch) === readingOf(seen, path, byHowMuch);
  if (!broken.every((condition) => statePaths(condition).every((path) => agrees(path, condition.op === '+='))))
    return false;
  const changedIt = broken
    .flatMap(statePaths)
    .some((path) => valueNamed(seen.state, path) !== valueNamed(seen.previous, path));
  return changedIt || then.changes.every(({ path }) => agrees(path));
}
