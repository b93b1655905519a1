import { TaskError } from './errors.ts';
import { openRelay, relay } from './secret-relay.ts';
import { findSecrets, HIDDEN, SHORTEST_SECRET } from './secret-search.ts';

interface Registry {
  /** By name, the values that a stored action may ask to have back. */
  values: Map<string, string>;
  /** By value, what is shown instead. */
  forms: Map<string, string>;
  unnamed: number;
  /** Set in a runner's main process, which has nobody to relay to. */
  collects?: boolean;
}

// One for the process, since a runner may load the package twice.
const sharedSecrets = globalThis as { [key: symbol]: Registry | undefined };
const SECRETS_KEY = Symbol.for('gametask.secrets');
sharedSecrets[SECRETS_KEY] ??= { values: new Map(), forms: new Map(), unnamed: 0 };
const registry: Registry = sharedSecrets[SECRETS_KEY];

// Local model servers are given keys such as "none", which are words and no secrets.
const SHORTEST_CREDENTIAL = 8;
const PLACEHOLDER = /(\[secret(?::[\w.-]+)?\])/;
const CREDENTIAL_HEADER = /auth|token|key|secret|cookie|session|password|signature/i;

/**
 * Marks a value, and returns it. The game gets the value itself; routes, prompts and reports get `[secret:name]`.
 * The name defaults to that of the environment variable that holds the value.
 */
export function secret(value: string | undefined, name?: string): string {
  if (typeof value !== 'string' || value.length < SHORTEST_SECRET) {
    const problem = value ? `must be a string of at least ${SHORTEST_SECRET} characters` : 'is not set';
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
  if (value && value.length >= SHORTEST_CREDENTIAL && !registry.forms.has(value)) register(value, HIDDEN);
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
  if (!anySecrets()) return text;
  // Text is often redacted twice, and a name may hold its own secret.
  return text
    .split(PLACEHOLDER)
    .map((part, index) => (index % 2 === 1 && isOurs(part) ? part : hideIn(part)))
    .join('');
}

/** Redacts every string and key of plain data. The value itself comes back if there are no secrets. */
export function redactJson<T>(value: T): T {
  return anySecrets() ? mapStrings(value, redact) : value;
}

/** For an error that a runner holds, and will go on to print or store. */
export function redactInPlace(value: unknown, seen = new Set<unknown>()): void {
  if (typeof value !== 'object' || value === null || seen.has(value) || !anySecrets()) return;
  seen.add(value);
  for (const key of Object.getOwnPropertyNames(value)) {
    const item: unknown = Reflect.get(value, key);
    if (typeof item === 'string') Reflect.set(value, key, redact(item));
    else redactInPlace(item, seen);
  }
}

/** For a runner's main process. Returns the way to learn the secrets that its workers have marked so far. */
export function collectSecrets(file: string): () => void {
  registry.collects = true;
  const relayed = openRelay(file);
  return () => {
    for (const [value, shown] of relayed()) if (!registry.forms.has(value)) register(value, shown);
  };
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
  // A parser may echo its input in one case. A plain word in another case is more likely just that word.
  const cases =
    value.length >= SHORTEST_CREDENTIAL && /\P{L}/u.test(value) ? [value.toLowerCase(), value.toUpperCase()] : [];
  for (const form of cases) if (!registry.forms.has(form)) registry.forms.set(form, HIDDEN);
  registry.forms.set(value, shown);
  if (!registry.collects) relay([value, shown]);
}

function anySecrets(): boolean {
  hideCredential(process.env.OPENAI_API_KEY);
  return registry.forms.size > 0;
}

function isOurs(placeholder: string): boolean {
  return [...registry.forms.values()].includes(placeholder);
}

function hideIn(text: string): string {
  const spans = findSecrets(text, registry.forms).toSorted(
    (a, b) => a.start - b.start || b.end - a.end || Number(a.shown === HIDDEN) - Number(b.shown === HIDDEN),
  );
  let result = '';
  let from = 0;
  for (const { start, end, shown } of spans) {
    if (end <= from) continue;
    result += start < from ? HIDDEN : text.slice(from, start) + shown;
    from = end;
  }
  return result + text.slice(from);
}

function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)])) as T;
}
