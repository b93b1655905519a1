import { type Step, stepsTo } from '../../contract/step.ts';
import { clipTokens, estimateTokens } from '../../lib/tokens.ts';
import type { Session } from '../../session/session.ts';
import { gameSays } from './briefing.ts';
import { changesBetween } from './changes.ts';
import { wordingOf } from './wording.ts';

const WHOLE_STEPS = 4;
const RECENT_SUMMARIES = 8;
/** In steps, and in changed values, which bounds the work where a whole world moves at each step. */
const HISTORY_LOOK_BACK = { steps: 200, changes: 30_000 };
const CHANGES = { whole: 6, summary: 3 };
const HISTORY_TEXT_TOKENS = 200;

/** A step, or a run of the same action. */
interface HistoryEntry {
  /** "cause -> effect". Absent if nothing changed. */
  summary: string | undefined;
  /** With what the game said. Absent if it said the same again later. */
  whole: string | undefined;
}

/**
 * The run so far, for a prompt: the last steps whole, and older ones as "cause -> effect" with repeats folded. Text that
 * came with no change, such as a note that was read, is kept ahead of old summaries, since the state does not hold it.
 */
export function historyOf<State>(session: Session<State>, last: Step<State>, tokenLimit: number): string {
  const entries = entriesOf(session, last);
  const wishes: [index: number, text: string | undefined][] = [];
  const wish = (text: (entry: HistoryEntry, index: number) => string | undefined | false): void => {
    for (const [index, entry] of entries.entries()) wishes.push([index, text(entry, index) || undefined]);
  };
  wish(({ whole }, index) => index < WHOLE_STEPS && clipTokens(whole ?? '', tokenLimit - 2));
  wish(({ summary }, index) => index < WHOLE_STEPS + RECENT_SUMMARIES && summary);
  wish(({ summary, whole }) => !summary && whole);
  wish(({ summary }) => summary);
  wish(({ whole }) => whole);

  const kept = new Map<number, string>();
  const size = (text: string | undefined): number => (text ? estimateTokens(text) + 1 : 0);
  let room = tokenLimit;
  for (const [index, text] of wishes) {
    const more = size(text) - size(kept.get(index));
    if (!text || more <= 0 || more > room) continue;
    room -= more;
    kept.set(index, text);
  }
  return entries
    .flatMap((_, index) => kept.get(index) ?? [])
    .reverse()
    .join('\n');
}

/** The latest first. */
function entriesOf<State>({ perception, settings }: Session<State>, last: Step<State>): HistoryEntry[] {
  const steps = stepsTo(last, Math.max(0, last.number - (settings.agent.runMemory ? HISTORY_LOOK_BACK.steps : 1)));
  let work = steps.reduce((sum, { changes }) => sum + changes.length, 0);
  while (work > HISTORY_LOOK_BACK.changes && steps.length > WHOLE_STEPS) work -= steps.shift()?.changes.length ?? 0;
  const runs: { cause: string; from: Step<State>; to: Step<State> }[] = [];
  for (const to of steps) {
    const from = to.before ?? to;
    const cause = wordingOf(perception.meaning(to.action, from));
    const run = runs.at(-1);
    if (run?.cause === cause && to.number <= last.number - WHOLE_STEPS) run.to = to;
    else runs.push({ cause, from, to });
  }
  // The prompt quotes the last step's text by itself.
  const heard = new Set(['', last.text]);
  const news = (step: Step<State>): string =>
    heard.size < heard.add(step.text).size ? JSON.stringify(gameSays(step, HISTORY_TEXT_TOKENS)) : '';
  const entries = runs.reverse().map(({ cause, from, to }, index): HistoryEntry => {
    const isRecent = index < WHOLE_STEPS;
    const times = to.number - from.number;
    const changes = changesBetween(perception, from, to).slice(0, isRecent ? CHANGES.whole : CHANGES.summary);
    const effect = changes.join(', ') || (to.rejected ? 'refused' : 'no change');
    const line = `${cause}${times > 1 ? ` x${times}` : ''}: ${effect}`;
    const said = news(to);
    return {
      summary: changes.length > 0 ? line : undefined,
      whole: said ? `${line}; ${said}` : isRecent ? line : undefined,
    };
  });
  const start = steps[0]?.before;
  const opening = settings.agent.runMemory && start?.number === 0 && news(start);
  return opening ? [...entries, { summary: undefined, whole: `at the start: ${opening}` }] : entries;
}
