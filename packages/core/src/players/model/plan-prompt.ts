import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { clipTokens, estimateTokens } from '../../lib/tokens.ts';
import type { Prompt } from '../../llm/question.ts';
import type { Session } from '../../session/session.ts';
import {
  actionList,
  DATA_WARNING,
  earlierKinds,
  fitting,
  gameSays,
  type PromptDocs,
  quoted,
  sections,
  templateList,
} from './briefing.ts';
import { CONDITION_HELP } from './condition.ts';
import { describeState } from './describe-state.ts';
import { historyOf } from './history.ts';
import { CLICK_AT } from './match.ts';
import { type Plan, STEPS_HELP } from './plan.ts';

export interface PlanContext<State> {
  goal: string;
  step: Step<State>;
  /** What is on offer, best first. */
  ranked: readonly Action[];
  /** Why the model is asked, and what it planned before. */
  news: Record<string, string | undefined>;
  reflecting: boolean;
  screenshot: Uint8Array | undefined;
}

const PLAN_INSTRUCTIONS = `You play a game to test it. Plan the whole way to the goal if you can, and else as far as to learn something new. Calls are few, and a wrong guess is cheap: the plan stops at the first step that fails, and you are asked again. "Recommended" is a rough guess by code; any action on offer may be taken.
Each step of "plan" has:
${STEPS_HELP}
${CONDITION_HELP}
"rules" are standing advice from the docs, such as when to heal. One cuts into the plan whenever its condition holds. Give each only once.
${DATA_WARNING}`;

const REFLECTION = `Play has stalled. In "thought", work out why from the history, then plan another way. If the game itself is at fault, say how in "bug", with a "confidence" from 0 to 1; otherwise "bug" is "".`;

const POINTING = `"${CLICK_AT} x y" takes any point of the screenshot, in pixels from its top left corner.`;

const PLAN_EXAMPLE: { user: string; answer: Plan } = {
  user: `${quoted(
    'game',
    `State:
place: barn
vitals: me.stamina high (9/10)
me: stamina 9, apples 0
Recommended: take basket | go orchard | rest
Game says: The cook wants apples. The basket is here.`,
  )}
Goal: bring the cook 4 apples`,
  answer: {
    thought: 'Picking needs the basket.',
    plan: [
      { action: 'take basket', until: '', expect: '' },
      { action: 'go orchard', until: '', expect: 'place = orchard' },
      { action: 'pick apple', until: 'me.apples >= 4', expect: '' },
      { action: 'go barn', until: '', expect: '' },
      { action: 'give cook apples', until: '', expect: 'me.apples -= 4' },
    ],
    rules: [{ when: 'me.stamina = low', action: 'rest' }],
  },
};

const PLAN_FIXED_TOKENS = estimateTokens(PLAN_INSTRUCTIONS + REFLECTION + JSON.stringify(PLAN_EXAMPLE)) + 100;
/** What each part may take when there is room. They shrink together when there is not. */
const PLAN_SHARES = {
  state: 1900,
  actions: 800,
  history: 900,
  says: 800,
  notes: 200,
  news: 700,
  kinds: 400,
  passages: 1500,
};
const ALL_SHARES = Object.values(PLAN_SHARES).reduce((sum, share) => sum + share);
// So that big docs cannot use up the task's tokens in a few calls.
const CALLS_TO_AFFORD = 10;

/** All that stays the same through a task comes first, for the provider's cache, and the goal last. */
export function planPrompt<State>(
  session: Session<State>,
  promptDocs: PromptDocs,
  { goal, step, ranked, news, reflecting, screenshot }: PlanContext<State>,
  room: number,
): Prompt {
  const { agent, budget } = session.settings;
  const free = room - PLAN_FIXED_TOKENS - estimateTokens(goal);
  const docs = promptDocs.whole(Math.min(free - Math.min(ALL_SHARES, free / 2), budget.tokens / CALLS_TO_AFFORD));
  const scale = Math.min(1, Math.max(0.05, (free - estimateTokens(docs ?? '')) / ALL_SHARES));
  const share = (part: keyof typeof PLAN_SHARES): number => Math.floor(PLAN_SHARES[part] * scale);
  const shortlist = agent.shortlist ? ranked.slice(0, agent.shortlistSize) : [];
  const others = agent.shortlist ? ranked.slice(shortlist.length) : session.offered(step);
  const recommended = actionList(session, shortlist, step, share('actions') / 2);
  const says = gameSays(step, share('says'));
  const game = sections({
    'From the docs': docs === undefined ? promptDocs.passages(`${goal} ${says} ${recommended}`, share('passages')) : '',
    'From earlier runs': fitting(session.memory.briefing(), share('notes')).join('\n'),
    History: historyOf(session, step, share('history') * (reflecting ? 2 : 1)),
    State: describeState(session, step, share('state')),
    Recommended: recommended,
    [recommended ? 'Also on offer' : 'On offer']: actionList(session, others, step, share('actions')),
    'On offer earlier': agent.runMemory ? earlierKinds(session, step, share('kinds') / 2) : '',
    'Game says': says,
  });
  const known = [docs, sections({ 'Kinds of action': clipTokens(templateList(session), share('kinds')) })];
  const stable = known.filter(Boolean).join('\n');
  // These quote the game and the model's own earlier words.
  const data = [game, clipTokens(sections(news), share('news'))].filter(Boolean).join('\n');
  const points = screenshot && ranked.some(({ kind }) => kind === CLICK_AT);
  return {
    system: stable ? `${PLAN_INSTRUCTIONS}\n${quoted('docs', stable)}` : PLAN_INSTRUCTIONS,
    examples: [PLAN_EXAMPLE],
    user: [
      quoted('game', data),
      ...(points ? [POINTING] : []),
      `Goal: ${goal}`,
      ...(reflecting ? [REFLECTION] : []),
    ].join('\n'),
    images: screenshot ? [screenshot] : [],
  };
}
