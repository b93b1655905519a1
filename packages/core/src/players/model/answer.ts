import * as z from 'zod';
import type { Action, Json } from '../../contract/game.ts';
import { isRecord, type JsonRecord } from '../../lib/paths.ts';
import { oneLine } from '../../lib/text.ts';
import type { Prompt } from '../../llm/question.ts';
import { ACTION_KEYS, PLAN_KEYS, THOUGHT_KEYS } from '../../perception/english/answers.ts';
import { modelOf } from '../../session/model-client.ts';
import type { Session } from '../../session/session.ts';
import { wordingOf } from './action-catalog.ts';
import { OPERATIONS, type Operation, type OperationName, operationSchema } from './operations.ts';

const MOST_OPERATIONS = 500;
const LONGEST_NOTES = 1900;
const LONGEST_BARE_ACTION = 60;

export interface PlanRequest {
  name: string;
  operations: readonly OperationName[];
  prompt: (room: number) => Prompt;
  deadline?: number;
}

export interface Plan {
  notes: string;
  plan: Operation[];
  /** What could not be used, to tell the model. */
  problems: string[];
}

export function planSchema(operations: readonly OperationName[]): z.ZodType<Omit<Plan, 'problems'>> {
  return z.object({ notes: z.string().max(LONGEST_NOTES), plan: z.array(operationSchema(operations)) });
}

/** An item that is malformed is left out, and costs the model none of the others. */
export async function requestPlan<State>(
  session: Session<State>,
  { operations, ...request }: PlanRequest,
): Promise<Plan> {
  const problems = new Set<string>();
  const { value, problem } = await modelOf(session).ask({
    ...request,
    schema: planSchema(operations),
    tidy: (answer) => tidyPlan(answer, operations, problems),
    takesAStart: true,
    isShownInPrompt: true,
    repairs: 0,
  });
  if (value) return { ...value, problems: [...problems] };
  session.notes.add('model: an answer was invalid');
  return { notes: '', plan: [], problems: [`Your answer was invalid: ${problem}.`] };
}

/** Reads the shapes that models give when no schema holds them: other names, step objects, action objects, prose. */
function tidyPlan(answer: unknown, operations: readonly OperationName[], problems: Set<string>): unknown {
  const fields = isRecord(answer) ? answer : {};
  const listed = firstOf(fields, PLAN_KEYS);
  const items = [listed ?? (typeof answer === 'string' ? actionLines(answer) : (answer as Json))].flat();
  const schema = operationSchema(operations);
  const plan = items.slice(0, MOST_OPERATIONS).flatMap((item) => {
    const tidied = isRecord(item) && 'op' in item ? withoutNulls(item) : stepIn(item);
    if (schema.safeParse(tidied).success) return [tidied];
    const known = isRecord(item) && operations.find((name) => name === item.op);
    const error = known && OPERATIONS[known].fields.safeParse(tidied).error;
    const why = error ? z.prettifyError(error) : 'it is none of the items that a plan may hold now';
    problems.add(`Left out ${oneLine(JSON.stringify(item), 80)}: ${oneLine(why)}.`);
    return [];
  });
  if (listed === undefined && plan.length === 0) return answer;
  const notes = firstOf(fields, ['notes', ...THOUGHT_KEYS]);
  return { notes: typeof notes === 'string' ? notes.slice(0, LONGEST_NOTES) : '', plan };
}

function stepIn(item: Json | undefined, depth = 0): string {
  if (!isRecord(item)) return typeof item === 'string' ? item.trim() : '';
  if (typeof item.kind === 'string') return wordingOf(item as Action);
  const action = depth > 1 ? '' : stepIn(firstOf(item, ACTION_KEYS), depth + 1);
  const until = String(firstOf(item, ['times', 'repeat', 'until']) ?? '');
  const times = /^(\d+)(?: times)?$/.exec(until)?.[1];
  const parts = [times ? `x${times}` : until && `until ${until}`, item.expect && `expect ${item.expect}`];
  return action && [action, ...parts].filter(Boolean).join(' ');
}

function withoutNulls(item: JsonRecord): JsonRecord {
  return Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
}

function firstOf(fields: JsonRecord, keys: readonly string[]): Json | undefined {
  return keys.map((key) => fields[key]).find((value) => value !== undefined && value !== null);
}

/** `Action: go north`, or a bare `go north`. */
function actionLines(prose: string): string[] {
  const marked = [...prose.matchAll(/^action: *(.+)$/gim)].map(([, action]) => action as string);
  return marked.length > 0 || prose.length > LONGEST_BARE_ACTION ? marked : [prose];
}
