// Checks are the first release's form of a rule: comparisons after one exact line of play. None is made any more.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Action, Json } from '../contract/game.ts';
import { isAction } from '../contract/observation.ts';
import { messageOf, TaskError } from '../lib/errors.ts';
import { parseStored, writeStored } from '../lib/stored-file.ts';

const checkAction = z.custom<Action>(isAction, 'expected an action with a "kind"');

const comparisonSchema = z.strictObject({
  /** A path in the state, or `$text`, `$offers`, `$refused` or `$place`. */
  path: z.string().min(1),
  op: z.enum(['=', '!=', '<', '<=', '>', '>=', '+=', 'has', 'lacks']),
  value: z.union([z.string(), z.number(), z.boolean(), z.null(), z.strictObject({ path: z.string().min(1) })]),
});

const storedCheckSchema = z
  .object({
    id: z.string().min(1),
    game: z.string(),
    /** The title of the hunt that replays it. */
    hunt: z.string(),
    rule: z.object({ file: z.string(), sentence: z.string() }),
    /** Absent if it holds for every seed. */
    seed: z.int().optional(),
    setup: z.custom<Json>().optional(),
    /** From a fresh game. */
    moves: z
      .array(z.object({ action: checkAction, meaning: checkAction.optional(), refused: z.boolean().optional() }))
      .min(1),
    /** How many of the last moves a `+=` is measured over. */
    over: z.int().positive(),
    expect: z.array(comparisonSchema).min(1),
    /** Whether the game passed it when it was proposed. */
    held: z.boolean(),
  })
  .refine(({ over, moves }) => over <= moves.length, '"over" must not exceed the number of moves');

const checksFileSchema = z.object({ version: z.literal(1), checks: z.array(storedCheckSchema) });

export type StoredCheck = z.output<typeof storedCheckSchema>;
export type CheckComparison = z.output<typeof comparisonSchema>;

export function readChecks(file: string): StoredCheck[] {
  return parseStored(file, checksFileSchema)?.checks ?? [];
}

export function readProposedChecks(outputDir: string): StoredCheck[] {
  const folder = join(outputDir, 'checks');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.sort().flatMap((name) => readChecks(join(folder, name)));
}

export function writeChecks(file: string, checks: readonly StoredCheck[]): void {
  try {
    writeStored(file, `${JSON.stringify({ version: 1, checks }, null, 2)}\n`);
  } catch (cause) {
    throw new TaskError('store', `${file} could not be written: ${messageOf(cause)}`, { cause });
  }
}

export function checkText(comparisons: readonly CheckComparison[]): string {
  const texts = comparisons.map(({ path, op, value }) => {
    if (path === '$refused') return value ? 'refused' : 'not refused';
    if (op === '+=' && Number(value) < 0) return `${path} -= ${-Number(value)}`;
    return `${path.replace(/^\$/, '')} ${op} ${comparedPath(value) ?? JSON.stringify(value)}`;
  });
  return texts.join(' and ');
}

export function comparedPath(value: CheckComparison['value']): string | undefined {
  return typeof value === 'object' ? value?.path : undefined;
}

/** Against a number, a missing value is 0 and a list is its length. Text ignores case. */
const CHECK_OPERATORS = String.raw`
const amount = (x) => (Array.isArray(x) ? x.length : Number(x ?? 0));
const isRecord = (x) => typeof x === 'object' && x !== null && !Array.isArray(x);
const plain = (x, like) => (Array.isArray(like) ? String(x).replace(/[[\]"'\s]/g, '') : String(x ?? null)).toLowerCase();
const equal = (x, y) => (typeof y === 'number' ? Math.abs(amount(x) - y) < 1e-6 : !isRecord(x) && plain(x, x) === plain(y, x));
const has = (x, y) => typeof x === 'string' ? plain(x).includes(plain(y))
  : Array.isArray(x) ? x.some((item) => equal(item, y)) || isRecord(at(x, '[' + y + ']')) : Boolean(at(x, '[' + y + ']'));`;

/** A comparison in the language of rules. `known` is its left side, where only perception can tell that. */
export function migratedComparison({ path, op, value }: CheckComparison, known?: Json): string {
  const read = (side: string, at: string): string => `at(${side}, ${JSON.stringify(at)})`;
  const left = known === undefined ? read('after', path) : JSON.stringify(known);
  const other = comparedPath(value);
  const right = other === undefined ? JSON.stringify(value) : read('after', other);
  const tests: Partial<Record<typeof op, string>> = {
    '=': `equal(${left}, ${right})`,
    '!=': `!equal(${left}, ${right})`,
    '+=': `equal(amount(${left}) - amount(${read('before', path)}), Number(${right}))`,
    has: `has(${left}, String(${right}))`,
    lacks: `!has(${left}, String(${right}))`,
  };
  return `${CHECK_OPERATORS}\nreturn ${tests[op] ?? `amount(${left}) ${op} Number(${right})`};`;
}
