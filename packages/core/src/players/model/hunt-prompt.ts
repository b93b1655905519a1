import type { Step } from '../../contract/step.ts';
import { oneLine } from '../../lib/text.ts';
import { estimateTokens } from '../../lib/tokens.ts';
import type { Prompt } from '../../llm/question.ts';
import { RULE_LANGUAGE_HELP } from '../../rules/language.ts';
import type { ObservedViolation } from '../../session/oracle-runner.ts';
import { DATA_WARNING, fitting, quoted, sections } from './briefing.ts';
import type { Investigation } from './investigation.ts';
import { type OperationName, operationsHelp, STEP_HELP } from './operations.ts';

export interface HuntRound<State> {
  title: string;
  /** Where the plan starts. */
  step: Step<State>;
  operations: readonly OperationName[];
  notes: readonly string[];
  /** From the search. */
  newGround: readonly Step<State>[];
  hints: readonly ObservedViolation<State>[];
  routeEnds: readonly Step<State>[];
  callsLeft: number;
  actionsLeft: number;
}

const huntInstructions = (
  operations: readonly OperationName[],
): string => `You test a game against its docs, or with no docs against what it tells its player. Find every real bug, and report nothing else. You take turns with a search that plays blindly.
Each call, answer {"notes":"...","plan":[...]}. You will see your notes again, but not this call's steps: note the step numbers of positions worth going back to, and what is left to test.

1. Judge. Check every step that you are shown against the docs: each number, each text, each change that is missing or extra, what is offered and what is refused, and not only what you were testing. Report each bug once, at the step where it first shows. What merely follows from a bug is no new one. Withdraw any suspicion that the docs do not bear out.
2. Test. Calls are few, so plan many experiments at once, 100 actions or more, aimed at what no step has yet put to the test: rules that have never applied, and sentences with no rule. Bugs hide at the edges: at and past a limit, the second time, undoing (sell, drop, abandon), the wrong target, two effects at once, another way to the same end, what must reset or carry over, and late in the game. Play to a good position once, and go back to it for each experiment.
A step marked "known" shows that finding again: report it only if its cause is another. A plan with nothing but reports, rules and amendments ends your part, and you may not be asked again.

A plan's items run in order. One that fails is passed over; after three in a row that are not on offer, so is all up to the next back or restart. A crash is reported for you, and play goes on from just before it.
${STEP_HELP}
${operationsHelp(operations)}

${RULE_LANGUAGE_HELP}
${DATA_WARNING}`;

/** Of the room, the most that each part may take. */
const HUNT_SHARES = { docs: 0.28, steps: 0.33, ground: 0.1, state: 0.06, offers: 0.03, findings: 0.08, notes: 0.05 };
const MOST_STATE_TOKENS = 2500;

export function huntPrompt<State>(investigation: Investigation<State>, round: HuntRound<State>, room: number): Prompt {
  const { session, docs, transcript, catalog, writer, claims, images } = investigation;
  const { title, notes, newGround, hints, callsLeft, actionsLeft } = round;
  const { agent } = session.settings;
  const instructions = huntInstructions(round.operations);
  const free = Math.max(400, room - estimateTokens(instructions) - 200);
  const share = (part: keyof typeof HUNT_SHARES): number => Math.floor(free * HUNT_SHARES[part]);
  const { step } = round;
  const offers = session.offered(step);
  const untried = catalog.untried(step);
  const steps = transcript.text(share('steps'));
  const ground = fitting(
    newGround.map((found) => transcript.stepText(found, undefined, true)),
    share('ground'),
  );
  const { settled, unjudged } = claims.findings();
  const untested = claims.untested();
  const game = sections({
    'From earlier runs': fitting(session.memory.briefing(), share('notes') / 3).join('\n'),
    'Your notes': agent.runMemory && fitting(notes.toReversed(), share('notes')).reverse().join('\n'),
    'What your last plan did': steps,
    'Steps of the search that did something new': ground.join('\n'),
    "Where the project's routes end, to go back to": fitting(
      round.routeEnds.map((end) => `#${transcript.numberOf(end)}, ${end.number} actions in: ${oneLine(end.text, 120)}`),
      share('notes') / 2,
    ).join('\n'),
    'Left out of steps, as they always move': oneLine([...writer.folded].join(', '), 400),
    'Found already, so not to be reported again': fitting(settled, share('findings') / 3).join('\n'),
    'Suspicions to judge (amend each: a title if it is true, sameAs if it repeats a finding, withdraw only if it is false)':
      fitting(unjudged, share('findings')).join('\n'),
    'Rules that have never applied': fitting(untested.rules, share('findings') / 2).join('\n'),
    'Sentences that no rule has tested': oneLine(
      [...untested.sentences].flatMap((text) => docs.numberOf(text) ?? []).join(' '),
      600,
    ),
    'Weak hints, which count only if you report them': hints
      .map(({ step: at, violation }) => `#${transcript.numberOf(at)} ${oneLine(violation.title, 160)}`)
      .join('\n'),
    [`Your plan starts at #${transcript.numberOf(step)}`]: writer.state(
      step,
      Math.min(MOST_STATE_TOKENS, share('state')),
    ),
    'On offer': catalog.list(offers, step, Math.min(800, share('offers') / 2)) || 'nothing',
    'Never tried': agent.shortlist && catalog.list(untried, step, share('offers') / 8),
    'Offered elsewhere': catalog.elsewhere(step, Math.min(800, share('offers') / 2)),
  });
  const manual = docs.numbered(share('docs'), ({ text }) => untested.sentences.has(text));
  const task = sections({
    'Concentrate on': title,
    Left:
      callsLeft > 1 && actionsLeft > 0
        ? `${callsLeft} calls with this one, and ${actionsLeft} actions${session.supports('load') ? '' : '. Going back replays the way there, and costs as many'}`
        : 'this call alone, so only report and amend',
  });
  return {
    system: [instructions, manual.text && quoted('docs', manual.text)].filter(Boolean).join('\n'),
    user: `${quoted('game', game)}\n${task}`,
    images,
  };
}
