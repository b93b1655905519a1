import type { Action, Json } from '@gametask/core/base';
import * as z from 'zod';

export type State = Record<string, Record<string, Json>>;

/** What a path holds, times a factor, plus a constant. A list stands for its length. */
const reading = z.strictObject({ of: z.string(), times: z.number().optional(), plus: z.number().optional() });
const operand = z.union([z.number(), z.string(), z.boolean(), reading]);

const test = z.strictObject({
  path: z.string(),
  is: z.enum(['=', '!=', '<', '<=', '>', '>=', 'has', 'lacks']),
  value: operand,
});

const effect = z.strictObject({
  op: z.enum(['set', 'add', 'push', 'pull', 'toggle']),
  path: z.string(),
  value: operand.optional(),
  min: operand.optional(),
  max: operand.optional(),
  /** The result of `add` is taken modulo this. */
  wrap: z.int().positive().optional(),
});

const action = z.looseObject({ kind: z.string().min(1) }) as z.ZodType<Action>;

/** In a path or a text, `{a.b}` stands for what `a.b` holds. */
export const ruleSchema = z.strictObject({
  id: z.string().min(1),
  /** With an action, the rule is a move that is offered while `when` holds. Without one, it reacts to moves. */
  action: action.optional(),
  /** The ids or action kinds of the moves that it reacts to. The default is all. */
  after: z.array(z.string()).optional(),
  when: z.array(test).default([]),
  /** Applied before `needs` are checked. */
  upfront: z.array(effect).optional(),
  /** A move that is offered is still refused, in these words, unless each test holds. */
  needs: z.array(z.strictObject({ test, otherwise: z.string() })).default([]),
  effects: z.array(effect).default([]),
  say: z.string().default(''),
});

export const blueprintSchema = z.strictObject({
  name: z.string().min(1),
  title: z.string(),
  genre: z.string(),
  intro: z.string(),
  start: z.record(z.string(), z.record(z.string(), z.json())) as z.ZodType<State>,
  rules: z.array(ruleSchema).max(2000),
  won: z.array(test).min(1),
  lost: z.array(test).optional(),
  tasks: z.array(z.strictObject({ goal: z.string(), done: z.array(test).min(1) })),
});

export const routeSchema = z.array(action);

export type Operand = z.output<typeof operand>;
export type Test = z.output<typeof test>;
export type Effect = z.output<typeof effect>;
export type Rule = z.output<typeof ruleSchema>;
export type Need = Rule['needs'][number];

/** A whole game as data. */
export type Blueprint = z.output<typeof blueprintSchema>;
