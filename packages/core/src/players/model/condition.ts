import * as z from 'zod';
import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord, splitPath } from '../../lib/paths.ts';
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
  /** A literal, or another path to compare with. */
  value: z.union([z.string(), z.number(), z.boolean(), z.null(), z.strictObject({ path: z.string().min(1) })]),
});

export type StateCondition = z.output<typeof conditionSchema>;

/** The steps that a condition is judged between. */
export type StepSpan<State> = { from: Step<State>; to: Step<State> };

export const CONDITION_HELP =
  'A condition is "PATH OP VALUE" with a path from the state. VALUE is a literal or another path, with no arithmetic. OP is =, !=, <, <=, >, >=, += or -= (changes by), has or lacks. Join several with "and".';

const LONGEST_CONDITION = 400;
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
const PATH = /^[\p{L}_](?:[\p{L}\p{N}_.-]|\[[^\]]*\])*$/u;

/** The clauses that can be read. Prose gives none. An unquoted word counts as a path until `resolveConditions` has seen the state. */
export function parseConditions(text: string): StateCondition[] {
  const clauses = text.slice(0, LONGEST_CONDITION).replace(/\s+/g, ' ').match(CLAUSE) ?? [];
  return clauses.flatMap((raw): StateCondition | StateCondition[] => {
    const clause = raw
      .trim()
      .replace(/^(?:and |&+ ?)/, '')
      .replace(/(?<!\b(?:is|not|has|lacks)|=) (low|medium|high)$/, ' = $1');
    if (/^(?:not )?refused$/.test(clause)) return [{ path: '$refused', op: '=', value: clause === 'refused' }];
    const [, path, op = '', written = ''] = COMPARISON.exec(clause) ?? [];
    // Read as one long value, "a = 1 or b = 2" would never hold.
    if (/^[^"']* (?:or|\|\|) /.test(written)) return [];
    const unquoted = PATH.test(written) ? { path: written } : written.replace(/^'|'$/g, '');
    const literal = parsed(written.replace(/^\+/, '')) ?? (written === 'null' ? null : unquoted);
    const { data } = conditionSchema.safeParse({
      path: path === 'text' || path === 'offers' ? `$${path}` : path,
      op: SYNONYMS[op] ?? op,
      value: op === '-=' && typeof literal === 'number' ? 0 - literal : literal,
    });
    if (!data || typeof data.value === 'number') return data ?? [];
    return data.op === '+=' || (isOrdering(data) && otherPath(data) === undefined) ? [] : [data];
  });
}

export function formatCondition(condition: StateCondition): string {
  const { path, op, value } = condition;
  if (path === '$refused') return value ? 'refused' : 'not refused';
  if (op === '+=' && Number(value) < 0) return `${path} -= ${-Number(value)}`;
  return `${path.replace(/^\$/, '')} ${op} ${otherPath(condition) ?? JSON.stringify(value)}`;
}

/** The paths in the state that it reads. */
export function statePaths(condition: StateCondition): string[] {
  return [condition.path, otherPath(condition) ?? []].flat().filter((path) => !path.startsWith('$'));
}

export function otherPath({ value }: StateCondition): string | undefined {
  return typeof value === 'object' ? value?.path : undefined;
}

function isOrdering({ op }: StateCondition): boolean {
  return /^[<>]/.test(op);
}

/**
 * With the state's own paths. A condition is left out if it can be neither true nor false: it names something that the
 * state does not have, or compares values of different types.
 */
export function resolveConditions<State>(
  perception: Perception<State>,
  conditions: readonly StateCondition[],
  span: StepSpan<State>,
): StateCondition[] {
  return conditions.flatMap((written) => {
    const path = resolveLeft(perception, written.path, span);
    if (path === undefined) return [];
    const [after, before] = [span.to, span.from].map((step) => actualValue(perception, { ...written, path }, step));
    const value = resolveRight(perception, written, after ?? before, span.to);
    if (value === undefined) return [];
    const condition = { ...written, path, value };
    const other = otherPath(condition);
    const right = other === undefined ? value : valueNamed(span.to.state, other);
    // A step that turns a number into text is still judged.
    const lefts = [span.to, span.from].map((step) => actualValue(perception, condition, step));
    return lefts.some((left) => isComparable(condition, left, right)) ? condition : [];
  });
}

function resolveLeft<State>(
  perception: Perception<State>,
  path: string,
  { from, to }: StepSpan<State>,
): string | undefined {
  if (path.startsWith('$')) return path === '$offers' && !to.actions ? undefined : path;
  const place = path === 'place' && perception.place(to) !== undefined ? '$place' : undefined;
  return resolvePath(perception, path, [to, from]) ?? place;
}

/** Tells `hp = maxHp`, where the word is a path, from `room = cellar`, where it is text. */
function resolveRight<State>(
  perception: Perception<State>,
  condition: StateCondition,
  actual: Json | undefined,
  at: Step<State>,
): StateCondition['value'] | undefined {
  const word = otherPath(condition);
  if (word === undefined) return condition.value;
  if (BUCKETS.includes(word) || sameWords(actual ?? null, word)) return word;
  const path = resolvePath(perception, word, [at]);
  if (isOrdering(condition) || typeof actual === 'number' || typeof actual === 'boolean') return path && { path };
  const [head = '', ...rest] = splitPath(word);
  if (rest.length > 0 && resolvePath(perception, head, [at])) return path && { path };
  const isTextField = path === word && /=/.test(condition.op) && typeof valueNamed(at.state, word) === 'string';
  return isTextField ? { path } : word;
}

function isComparable({ op }: StateCondition, left: Json | undefined, right: Json | undefined): boolean {
  if (typeof right === 'object' && right !== null) return false;
  if (op === 'has' || op === 'lacks' || (right === null && /^!?=/.test(op))) return true;
  const isAmount = (value: Json | undefined): boolean =>
    typeof value === 'number' || Array.isArray(value) || !Number.isNaN(Number(value ?? 0));
  if (typeof right === 'number' || /^[<>]/.test(op)) return isAmount(left) && isAmount(right);
  if (typeof left === 'boolean') return /^(?:true|false)$/i.test(String(right));
  return typeof left === 'number' ? isAmount(right) : !isRecord(left);
}

export function conditionHolds<State>(
  perception: Perception<State>,
  condition: StateCondition,
  span: StepSpan<State>,
): boolean {
  const { op } = condition;
  const other = otherPath(condition);
  const value = other === undefined ? condition.value : (valueNamed(span.to.state, other) ?? null);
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
export function observed<State>(
  perception: Perception<State>,
  condition: StateCondition,
  span: StepSpan<State>,
): string {
  if (condition.path === '$refused') return span.to.rejected ? 'refused' : 'not refused';
  const shown = (step: Step<State>): string => {
    const value = actualValue(perception, condition, step);
    if (typeof value !== 'object' || value === null) return oneLine(JSON.stringify(value) ?? 'missing', 120);
    // A part of it may be hidden, and facts leave those out.
    const parts = perception.facts(step).filter(({ path }) => path.startsWith(condition.path));
    return oneLine(`{${parts.slice(0, 20).map((part) => `${part.path.slice(condition.path.length)}=${part.value}`)}}`);
  };
  const before = condition.op === '+=' ? `${shown(span.from)} -> ` : '';
  const other = otherPath(condition);
  const compared =
    other === undefined ? '' : ` with ${other} ${oneLine(String(valueNamed(span.to.state, other)), 120)}`;
  return `${condition.path.replace(/^\$/, '')} ${before}${shown(span.to)}${compared}`;
}

function actualValue<State>(
  perception: Perception<State>,
  { path, value }: StateCondition,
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
