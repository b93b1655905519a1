import type { Passage } from '../../../contract/doc.ts';
import { type Step, stepsTo } from '../../../contract/step.ts';
import { seededRandom } from '../../../lib/random.ts';
import { redact } from '../../../lib/secrets.ts';
import { counted } from '../../../lib/text.ts';
import { estimateTokens } from '../../../lib/tokens.ts';
import { isSameStatement, statementsIn } from '../../../rules/documented.ts';
import { ruleName, type StoredRule, sentencesOf } from '../../../rules/file.ts';
import type { WatchedRule } from '../../../rules/group.ts';
import { helpersUsedBy } from '../../../rules/sandbox.ts';
import { modelOf } from '../../../session/model-client.ts';
import { earlierProposals, saveProposedRules } from '../../../session/rule-results.ts';
import type { Session } from '../../../session/session.ts';
import { fitting, quoted } from '../briefing.ts';
import {
  RULE_INSTRUCTION_TOKENS,
  type RuleAnswer,
  type RuleDraft,
  ruleAnswerSchema,
  ruleSystemPrompt,
  tidyRuleAnswer,
} from './prompt.ts';
import { samplesOfPlay, stateText, stepLine } from './samples.ts';

/** About as many as one answer has room for. */
const SENTENCES_A_CALL = 120;
const MOST_WRITING_CALLS = 4;
const SAMPLE_TOKENS = 12_000;
const SHARE_FOR_DOCS = 0.5;
const SAMPLE_ACTIONS = 80;
const SHARE_FOR_SAMPLES = 0.05;
const STEPS_BEFORE_A_BREAK = 4;
const CASE_STATE_TOKENS = 700;

/** A rule that could not be compiled, and why. */
interface Reject {
  draft: RuleDraft;
  rule: StoredRule;
  problem: string;
}

/**
 * Has the model write rules for the sentences that have none, and sends back those that are ill-formed or broken.
 * They then watch the rest of the run. The game is left where it stood.
 */
export async function writeRules<State>(session: Session<State>): Promise<void> {
  const { rules } = session;
  await rules.open();
  // A hunt in player mode reads no docs.
  if (session.referee.docs.length === 0 || rules.docs.length === 0) return;
  if (session.memory.steers) await adoptEarlierProposals(session);
  const covered = rules
    .results()
    .flatMap(({ stored, standing }) => (standing === 'outdated' ? [] : sentencesOf(stored)));
  const open = statementsIn(rules.docs).filter(({ text }) => !covered.some((own) => isSameStatement(own, text)));
  const { meter } = modelOf(session);
  if (open.length > 0 && meter.callsLeft > 0) await playAnotherSeed(session);
  const rejects: Reject[] = [];
  for (let calls = 0; open.length > 0 && calls < MOST_WRITING_CALLS && meter.callsLeft > Math.min(calls, 1); calls++) {
    const wanted = open.splice(0, SENTENCES_A_CALL);
    const task = `Write the rules for sentences ${numbersText(session, wanted)}.`;
    const others =
      rules.results().length > 0 ? ' The others have theirs. Pass over a sentence that states nothing to check.' : '';
    const answer = await askForRules(
      session,
      'rules',
      wanted,
      (room) => `${quoted('game', samplesOfPlay(session, Math.min(room, SAMPLE_TOKENS)))}\n${task}${others}`,
    );
    rejects.push(...(await adoptDrafts(session, answer)));
  }
  if (open.length > 0)
    session.notes.add(
      `model: ${counted(open.length, 'sentence')} of the docs are left for the next run to write rules for`,
    );
  await reviewRules(session, rejects);
}

/** The rules that earlier runs proposed, as far as the docs still have their sentences. */
export async function adoptEarlierProposals<State>(session: Session<State>): Promise<void> {
  const language = await session.rules.open();
  const earlier = earlierProposals(session).map(({ result, ...rule }) => rule);
  await session.rules.adopt(earlier.filter((rule) => session.rules.isCurrent(rule) && !language.problemWith(rule)));
}

/** Whether a proposed rule has thrown since the model last saw it. It is dropped unless a review mends it. */
export function hasRuleToMend<State>({ rules }: Session<State>): boolean {
  return rules
    .results()
    .some(({ standing, reviewed, firstError }) => standing === 'proposed' && !reviewed && firstError);
}

/** Shows the model the proposed rules that have broken or thrown since it last saw them. It makes no call if none has. */
export async function reviewRules<State>(session: Session<State>, rejects: readonly Reject[] = []): Promise<void> {
  const { rules } = session;
  const inTrouble = (rule: WatchedRule<State>): boolean => rule.firstError !== undefined || rules.isBroken(rule);
  const due = rules.results().filter((rule) => rule.standing === 'proposed' && !rule.reviewed && inTrouble(rule));
  if (due.length + rejects.length === 0 || modelOf(session).meter.callsLeft < 1) return;
  const sentences = due.flatMap(({ stored }) => sentencesOf(stored));
  const wanted = statementsIn(rules.docs).filter(({ text }) => sentences.includes(text));
  let shown = 0;
  const answer = await askForRules(session, 'rule_review', wanted, (room) => {
    const rejected = rejects.map(
      ({ draft, rule, problem }) =>
        `Not kept: ${JSON.stringify({ helpers: rule.helpers, ...draft })}\nError: ${problem}`,
    );
    const samples = rejects.length > 0 ? samplesOfPlay(session, Math.min(room / 3, SAMPLE_TOKENS / 2)) : '';
    const cases = fitting([...rejected, ...due.map((rule) => caseText(session, rule))], room - estimateTokens(samples));
    shown = Math.max(0, cases.length - rejected.length);
    return `${quoted('game', [samples, ...cases].join('\n\n').trim())}\n${REVIEW_TASK}`;
  });
  for (const rule of due.slice(0, shown)) {
    rule.reviewed = true;
    if (answer.withdraw.includes(rule.id) || !rules.isBroken(rule)) rules.withdraw(rule.id);
  }
  // One must be left to report the bug.
  const broken = due.slice(0, shown).filter(({ withdrawn }) => !withdrawn);
  const repeats = broken.filter(({ id }) => answer.duplicates.includes(id));
  for (const { id } of repeats.slice(Number(repeats.length === broken.length))) rules.silence(id);
  const shownRules = [...rejects.map(({ rule }) => rule), ...due.map(({ stored }) => stored)];
  const lost = await adoptDrafts(session, answer, shownRules);
  if (lost.length > 0)
    session.notes.add(`model: ${counted(lost.length, 'rule')} stayed ill-formed: ${lost[0]?.problem}`);
}

const REVIEW_TASK = `These rules were broken, or could not be judged. For each, decide from the docs which is wrong: the game, or the rule.
- If the game is wrong, leave the rule out of your answer. It is then reported as a bug. Do not bend a rule to fit what the game did.
- If the rule is wrong, put its id in "withdraw", and a mended rule in "rules" if there is one.
- If the rule is right, but only shows a bug that another of these shows more directly, put its id in "duplicates". It is kept, and the bug is reported once.
- A rule with an error that was never broken is dropped, unless you send a mended one. If the error comes of a bug, mend it so that it gives false.
The helpers shown may be used again, or sent anew under the same name.`;

async function askForRules<State>(
  session: Session<State>,
  name: string,
  wanted: readonly Passage[],
  user: (room: number) => string,
): Promise<RuleAnswer> {
  const { value, problem } = await modelOf(session).ask({
    name,
    schema: ruleAnswerSchema,
    tidy: tidyRuleAnswer,
    takesAStart: true,
    prompt(room) {
      const free = Math.max(400, room - RULE_INSTRUCTION_TOKENS);
      const system = ruleSystemPrompt(session, new Set(wanted), free * SHARE_FOR_DOCS);
      return { system, user: user(Math.max(200, room - estimateTokens(system) - 400)) };
    },
  });
  if (problem) session.notes.add(`model: its answer about rules could not be used: ${problem}`);
  return value ?? { helpers: [], rules: [], withdraw: [], duplicates: [] };
}

/** Saves them at once, as they were paid for and the run may yet be cut short. They may use the helpers of `earlier` rules. */
async function adoptDrafts<State>(
  session: Session<State>,
  answer: RuleAnswer,
  earlier: readonly StoredRule[] = [],
): Promise<Reject[]> {
  const given = answer.helpers.map(({ name, code }) => ({ [name]: code }));
  const known = [...session.rules.groups.flatMap(({ rules }) => rules.map(({ stored }) => stored)), ...earlier];
  const helpers: Record<string, string> = Object.assign({}, ...known.map((rule) => rule.helpers), ...given);
  const drafts = answer.rules.map((draft) => {
    const used = helpersUsedBy(`${draft.when} ${draft.expect} ${draft.remember}`, helpers);
    const rule = { ...storedDraft(session, draft), helpers: Object.keys(used).length > 0 ? used : undefined };
    return { draft, rule, problem: session.rules.language.problemWith(rule) };
  });
  await session.rules.adopt(drafts.flatMap(({ rule, problem }) => (problem ? [] : rule)));
  saveProposedRules(session);
  return drafts.filter((draft): draft is (typeof drafts)[number] & Reject => draft.problem !== undefined);
}

function storedDraft<State>(
  { game, rules }: Session<State>,
  { sentences, title, when, expect, remember }: RuleDraft,
): StoredRule {
  const statements = statementsIn(rules.docs);
  const cited = [...new Set(sentences)].flatMap((number) => statements[number - 1] ?? []);
  const texts = cited.map(({ text }) => text);
  return {
    game: game.name,
    title: (cited.length > 0 && title) || undefined,
    doc: cited[0]?.file,
    sentence: texts.length > 1 ? texts : (texts[0] ?? (title || expect)),
    when: when || undefined,
    expect,
    remember: remember || undefined,
  };
}

function caseText<State>(session: Session<State>, rule: WatchedRule<State>): string {
  const { id, stored, applied, broken, firstBreak, firstError } = rule;
  const { helpers, when, expect, remember } = stored;
  const cited = statementsIn(session.rules.docs).filter(({ text }) => sentencesOf(stored).includes(text));
  const lines = [
    `Rule ${id}, "${ruleName(stored)}"${cited.length > 0 ? `, on sentences ${numbersText(session, cited)}` : ''}`,
    redact(JSON.stringify({ helpers, when, expect, remember })),
  ];
  for (const event of [session.rules.isBroken(rule) && firstBreak, firstError]) {
    if (!event) continue;
    const { step, verdict } = event;
    const way = stepsTo(step, Math.max(-1, step.number - STEPS_BEFORE_A_BREAK));
    lines.push(
      verdict.problem
        ? `Error: ${verdict.problem}`
        : `Broken on ${Math.max(1, broken)} of the ${Math.max(1, applied)} steps that it applied to.`,
      ...way.map((own: Step<State>) => `  #${own.number} ${stepLine(session, own)}`),
      `  At #${step.number} it read: ${verdict.observed || 'nothing of the state'}`,
      `  State after #${step.number}: ${stateText(session, step.state, CASE_STATE_TOKENS)}`,
    );
    if (/offers/.test(`${when} ${expect}`))
      lines.push(`  On offer then: ${stateText(session, session.offered(step), CASE_STATE_TOKENS / 2)}`);
  }
  return lines.join('\n');
}

/** `1-12, 15` */
function numbersText<State>({ rules }: Session<State>, passages: readonly Passage[]): string {
  const wanted = new Set(passages);
  const ranges: [number, number][] = [];
  for (const [index, passage] of statementsIn(rules.docs).entries()) {
    const last = ranges.at(-1);
    if (wanted.has(passage) && last?.[1] === index) last[1]++;
    else if (wanted.has(passage)) ranges.push([index + 1, index + 1]);
  }
  return ranges.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(', ');
}

/** A short walk of the least tried actions, so that a rule which holds for one seed only is seen to break. */
async function playAnotherSeed<State>(session: Session<State>): Promise<void> {
  const actions = Math.floor(Math.min(SAMPLE_ACTIONS, session.budgets.actionsLeft * SHARE_FOR_SAMPLES));
  if (!session.canReset || actions === 0) return;
  const left = session.current;
  const random = seededRandom(session.settings.seed);
  const tries = new Map<string, number>();
  let step = await session.reset('probe', session.settings.seed + 1);
  for (let taken = 0; taken < actions; taken++) {
    const ranked = session.offered(step).map((action) => ({ action, rank: (tries.get(action.kind) ?? 0) + random() }));
    const [next] = ranked.sort((a, b) => a.rank - b.rank);
    if (!next) break;
    tries.set(next.action.kind, (tries.get(next.action.kind) ?? 0) + 1);
    step = await session.step(next.action, { by: 'probe', reason: 'a sample of play with another seed' });
  }
  if (left.fault) await session.reset();
  else await session.checkpoints.returnTo(left);
}
