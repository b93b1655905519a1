// What a model, a coding agent or a person at the command line can ask of an investigation.

import * as z from 'zod';

// llama.cpp drops the whole grammar, and says so only in its log, if one length nears 2000.
const shortText = z.string().max(1500);
const stepNumber = z.int().nonnegative();
/** A sentence of the docs, by its number or its words. */
const sentence = z.union([z.int(), shortText]);

const planStep = shortText.min(1);

export const STEP_HELP = `"take key": an action that is on offer by then. Things go by id or name, and a parameter left out may be anything: "buy", "move to=3"
"dig x3", "dig until state.ore>=5", "dig until gone" (while it works)
"heal if state.hp<9 | hit orc | approach orc until state.xp>0": each round, the first that the game takes. In "if", action is the candidate
"buy ore then ? haggle then sell ore x3": a sequence; "?" marks an optional step
"talk until text.includes('key')", "say if text.includes(action.word)": text is what the game said last
'give item="old key" to=Bo', "discard cards=[1,3]": quote a value of several words, and write a list as JSON`;

export const OPERATIONS = {
  back: {
    fields: z.object({ step: stepNumber }),
    example: { step: 12 },
    help: 'return to any numbered step',
  },
  restart: {
    fields: z.object({ seed: z.int().optional() }),
    example: { seed: 2 },
    help: 'a new game; leave the seed out for the usual one',
  },
  reach: {
    fields: z.object({ until: shortText, actions: z.int().positive().optional() }),
    example: { until: 'state.level>1', actions: 200 },
    help: 'let a search play until this holds. It is good at short hops and small puzzles, and poor at long plans',
  },
  force: {
    fields: z.object({ action: z.looseObject({ kind: z.string() }) }),
    example: { action: { kind: 'sell', item: 'key' } },
    help: 'send an action that is not on offer, to see that the game refuses it',
  },
  reload: {
    fields: z.object({}),
    example: {},
    help: 'save and load, which should change nothing then or later: play the same steps with it and without',
  },
  inspect: {
    fields: z.object({ path: shortText.optional(), step: stepNumber.optional() }),
    example: { path: 'foes[0]', step: 12 },
    help: 'show a part of the state; with no path, all of it and the offers; with no step, as it is by then',
  },
  search: {
    fields: z.object({ query: shortText.min(1) }),
    example: { query: 'potion price' },
    help: 'search the docs and sources',
  },
  screenshot: {
    fields: z.object({}),
    example: {},
    help: 'see the screen',
  },
  rule: {
    fields: z.object({
      sentence,
      when: shortText.optional(),
      expect: shortText.min(1),
      remember: shortText.optional(),
    }),
    example: { sentence: 7, when: "action.kind==='rest' && !refused", expect: 'after.hp===after.maxHp' },
    help: 'a rule that holds on every line of play. It is tried on the steps so far and then watches all play. "remember" is statements that may set fields of memory, which later steps can read',
  },
  report: {
    fields: z.object({
      step: stepNumber,
      title: z.string().min(1).max(400),
      sentence: sentence.optional(),
      when: shortText.optional(),
      expect: shortText.optional(),
      confidence: z.number().min(0).max(1).optional(),
    }),
    example: {
      step: 12,
      title: 'a pie costs 4, not 3',
      sentence: 4,
      when: "action.kind==='buy' && action.item==='pie' && !refused",
      expect: 'delta(s=>s.coins)===-3',
      confidence: 0.9,
    },
    help: 'a bug at a step that you were shown. "expect" must be false at that step, and true in a correct game wherever "when" is, on any line of play. Always give "when" ("true" for every step): the two are kept as the rule that catches this bug in later builds',
  },
  amend: {
    fields: z.object({
      id: z.string().min(1),
      withdraw: z.boolean().optional(),
      sameAs: z.string().optional(),
      title: z.string().max(400).optional(),
    }),
    example: { id: 'design-0a1b2c', withdraw: true, title: 'the rule forgot the discount' },
    help: 'withdraw a suspicion that is wrong, which deletes its rule, or a rule. For one that is true but shows the bug of another finding, give "sameAs", that finding\'s id, instead: its rule is kept. With neither, it gives a true finding a title that says what is wrong',
  },
} as const;

export type OperationName = keyof typeof OPERATIONS;

export type OperationOf<Name extends OperationName> = { op: Name } & z.output<(typeof OPERATIONS)[Name]['fields']>;

/** A text is a step to take. */
export type Operation = string | { [Name in OperationName]: OperationOf<Name> }[OperationName];

export function operationSchema(names: readonly OperationName[]): z.ZodType<Operation> {
  const objects = names.map((name) => z.object({ op: z.literal(name), ...OPERATIONS[name].fields.shape }));
  return z.union([planStep, ...objects]) as unknown as z.ZodType<Operation>;
}

export function operationsHelp(names: readonly OperationName[]): string {
  return names.map((op) => `${JSON.stringify({ op, ...OPERATIONS[op].example })}: ${OPERATIONS[op].help}`).join('\n');
}
