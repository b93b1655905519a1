import * as z from 'zod';
import { TaskError } from '../lib/errors.ts';
import { parseOrExplain } from '../lib/parse.ts';
import { section } from '../lib/schema.ts';
import { redactJson, revealJson } from '../lib/secrets.ts';
import { lineByLine, readStored, writeStored } from '../lib/stored-file.ts';

export type Value = string | number | boolean | null;
export type Requirement = Value | { atLeast: number };
/** By path in the state, such as `quests.cull.status` or `inventory[key].count`. */
export type Requirements = Record<string, Requirement>;

export interface Milestone {
  name: string;
  /** What becomes true. An amount need only be held. */
  when?: Requirements;
  /** In place of `when`: an image, from the file's folder. */
  screen?: string;
  /** It may also come before the milestone above it. */
  anyOrder?: boolean;
  /** The actions that reached it. This and the next two only help to say whose fault a failure is. */
  by?: string[];
  /** What held just before. */
  given?: Requirements;
  /** How often the action had to be taken. */
  tries?: number;
}

/** What every passing trace goes through. */
export interface Milestones {
  goal?: string;
  /** How many traces it was learned from. */
  traces?: number;
  milestones: Milestone[];
  /** What holds, or shows, at the end. */
  end?: Requirements;
  endScreen?: string;
  /** The first values of paths in `given`, for a trace that never changes them. */
  start?: Record<string, Value>;
}

const MILESTONES_VERSION = 1;
const MOST_MILESTONES = 500;

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const conditions = z.record(
  z.string(),
  z.union([value, z.strictObject({ atLeast: z.number() })], 'expected a plain value or { "atLeast": number }'),
);
const milestone = section({
  name: z.string().min(1),
  when: conditions.optional(),
  screen: z.string().min(1).optional(),
  anyOrder: z.boolean().optional(),
  by: z.array(z.string()).optional(),
  given: conditions.optional(),
  tries: z.int().positive().optional(),
}).refine(
  ({ when = {}, screen }) => Object.keys(when).length > 0 !== (screen !== undefined),
  'expected either "when" or "screen"',
);
const milestonesSchema = section({
  version: z.literal(MILESTONES_VERSION),
  goal: z.string().optional(),
  traces: z.int().optional(),
  milestones: z
    .array(milestone)
    .min(1)
    .max(MOST_MILESTONES)
    .refine(
      (list) => new Set(list.map(({ screen }) => !screen)).size < 2,
      '"when" and "screen" cannot be mixed in one file',
    ),
  end: conditions.optional(),
  endScreen: z.string().optional(),
  start: z.record(z.string(), value).optional(),
});

export function requireMilestones(path: string, shownAs: string): Milestones {
  const data = readStored(path, shownAs, MILESTONES_VERSION);
  if (!data) throw new TaskError('store', `${shownAs} does not exist; gametask learn writes it`);
  return revealJson(parseOrExplain(milestonesSchema, data, shownAs, 'store'));
}

export async function writeMilestones(path: string, milestones: Milestones): Promise<void> {
  if (milestones.milestones.length === 0) {
    throw new TaskError('settings', 'the traces have nothing in common, so there is no milestone to write');
  }
  const data = { version: MILESTONES_VERSION, ...redactJson(milestones) };
  parseOrExplain(milestonesSchema, data, 'the learned milestones', 'store');
  writeStored(path, lineByLine(data));
}

export function meets(condition: Requirement, actual: Value | undefined): boolean {
  // An editor may save accents in another form than the game does.
  if (typeof condition === 'string' && typeof actual === 'string') return actual.normalize() === condition.normalize();
  return isAmount(condition) ? typeof actual === 'number' && actual >= condition.atLeast : actual === condition;
}

export function isAmount(condition: Requirement): condition is { atLeast: number } {
  return typeof condition === 'object' && condition !== null;
}

/** `bag`, for `bag[key]` or `bag[key].id` being `key`: the condition says only that the list holds that item. */
export function listHolding(path: string, condition: Requirement): string | undefined {
  const [, list, item] = /^(.*)\[([^\]]*)\](?:\.\w+)?$/.exec(path) ?? [];
  return item === condition ? list : undefined;
}

export function requirementText(path: string, condition: Requirement): string {
  const list = listHolding(path, condition);
  if (list !== undefined) return `${list} has ${condition}`;
  return isAmount(condition) ? `${path} is at least ${condition.atLeast}` : `${path} is ${condition}`;
}
