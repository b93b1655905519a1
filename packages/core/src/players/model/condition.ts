import * as z from 'zod';
import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord } from '../../lib/paths.ts';
import { oneLine } from '../../lib/text.ts';
import { parsed } from '../../llm/answer.ts';
import { bucket } from '../../perception/body.ts';
import type { Perception } from '../../perception/perception.ts';
import { childNamed, resolvePath, valueNamed } from './lookup.ts';
import { wordingOf } from './wording.ts';

/** What a model expects, as data: nothing that it writes is ever run as code. */
export const conditionSchema = z.strictObject({
  /** A path in the state, `$text` for what the game said, `$offers` for its list of actions, or `$refused`. */
  path: z.string().min(1),
  /** `+=` is the change from before the action. */
  op: z.enum(['=', '!=', '<', '<=', '>', '>=', '+=', 'has', 'lacks']),
  value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
});

export type Condition = z.output<typeof conditionSchema>;

/** The steps that a condition is judged between. */
export type Span<State> = { from: Step<State>; to: Step<State> };

export const CONDITION_HELP =
  'A condition is "PATH OP VALUE" with a path from the state. OP is =, !=, <, <=, >, >=, += or -= (changes by), has or lacks. Join several with "and".';

const LONGEST = 400;
const CLAUSE = /(?:"(?:\\.|[^"\\])*"|(?! and |&&|;).)+/g;
const COMPARISON = /^(.+?) ?(!=|[<>+-]=|={1,3}|[<>]|(?<= )(?:is not|is|has|lacks|contains)(?= )) ?(.+)$/;
const SYNONYMS: Record<string, string> = {
  '==': '=',
  '===': '=',
  is: '=',
  'is not': '!=',
  contains: 'has',
  '-=': '+=',
};
const BUCKETS = ['low', 'medium', 'high'];

/** The clauses that can be read. Prose gives none. */
export function parseConditions(text: string): Condition[] {
  const clauses = text.slice(0, LONGEST).replace(/\s+/g, ' ').match(CLAUSE) ?? [];
  return clauses.flatMap((raw): Condition[] => {
    const clause = raw
      .trim()
      .replace(/^(?:and |&+ ?)/, '')
      .replace(/(?<!\b(?:is|not|has|lacks)|=) (low|medium|high)$/, ' = $1');
    if (/^(?:not )?refused$/.test(clause)) return [{ path: '$refused', op: '=', value: clause === 'refused' }];
    const [, path, op = '', written = ''] = COMPARISON.exec(clause) ?? [];
    // Read as one long value, "a = 1 or b = 2" would never hold.
    if (/^[^"']* (?:or|\|\|) /.test(written)) return [];
    const literal = parsed(written.replace(/^\+/, '')) ?? (written === 'null' ? null : written.replace(/^'|'$/g, ''));
    const { data } = conditionSchema.safeParse({
      path: path === 'text' || path === 'offers' ? `$${path}` : path,
      op: SYNONYMS[op] ?? op,
      value: op === '-=' && typeof literal === 'number' ? 0 - literal : literal,
    });
    return data && (typeof data.value === 'number' || !/^[<>+]/.test(data.op)) ? [data] : [];
  });
}

export function conditionText({ path, op, value }: Condition): string {
  if (path === '$refused') return value ? 'refused' : 'not refused';
  if (op === '+=' && Number(value) < 0) return `${path} -= ${-Number(value)}`;
  return `${path.replace(/^\$/, '')} ${op} ${JSON.stringify(value)}`;
}

/** With the state's own paths. A condition on something that the state does not have can be neither true nor false. */
export function resolveConditions<State>(
  perception: Perception<State>,
  conditions: readonly Condition[],
  { from, to }: Span<State>,
): Condition[] {
  return conditions.flatMap((condition) => {
    if (condition.path === '$offers' && !to.actions) return [];
    if (condition.path.startsWith('$')) return [condition];
    const path = resolvePath(perception, condition.path, [to, from]);
    if (path !== undefined) return [{ ...condition, path }];
    return condition.path === 'place' && perception.place(to) !== undefined ? [{ ...condition, path: '$place' }] : [];
  });
}

export function holds<State>(perception: Perception<State>, condition: Condition, span: Span<State>): boolean {
  const { op, value } = condition;
  const actual = actualValue(perception, condition, span.to);
  // Games often drop a count that reaches zero.
  const amount = (count: Json | undefined): number => (Array.isArray(count) ? count.length : Number(count ?? 0));
  switch (op) {
    case '=':
    case '!=': {
      const same = typeof value === 'number' ? isNear(amount(actual), value) : sameWords(actual ?? null, value);
      return same === (op === '=');
    }
    case '<':
      return amount(actual) < Number(value);
    case '<=':
      return amount(actual) <= Number(value);
    case '>':
      return amount(actual) > Number(value);
    case '>=':
      return amount(actual) >= Number(value);
    case '+=':
      return isNear(amount(actual) - amount(actualValue(perception, condition, span.from)), Number(value));
    default:
      return contains(actual, String(value)) === (op === 'has');
  }
}

/** What the condition's path held, for a prompt or a report. */
export function observed<State>(perception: Perception<State>, condition: Condition, span: Span<State>): string {
  if (condition.path === '$refused') return span.to.rejected ? 'refused' : 'not refused';
  const shown = (step: Step<State>): string => {
    const value = actualValue(perception, condition, step);
    if (typeof value !== 'object' || value === null) return oneLine(JSON.stringify(value) ?? 'missing', 120);
    // A part of it may be hidden, and facts leave those out.
    const parts = perception.facts(step).filter(({ path }) => path.startsWith(condition.path));
    return oneLine(`{${parts.slice(0, 20).map((part) => `${part.path.slice(condition.path.length)}=${part.value}`)}}`);
  };
  const before = condition.op === '+=' ? `${shown(span.from)} -> ` : '';
  return `${condition.path.replace(/^\$/, '')} ${before}${shown(span.to)}`;
}

function actualValue<State>(
  perception: Perception<State>,
  { path, value }: Condition,
  step: Step<State>,
): Json | undefined {
  if (path === '$text') return step.text;
  if (path === '$refused') return step.rejected;
  if (path === '$offers') return step.actions?.map((action) => wordingOf(perception.meaning(action, step))).join(' | ');
  if (path === '$place') return perception.place(step);
  const actual = valueNamed(step.state, path);
  if (!BUCKETS.includes(value as string) || typeof actual === 'string') return actual;
  const vital = perception.vitals(step).find((own) => own.path.startsWith(path) || path.endsWith(own.path));
  return vital ? bucket(vital.value, vital.max) : actual;
}

function contains(whole: Json | undefined, part: string): boolean {
  if (typeof whole === 'string') return whole.toLowerCase().includes(part.toLowerCase());
  if (Array.isArray(whole) && whole.some((item) => sameWords(item, part))) return true;
  const child = childNamed(whole, part);
  return Array.isArray(whole) ? isRecord(child) : Boolean(child);
}

function sameWords(one: Json, other: Json): boolean {
  // A list is written as the prompt shows it: `[desk, rug]`.
  const plain = (value: Json): string => (Array.isArray(one) ? String(value).replace(/[[\]"'\s]/g, '') : String(value));
  return !isRecord(one) && plain(one).toLowerCase() === plain(other).toLowerCase();
}

function isNear(one: number, other: number): boolean {
  return Math.abs(one - other) < 1e-6;
}
