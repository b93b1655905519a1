import { TaskError } from '../game/errors.ts';

interface Registry {
  /** By name, the values that a stored action may ask to have back. */
  values: Map<string, string>;
  /** Every way in which a secret may be written, with what is shown instead. */
  forms: Map<string, string>;
  unnamed: number;
  pattern?: RegExp;
}

// One for the process, since a runner may load the package twice.
const shared = globalThis as { [key: symbol]: Registry | undefined };
const KEY = Symbol.for('gametask.secrets');
shared[KEY] ??= { values: new Map(), forms: new Map(), unnamed: 0 };
const registry: Registry = shared[KEY];

const SHORTEST = 4;
// Local model servers are given keys such as "none", which are words and no secrets.
const SHORTEST_CREDENTIAL = 8;
const SHORTEST_FRAGMENT = 12;
const CREDENTIAL_HEADER = /auth|token|key|secret|cookie|session|password|signature/i;

/**
 * Marks a value, and returns it. The game gets the value itself; routes, prompts and reports get `[secret:name]`.
 * The name defaults to that of the environment variable that holds the value.
 */
export function secret(value: string | undefined, name?: string): string {
  if (typeof value !== 'string' || value.length < SHORTEST) {
    const problem = value ? `must be a string of at least ${SHORTEST} characters` : 'is not set';
    throw new TaskError('settings', `${name ? `the secret "${name}"` : 'a secret'} ${problem}`);
  }
  if ([...registry.values.values()].includes(value)) return value;
  const variable = Object.keys(process.env).find((key) => process.env[key] === value);
  const wanted = (name ?? variable ?? String(++registry.unnamed)).replace(/[^\w.-]/g, '_');
  let free = wanted;
  for (let count = 2; registry.values.has(free); count++) free = `${wanted}-${count}`;
  registry.values.set(free, value);
  register(value, `[secret:${free}]`);
  return value;
}

/** For a key that belongs to a connection. Unlike a `secret`, no action can have it back. */
export function hideCredential(value: string | undefined): void {
  if (value && value.length >= SHORTEST_CREDENTIAL && !registry.forms.has(value)) register(value, '[secret]');
}

export function hideHeaders(headers: Record<string, string> | undefined): void {
  for (const [name, value] of Object.entries(headers ?? {})) {
    if (!CREDENTIAL_HEADER.test(name)) continue;
    const parts = /cookie/i.test(name)
      ? value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1))
      : [value.replace(/^\w+ +/, '')];
    for (const part of parts) hideCredential(part.trim());
  }
}

/** Call it before shortening or escaping the text. */
export function redact(text: string): string {
  const pattern = currentPattern();
  if (!pattern) return text;
  let result = '';
  let from = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { length, shown } = longestAt(text, match.index);
    result += text.slice(from, match.index) + shown;
    from = pattern.lastIndex = match.index + length;
  }
  return result + text.slice(from);
}

/** Redacts every string and key of plain data. The value itself comes back if there are no secrets. */
export function redactJson<T>(value: T): T {
  return currentPattern() ? mapStrings(value, redact) : value;
}

/** As JSON would give it back, and with no secret in it. */
export function plain<T>(data: T): T {
  return redactJson(JSON.parse(JSON.stringify(data)));
}

/** Puts marked secrets back into an action or setup that was stored, or that a model wrote. */
export function revealJson<T>(value: T): T {
  if (registry.values.size === 0) return value;
  return mapStrings(value, (text) =>
    text.replace(/\[secret:([\w.-]+)\]/g, (whole, name: string) => registry.values.get(name) ?? whole),
  );
}

function register(value: string, shown: string): void {
  const bytes = Buffer.from(value);
  const encoded = [JSON.stringify(value).slice(1, -1), encodeURIComponent(bytes.toString())];
  for (const form of [...encoded, bytes.toString('base64').replace(/=+$/, '')]) registry.forms.set(form, '[secret]');
  registry.forms.set(value, shown);
  registry.pattern = undefined;
}

/** It matches the first half of each secret, since a game or a server may cut short what it echoes. */
function currentPattern(): RegExp | undefined {
  hideCredential(process.env.OPENAI_API_KEY);
  if (registry.forms.size === 0) return undefined;
  registry.pattern ??= new RegExp(
    [...registry.forms.keys()]
      .map((form) => form.slice(0, fragmentOf(form)).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
      .join('|'),
    'g',
  );
  return registry.pattern;
}

function fragmentOf({ length }: string): number {
  return Math.min(length, Math.max(SHORTEST_FRAGMENT, length >> 1));
}

function longestAt(text: string, index: number): { length: number; shown: string } {
  let best = { length: 0, shown: '' };
  for (const [form, shown] of registry.forms) {
    let length = 0;
    while (length < form.length && form[length] === text[index + length]) length++;
    if (length < fragmentOf(form)) continue;
    const whole = length === form.length;
    if (length > best.length || (whole && length === best.length)) best = { length, shown: whole ? shown : '[secret]' };
  }
  return best;
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)])) as T;
}
