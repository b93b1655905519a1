import * as z from 'zod';
import { type Step, stepsTo } from '../../../contract/step.ts';
import { isRecord } from '../../../lib/paths.ts';
import type { Prompt } from '../../../llm/question.ts';
import { wordsIn } from '../../../perception/english/words.ts';
import { modelOf } from '../../../session/model-client.ts';
import type { Session } from '../../../session/session.ts';
import { DATA_WARNING, quoted } from '../briefing.ts';
import { CONDITION_HELP } from '../condition.ts';
import { BUGS_HELP, hypotheses, tidyHypotheses, tryHypothesis } from './hypothesis.ts';
import { readRulebook } from './rulebook.ts';
import { Transcript } from './transcript.ts';

const JUDGE_INSTRUCTIONS = `You test a game. While playing, you expected some effects that did not come. From the exact changes and the docs, judge which of them are the game's fault.
${BUGS_HELP}
${CONDITION_HELP}
${DATA_WARNING}`;

const MOST_SURPRISES = 8;
const STEPS_BEFORE = 4;
const REPLAY_ACTIONS = 500;
const verdictSchema = z.object({ bugs: hypotheses });

/** Looks into the effects that the model expected in play and did not get. With none, it makes no call. */
export async function judgeSurprises<State>(session: Session<State>): Promise<void> {
  const surprises = session.model.surprises.splice(0).slice(-MOST_SURPRISES);
  if (surprises.length === 0) return;
  const rulebook = await readRulebook(session);
  const transcript = new Transcript(session);
  for (const { step, mismatch } of surprises) {
    for (const shown of stepsTo(step as Step<State>, Math.max(0, step.number - STEPS_BEFORE - 1)))
      transcript.add(shown);
    transcript.remark(`Here you ${mismatch}.`);
  }
  const prompt = (room: number): Prompt => {
    const steps = transcript.text(room / 3);
    const words = new Set(wordsIn(steps));
    const docs = rulebook.text(
      room / 2,
      ({ sentence }) => wordsIn(sentence).filter((word) => words.has(word)).length > 1,
    );
    return { system: `${JUDGE_INSTRUCTIONS}\n${quoted('docs', docs)}`, user: quoted('game', steps) };
  };
  const actions = Math.min(REPLAY_ACTIONS, session.settings.explore ?? REPLAY_ACTIONS);
  const stop = await session.budgets.within({ actions, setting: 'explore' }, async () => {
    const { value, problem } = await modelOf(session).ask({
      name: 'verdict',
      schema: verdictSchema,
      prompt,
      tidy,
      repairs: 0,
    });
    if (!value) session.notes.add(`model: its verdict on unexpected effects was invalid (${problem})`);
    for (const hypothesis of value?.bugs ?? []) await tryHypothesis(session, hypothesis, { transcript, rulebook });
  });
  if (stop) session.notes.add(`model: unexpected effects were not all judged: ${stop.message}`);
}

function tidy(answer: unknown): unknown {
  const listed = isRecord(answer) ? answer.bugs : answer;
  return Array.isArray(listed) ? { bugs: tidyHypotheses(listed) } : answer;
}
