import * as z from 'zod';
import { isRecord } from '../../../lib/paths.ts';
import { clipTokens, estimateTokens } from '../../../lib/tokens.ts';
import type { Prompt } from '../../../llm/question.ts';
import type { Session } from '../../../session/session.ts';
import {
  actionList,
  DATA_WARNING,
  earlierKinds,
  fitting,
  gameSays,
  quoted,
  sections,
  templateList,
} from '../briefing.ts';
import { CONDITION_HELP } from '../condition.ts';
import { describeState } from '../describe-state.ts';
import { LONGEST_THOUGHT, plannedSteps, recordsIn, STEPS_HELP, tidyPhrase, tidySteps } from '../plan.ts';
import { BUGS_HELP, firstNumber, hypotheses, tidyHypotheses } from './hypothesis.ts';
import type { Rulebook } from './rulebook.ts';
import type { Transcript } from './transcript.ts';

const MOST_EXPERIMENTS = 12;

export const designSchema = z.object({
  bugs: hypotheses,
  notes: z.string().max(LONGEST_THOUGHT),
  experiments: z.array(z.object({ rule: z.number(), fresh: z.boolean(), steps: plannedSteps })).max(MOST_EXPERIMENTS),
});

export type Experiment = z.output<typeof designSchema>['experiments'][number];

export function tidyDesign(answer: unknown): unknown {
  if (!isRecord(answer) || !('experiments' in answer || 'bugs' in answer)) return answer;
  const experiments = recordsIn(answer.experiments)
    .slice(0, MOST_EXPERIMENTS)
    .map(({ rule, fresh, steps, plan, actions }) => ({
      rule: firstNumber(rule),
      fresh: fresh === true,
      steps: tidySteps(steps ?? plan ?? actions),
    }));
  return { bugs: tidyHypotheses(answer.bugs), notes: tidyPhrase(answer.notes, LONGEST_THOUGHT), experiments };
}

const DESIGN_INSTRUCTIONS = `You design tests for a game. Turn each documented rule, or with no docs each thing that the game promises, into an experiment. Try limits, repeats, other orders and other ways to do the same thing. Actions are few, so test many rules along one way through the game, and check every change that you are shown against the docs, expected or not. Each round, judge the results of your last experiments, then send more.
Each of "experiments" has:
- rule: the number of the rule that it tests, or 0.
- fresh: true to start from a new game, false to go on from where the game then is.
- steps: run as a batch, up to the first that is not on offer or is refused, unless it expects "refused".
Each step has:
${STEPS_HELP}
Expect exact values, and only what that rule states: these expectations are kept as regression checks.
${CONDITION_HELP}
${BUGS_HELP}
"notes" is what you want to remember next round. Send no experiments when there is nothing left to test.
${DATA_WARNING}`;

const DESIGN_EXAMPLE: { user: string; answer: z.output<typeof designSchema> } = {
  user: quoted(
    'game',
    `Results:
Experiment on "[4] A pie costs 3 coins."
#1 buy pie: "You buy a pie."; me.coins 9 -> 5, me.pies 0 -> 1
You expected me.coins -= 3, saw me.coins 9 -> 5.
On offer: buy pie | eat pie`,
  ),
  answer: {
    bugs: [{ step: 1, rule: 4, title: 'a pie costs 4 coins, not 3', expect: 'me.coins -= 3', confidence: 0.9 }],
    notes: 'The baker is where the game starts.',
    experiments: [{ rule: 5, fresh: false, steps: [{ action: 'eat pie', until: '', expect: 'me.pies -= 1' }] }],
  },
};

const DESIGN_FIXED_TOKENS = estimateTokens(DESIGN_INSTRUCTIONS + JSON.stringify(DESIGN_EXAMPLE)) + 300;

export interface Round<State> {
  title: string;
  rulebook: Rulebook;
  transcript: Transcript<State>;
  tested: number[];
  notes: string[];
  actionsLeft: number;
}

export function designPrompt<State>(session: Session<State>, round: Round<State>, room: number): Prompt {
  const { title, rulebook, transcript, tested, notes, actionsLeft } = round;
  const step = session.current;
  const free = Math.max(200, room - DESIGN_FIXED_TOKENS);
  const done = new Set(tested.map((number) => rulebook.rule(number)));
  const docs = [rulebook.text(free * 0.45, (rule) => !done.has(rule)), clipTokens(templateList(session), 300)];
  const game = sections({
    Notes: fitting([...notes.toReversed(), ...session.memory.briefing()], free * 0.05).join('\n'),
    Results: transcript.text(free * 0.33),
    State: describeState(session, step, Math.min(2500, Math.floor(free * 0.1))),
    'On offer': actionList(session, session.offered(), step, free * 0.04),
    'On offer earlier': earlierKinds(session, step, free * 0.01),
    'Game says': step.number === 0 ? gameSays(step, Math.floor(free * 0.03)) : '',
  });
  const task = sections({
    'Rules tested so far': clipTokens(tested.join(' '), 200),
    'Concentrate on': title,
    'Actions left': actionsLeft > 0 ? String(actionsLeft) : 'none, so only judge',
  });
  const system = `${DESIGN_INSTRUCTIONS}\n${quoted('docs', docs.join('\n').trim())}`;
  return { system, examples: [DESIGN_EXAMPLE], user: `${quoted('game', game)}\n${task}` };
}
