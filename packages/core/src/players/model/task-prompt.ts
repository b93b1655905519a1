import { estimateTokens } from '../../lib/tokens.ts';
import type { Prompt } from '../../llm/question.ts';
import type { Goal } from '../../session/goal.ts';
import { DATA_WARNING, fitting, quoted, sections } from './briefing.ts';
import type { Investigation } from './investigation.ts';
import { CLICK_AT } from './match.ts';
import { operationsHelp, STEP_HELP } from './operations.ts';
import { gameSays } from './transcript.ts';

const TASK_INSTRUCTIONS = `Play a game to its goal. Answer {"notes":"all that you will remember","plan":[...]}. Calls are dear and actions cheap: plan the whole way, with loops and alternatives for what you cannot foresee. A failed step is passed over, and play stops at the goal. Items:
${STEP_HELP}
"buy pie expect delta(s=>s.gold)===-3": a check for bugs
{"op":"reach","until":""}: a search plays 200 actions for a condition, or the goal. It is good at the last few moves, so end with it
Conditions are JavaScript, on state, text and offers.`;

const REFLECTION = `Play has stalled. In "notes", work out why, then plan another way. If the game itself makes the goal impossible, add {"op":"report","step":0,"title":"why","confidence":0.9}.`;

const JUDGEMENT = `If what you did not expect is the game's fault, begin with {"op":"report","step":0,"title":"what is wrong","sentence":"the docs' words","when":"action.kind==='buy' && !refused","expect":"delta(s=>s.gold)===-3"}.`;

/** What each part may take when there is room. They shrink together when there is not. */
const TASK_SHARES = { state: 1900, actions: 600, steps: 600, says: 800, notes: 700, elsewhere: 500, passages: 1500 };
const ALL_TASK_SHARES = Object.values(TASK_SHARES).reduce((sum, share) => sum + share);
// So that big docs cannot use up the task's tokens in a few calls.
const CALLS_TO_AFFORD = 10;
const TASK_FIXED_TOKENS = estimateTokens(TASK_INSTRUCTIONS + REFLECTION + JUDGEMENT) + 250;

export interface TaskSituation<State> {
  goal: Goal<State>;
  notes: readonly string[];
  reflecting: boolean;
  /** Whether a step of its last plan did not go as it expected. */
  isJudging: boolean;
  callsLeft: number;
  actionsLeft: number;
}

/** All that stays the same through a task comes first, for the provider's cache, and the goal last. */
export function taskPrompt<State>(
  investigation: Investigation<State>,
  situation: TaskSituation<State>,
  room: number,
): Prompt {
  const { session, docs, catalog, writer, transcript, images } = investigation;
  const { goal, notes, reflecting, isJudging, callsLeft, actionsLeft } = situation;
  const { agent, budget } = session.settings;
  const step = session.current;
  const free = room - TASK_FIXED_TOKENS - estimateTokens(goal.text);
  const whole = docs.plain(Math.min(free - Math.min(ALL_TASK_SHARES, free / 2), budget.tokens / CALLS_TO_AFFORD));
  const scale = Math.min(1, Math.max(0.05, (free - estimateTokens(whole ?? '')) / ALL_TASK_SHARES));
  const share = (part: keyof typeof TASK_SHARES): number => Math.floor(TASK_SHARES[part] * scale);
  const offers = session.offered();
  const says = gameSays(step, share('says'));
  const lines = agent.runMemory ? transcript.lines : transcript.lines.slice(-1);
  const hasPlayed = transcript.lines.length > 0;
  const state = writer.state(step, share('state'), !reflecting);
  const untried = catalog.untried(step);
  const game = sections({
    'From the docs': whole === undefined && docs.search(`${goal.text} ${says}`, share('passages')),
    'From earlier runs': fitting(session.memory.briefing(), share('notes') / 3).join('\n'),
    'Your notes': agent.runMemory && fitting(notes.toReversed(), share('notes')).reverse().join('\n'),
    Steps: transcript.text(share('steps') * (reflecting ? 4 : 1), lines),
    [`State at #${transcript.numberOf(step)}`]: state,
    'On offer': catalog.list(offers, step, share('actions'), goal.text),
    'Never tried': agent.shortlist && hasPlayed && catalog.list(untried, step, share('actions') / 4),
    'Offered elsewhere': agent.runMemory && catalog.elsewhere(step, share('elsewhere') * 0.7),
    'Values elsewhere': agent.runMemory && writer.elsewhere(state, share('elsewhere') * 0.3),
    'Game says': (lines.findLast((line) => typeof line !== 'string') !== step || says.includes('\n')) && says,
  });
  // Help that only some calls need is paid for only in those.
  const more = operationsHelp([
    ...(hasPlayed && investigation.canGoBack ? (['back'] as const) : []),
    ...(reflecting || !state.startsWith('{') ? (['inspect'] as const) : []),
    ...(whole === undefined ? (['search'] as const) : []),
    ...(session.supports('screenshot') && session.settings.model.images ? (['screenshot'] as const) : []),
  ]);
  const points = images.length > 0 && offers.some(({ kind }) => kind === CLICK_AT);
  return {
    system: [TASK_INSTRUCTIONS, DATA_WARNING, whole && quoted('docs', whole)].filter(Boolean).join('\n'),
    user: [
      quoted('game', game),
      more,
      points && `"${CLICK_AT} x y" takes any point of the screenshot, in pixels from its top left corner.`,
      !investigation.canGoBack && 'No move can be taken back, so the plan stops at a step that fails.',
      reflecting && REFLECTION,
      isJudging && JUDGEMENT,
      `Calls left: ${callsLeft}. Actions left: ${actionsLeft}.`,
      `Goal: ${goal.text}`,
    ]
      .filter(Boolean)
      .join('\n'),
    images,
  };
}
