import { join } from 'node:path';
import * as z from 'zod';
import { actionSchema } from '../contract/action-schema.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { canonical, hashText } from '../lib/hash.ts';
import { section } from '../lib/schema.ts';
import { redactJson } from '../lib/secrets.ts';
import { parseStored, writeStored } from '../lib/stored-file.ts';
import { oneLine, slug } from '../lib/text.ts';

const ruleText = z.string().trim().min(1);

const rulePlaySchema = section({
  seed: z.int(),
  moves: z.array(section({ action: actionSchema, meaning: actionSchema.optional(), forced: z.boolean().optional() })),
});

const ruleShape = {
  /** Findings are named after it. The default is a hash of the code. */
  id: ruleText.optional(),
  /** With none, the rule is for every game of the project. */
  game: ruleText.optional(),
  title: ruleText.optional(),
  /** The file that has the sentence. With none, the rule does not follow the docs. */
  doc: ruleText.optional(),
  /** Several for a rule that tests, say, each row of a table. */
  sentence: z.union([ruleText, z.array(ruleText).min(1)]),
  helpers: z.record(ruleText, ruleText).optional(),
  when: ruleText.optional(),
  expect: ruleText,
  remember: ruleText.optional(),
  /** Lines of play that once broke it. Hunts replay them. */
  plays: z.array(rulePlaySchema).optional(),
};

export const storedRuleSchema = section(ruleShape);

const proposedRuleSchema = section({
  ...ruleShape,
  /** In the last run that tried it. */
  result: z.enum(['untested', 'held', 'broken']),
});

export type RulePlay = z.output<typeof rulePlaySchema>;
export type StoredRule = z.output<typeof storedRuleSchema>;
export type ProposedRule = z.output<typeof proposedRuleSchema>;

export function ruleId({ id, when, expect, remember, helpers }: StoredRule): string {
  return id ?? shortId(redactJson([when, expect, remember, ...Object.values(helpers ?? {})]));
}

function shortId(essence: unknown): string {
  return (hashText(canonical(essence)) % 36 ** 8).toString(36).padStart(8, '0');
}

export function sentencesOf({ sentence }: Pick<StoredRule, 'sentence'>): string[] {
  return [sentence].flat();
}

export function ruleName(rule: StoredRule): string {
  return oneLine(rule.title ?? (sentencesOf(rule)[0] as string), 120);
}

/** The sentence of a rule that stands for a bug, where the docs have none. */
export function sentenceAgainst(bug: string): string {
  return `Never again: ${oneLine(bug, 300)}`;
}

export function readRules(file: string, shownAs = file): StoredRule[] {
  return (
    parseStored(file, section({ version: z.literal(1), rules: z.array(storedRuleSchema) }), { shownAs })?.rules ?? []
  );
}

export function writeRulesFile(file: string, rules: readonly (StoredRule | ProposedRule)[]): void {
  const keys = Object.keys(proposedRuleSchema.shape) as (keyof ProposedRule)[];
  const ordered = rules.map((rule) => Object.fromEntries(keys.map((key) => [key, (rule as ProposedRule)[key]])));
  try {
    // A play takes one line, so that the rules stay readable. No line break is inside a string of JSON.
    const text = JSON.stringify({ version: 1, rules: redactJson(ordered) }, null, 2).replace(
      /\n {8}\{\n.*?\n {8}\}/gs,
      (play) => `\n        ${JSON.stringify(JSON.parse(play))}`,
    );
    writeStored(file, `${text}\n`);
  } catch (cause) {
    throw new TaskError('store', `${file} could not be written: ${messageOf(cause)}`, { cause });
  }
}

export function proposedRulesFile(outputDir: string, game: string): string {
  return join(outputDir, 'rules', `${slug(game)}-${shortId(game)}.json`);
}

export function readProposedRules(file: string): ProposedRule[] {
  return parseStored(file, section({ version: z.literal(1), rules: z.array(proposedRuleSchema) }))?.rules ?? [];
}
