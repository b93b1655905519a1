import { BudgetSpent } from '../../contract/budget.ts';
import type { Difference } from '../../contract/run.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { isTaskError } from '../../lib/errors.ts';
import { oneLine } from '../../lib/text.ts';
import type { Prompt } from '../../llm/question.ts';
import { readDocs } from '../../perception/docs.ts';
import { RULE_LANGUAGE_HELP } from '../../rules/language.ts';
import type { Session } from '../../session/session.ts';
import { requestPlan } from './answer.ts';
import { DATA_WARNING, fitting, quoted } from './briefing.ts';
import { Investigation } from './investigation.ts';
import { type OperationOf, operationsHelp } from './operations.ts';
import { PromptDocs } from './prompt-docs.ts';

/** A step that may show a bug, and why it is thought to. */
export interface Doubt<State> {
  step: Step<State>;
  remark: string;
}

const REVIEW_INSTRUCTIONS = `You test a game. Some of its steps did not go as expected. From their exact changes and the docs, judge which of them are the game's fault, and report only those. Answer {"notes":"your reasons, briefly","plan":[...]}, where each item is:
${operationsHelp(['report'])}
${RULE_LANGUAGE_HELP}
${DATA_WARNING}`;

const MOST_DOUBTS = 12;
const STEPS_BEFORE_A_DOUBT = 4;

/** Has the model judge steps against the docs, in one call. With no doubt, it makes none. */
export async function reviewSteps<State>(session: Session<State>, doubts: readonly Doubt<State>[]): Promise<void> {
  if (doubts.length === 0) return;
  const docs = new PromptDocs(session.referee.docs);
  const investigation = await Investigation.open(session, { docs });
  const { transcript } = investigation;
  for (const { step, remark } of doubts.slice(0, MOST_DOUBTS)) {
    for (const shown of stepsTo(step, Math.max(0, step.number - STEPS_BEFORE_A_DOUBT - 1)))
      if (!transcript.lines.includes(shown)) transcript.show(shown);
    transcript.show(`At #${transcript.numberOf(step)}: ${remark}`);
  }
  const stop = await session.budgets.within({ setting: 'budget' }, async () => {
    const { plan } = await requestPlan(session, {
      name: 'verdict',
      operations: ['report'],
      prompt(room) {
        const steps = transcript.text(room / 3);
        const { text, isWhole } = docs.numbered(room / 2, () => false);
        const manual = isWhole ? text : docs.search(steps, room / 2);
        return { system: `${REVIEW_INSTRUCTIONS}\n${quoted('docs', manual)}`, user: quoted('game', steps) };
      },
    });
    await investigation.run(plan.filter((operation) => typeof operation !== 'string'));
  });
  investigation.close();
  if (stop) session.notes.add(`model: unexpected steps were not judged: ${stop.message}`);
}

const DIFFERENCE_INSTRUCTIONS = `A game now plays differently from its last accepted build. Judge each difference against the docs. Answer {"notes":"","plan":[...]}, with an item for each:
{"op":"amend","id":"its id","title":"one line: whether the docs side with what it did, with what it does now, or with neither, and the words of theirs that say so"}
${DATA_WARNING}`;

/** Adds the model's opinion to each of a baseline's differences, in one call. It changes no verdict, even by failing. */
export async function reviewDifferences<State>(
  session: Session<State>,
  differences: readonly Difference[],
): Promise<void> {
  const docs = new PromptDocs(await readDocs(session));
  if (docs.isEmpty) return;
  const cases = differences.slice(0, MOST_DOUBTS).map(({ id, title, was, now, steps }) => {
    const way = steps.slice(-STEPS_BEFORE_A_DOUBT * 2).map(({ label }) => label);
    return [`${id}: ${title}`, `after: ${way.join(', ')}`, `was: ${was}`, `now: ${now}`]
      .map((line) => oneLine(line, 600))
      .join('\n  ');
  });
  const prompt = (room: number): Prompt => {
    const user = fitting(cases, room / 3).join('\n');
    const manual = docs.plain(room / 2) ?? docs.search(user, room / 2);
    return { system: `${DIFFERENCE_INSTRUCTIONS}\n${quoted('docs', manual)}`, user: quoted('game', user) };
  };
  try {
    const { plan } = await requestPlan(session, { name: 'differences', operations: ['amend'], prompt });
    for (const { id, title } of plan as OperationOf<'amend'>[]) {
      const difference = differences.find((own) => own.id === id);
      if (difference && title) difference.claim = oneLine(title, 400);
    }
  } catch (error) {
    if (!(error instanceof BudgetSpent) && !isTaskError(error, 'model')) throw error;
    session.notes.add(`model: the differences were not reviewed: ${error.message}`);
  }
}
