import * as z from 'zod';
import type { Action, Json } from '../../contract/game.ts';
import { isRecord, type JsonRecord } from '../../lib/paths.ts';
import { ACTION_KEYS, PLAN_KEYS, THOUGHT_KEYS } from '../../perception/english/answers.ts';
import { wordingOf } from './wording.ts';

const MOST_STEPS = 60;
const MOST_RULES = 4;
const LONGEST_IN_PLAN = 400;
// llama.cpp drops the whole grammar, and says so only in its log, if one length nears 2000.
export const LONGEST_THOUGHT = 1200;

// The lengths also bound what a server's grammar lets a small model ramble on for.
export const phrase = z.string().max(LONGEST_IN_PLAN);

export const plannedSteps = z
  .array(z.object({ action: phrase.describe('its kind, then its parameters'), until: phrase, expect: phrase }))
  .max(MOST_STEPS);

export const STEPS_HELP = `- action: worded like those on offer. Later steps may name actions that are not on offer yet. A name without its #id means any thing of that name.
- until: "" to act once, or repeat until "3 times", "gone" (its target is) or a condition.
- expect: a condition that you are sure should hold afterwards, or "".`;

export const planSchema = z.object({
  thought: z.string().max(LONGEST_THOUGHT),
  plan: plannedSteps,
  rules: z.array(z.object({ when: phrase, action: phrase })).max(MOST_RULES),
});

export const reflectionSchema = planSchema.extend({ bug: phrase, confidence: z.number() });

export type PlannedStep = z.output<typeof plannedSteps>[number];
export type Plan = z.output<typeof planSchema>;
export type StandingRule = Plan['rules'][number];

/** Reads the shapes that models give when no schema holds them: other names, bare strings, action objects, prose. */
export function tidyPlan(answer: unknown): unknown {
  const fields = isRecord(answer) ? answer : {};
  const listed = firstOf(fields, PLAN_KEYS);
  const plan = tidySteps(listed ?? (typeof answer === 'string' ? actionLines(answer) : (answer as Json)));
  if (listed === undefined && plan.length === 0) return answer;
  return {
    thought: tidyPhrase(firstOf(fields, THOUGHT_KEYS), LONGEST_THOUGHT),
    plan,
    rules: recordsIn(fields.rules)
      .slice(0, MOST_RULES)
      .map((rule) => ({ when: tidyPhrase(rule.when), action: actionIn(rule) })),
    bug: tidyPhrase(fields.bug),
    confidence: tidyConfidence(fields.confidence),
  };
}

export function tidySteps(listed: Json | undefined): PlannedStep[] {
  return [listed ?? []]
    .flat()
    .slice(0, MOST_STEPS)
    .map((item) => {
      const fields = isRecord(item) && !('kind' in item) ? item : {};
      const times = firstOf(fields, ['times', 'repeat', 'until']);
      return {
        action: actionIn(item),
        until: typeof times === 'number' ? `${times} times` : tidyPhrase(times),
        expect: tidyPhrase(firstOf(fields, ['expect', 'expected'])),
      };
    })
    .filter(({ action }) => action !== '');
}

export function tidyPhrase(value: Json | undefined, longest = LONGEST_IN_PLAN): string {
  if (Array.isArray(value)) return tidyPhrase(value.filter((part) => typeof part === 'string').join(' and '));
  return typeof value === 'string' ? value.trim().slice(0, longest) : '';
}

/** From 0 to 1, though some models answer in percent. */
export function tidyConfidence(value: Json | undefined): number {
  const number = Number(value) || 0;
  return Math.max(0, Math.min(1, number > 1 ? number / 100 : number));
}

export function recordsIn(value: unknown): JsonRecord[] {
  return [value].flat().filter(isRecord);
}

function actionIn(item: Json | undefined, depth = 0): string {
  if (!isRecord(item)) return tidyPhrase(item);
  if (typeof item.kind === 'string') return tidyPhrase(wordingOf(item as Action));
  return depth > 1 ? '' : actionIn(firstOf(item, ACTION_KEYS), depth + 1);
}

function firstOf(fields: JsonRecord, keys: readonly string[]): Json | undefined {
  return keys.map((key) => fields[key]).find((value) => value !== undefined && value !== null);
}

/** `Action: go north`, or a bare `go north`. */
function actionLines(prose: string): string[] {
  const marked = [...prose.matchAll(/^action: *(.+)$/gim)].map(([, action]) => action as string);
  return marked.length > 0 || prose.length > 60 ? marked : [prose];
}
