import * as z from 'zod';
import type { Passage } from '../../../contract/doc.ts';
import { isRecord } from '../../../lib/paths.ts';
import { redact } from '../../../lib/secrets.ts';
import { estimateTokens } from '../../../lib/tokens.ts';
import { statementsIn } from '../../../rules/documented.ts';
import { RULE_LANGUAGE_HELP } from '../../../rules/language.ts';
import type { Session } from '../../../session/session.ts';
import { DATA_WARNING, fitting, quoted } from '../briefing.ts';

const draftSchema = z.object({
  sentences: z.array(z.number()),
  title: z.string(),
  when: z.string(),
  expect: z.string(),
  remember: z.string(),
});

export const ruleAnswerSchema = z.object({
  helpers: z.array(z.object({ name: z.string(), code: z.string() })),
  rules: z.array(draftSchema),
  withdraw: z.array(z.string()),
  duplicates: z.array(z.string()),
});

export type RuleDraft = z.output<typeof draftSchema>;
export type RuleAnswer = z.output<typeof ruleAnswerSchema>;

/** Lets a model leave out what is empty. */
export function tidyRuleAnswer(answer: unknown): unknown {
  const given = Array.isArray(answer) && answer.every(isRecord) && answer.length > 0 ? { rules: answer } : answer;
  if (!isRecord(given) || !('rules' in given || 'withdraw' in given || 'duplicates' in given)) return answer;
  const textOf = (value: unknown): string => String(value ?? '').trim();
  const rules = [given.rules ?? []].flat().filter(isRecord);
  const helpers = isRecord(given.helpers)
    ? Object.entries(given.helpers).map(([name, code]) => ({ name, code }))
    : given.helpers;
  return {
    helpers: [helpers ?? []]
      .flat()
      .filter(isRecord)
      .map(({ name, code }) => ({ name: textOf(name), code: textOf(code) })),
    rules: rules.map(({ sentences, sentence, title, when, expect, remember }) => ({
      sentences: (JSON.stringify(sentences ?? sentence ?? '').match(/\d+/g) ?? []).map(Number),
      title: textOf(title),
      when: textOf(when),
      expect: textOf(expect),
      remember: textOf(remember),
    })),
    withdraw: [given.withdraw ?? []].flat().map(textOf),
    duplicates: [given.duplicates ?? []].flat().map(textOf),
  };
}

const EXAMPLE_HELPERS = [
  { name: 'PRICE', code: '{pie: 3, tea: 1}' },
  { name: 'did', code: 'kind => action.kind === kind && !refused' },
];

const EXAMPLE_RULES: RuleDraft[] = [
  {
    sentences: [4, 5],
    title: 'a purchase costs its listed price',
    when: "did('buy')",
    expect: 'delta(s => s.me.coins) === -PRICE[action.item]',
    remember: '',
  },
  {
    sentences: [6],
    title: 'the cellar is closed without a lamp',
    when: "after.room === 'hall' && !after.me.bag.includes('lamp')",
    expect: "!offers.some(o => o.kind === 'go' && o.to === 'cellar')",
    remember: '',
  },
  {
    sentences: [9],
    title: 'each guest tips only once',
    when: "action.kind === 'serve' && memory[action.guest]",
    expect: 'delta(s => s.me.tips) === 0',
    remember: "if (did('serve')) memory[action.guest] = true",
  },
];

const RULE_INSTRUCTIONS = `You turn a game's design documents into rules that code checks after every action. A search then plays thousands of actions in odd orders, trying to make each rule apply and to break it. A broken rule is reported to the developers as a likely bug, and the rules that they accept run in every later build, without you. So a bug that no rule covers is missed, and a rule that a correct game can break wastes their time.

A rule has:
- sentences: the numbers of the sentences or table rows that it tests.
- title: what must be true, in a few plain words.
- when: a condition for the steps that it applies to, or "" for all. Put every precondition here and none in "expect", since a rule counts as tested once it has applied. Where you can, say it with action and before: the search steers by those.
- expect: the condition that must then hold.
- remember: "", or statements that update the object memory, for what the state does not show. They run after each action, whether or not the rule applied, so "when" and "expect" see the earlier actions only. Each rule has its own memory, of plain JSON, which is {} at the reset and goes back with the game.

${RULE_LANGUAGE_HELP}
"helpers" are tables and functions that any rule or helper may use by name. They may read all of the above. Use single quotes in code.

What makes a good set of rules:
- The docs say what is right. The samples only show names and shapes, and come from a build that may have bugs: where they disagree with the docs, write what the docs say. Take prices, limits and rewards from the docs, and not from the state.
- Cover every sentence that can be observed, one claim to a rule. Check exact amounts, caps and floors, both sides of each threshold, and what carries over, expires or resets.
- Let one bug break one rule: where a wrong value would stay wrong, test the step that makes it so.
- Check both directions: it happens when it should, and only then. It is on offer when allowed, and not otherwise. It pays once, and not again.
- Check what must not change: a refused action costs nothing, things are neither made nor lost by being moved, an effect ends when its cause does, and the numbers and names in the text agree with the state. Such a rule may cite the nearest sentence, or none.
- A rule must hold on every line of play of a correct game, with any seed. Allow for all else that the docs let happen in the same step, such as a counterattack, a level gained, a cap, a new day or the end of the game. Bound what is random. If the docs leave a case open, keep it out with "when".
- Tests may start with another setup, in the middle of the game. Guard a rule about starting values with the setup.
- A rule that reads only the state or the offers is also checked at the reset. One that reads before, action, text, refused, delta or memory is checked after real actions only, unless it names one of these kinds: '$reset', '$reload' (a save and load, which should change nothing), '$observe' (time passing).
- The samples do not reach the whole game. Write rules for the later parts too, inferring names from those that you see; put a guessed name in "when", so that a wrong guess leaves the rule idle. Crashes and hangs are caught without rules.

Answer with JSON only. "withdraw" and "duplicates" list ids of rules, and are empty unless you are shown some. For another game:
${JSON.stringify({ helpers: EXAMPLE_HELPERS, rules: EXAMPLE_RULES, withdraw: [], duplicates: [] })}
${DATA_WARNING}`;

export const RULE_INSTRUCTION_TOKENS = estimateTokens(RULE_INSTRUCTIONS) + 400;

/** The instructions and the numbered docs: whole if they fit, and otherwise the `wanted` sentences under their headings. */
export function ruleSystemPrompt<State>(session: Session<State>, wanted: ReadonlySet<Passage>, tokens: number): string {
  const { docs } = session.rules;
  const numbers = new Map(statementsIn(docs).map((passage, index) => [passage, index + 1]));
  const passages = docs.flatMap((doc) => doc.passages);
  const lineOf = (passage: Passage): string => {
    const text = redact(passage.text);
    return numbers.has(passage) ? `[${numbers.get(passage)}] ${text}` : text;
  };
  let lines = passages.map(lineOf);
  if (estimateTokens(lines.join('\n')) + lines.length > tokens) {
    const leadsToWanted = (index: number): boolean => wanted.has(passages[index + 1] as Passage);
    const near = passages.filter((passage, index) => wanted.has(passage) || leadsToWanted(index));
    lines = fitting(near.map(lineOf), tokens);
  }
  return `${RULE_INSTRUCTIONS}\n${quoted('docs', lines.join('\n'))}`;
}
