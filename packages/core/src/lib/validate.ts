import type * as z from 'zod';
import { splitPath } from './paths.ts';
import type { Change } from './snapshot.ts';
import { askRule, callUser } from './user-code.ts';

/** One way in which a state or a change is not allowed. */
export interface Problem {
  check: 'schema' | 'denied' | 'not-allowed' | 'rule';
  /** The path at fault, or the rule's name. */
  subject: string;
  message: string;
}

/** Paths such as `player.gold` or `npcs[].hp`, each with all that lies under it. `*` is any one key. */
export interface Permission {
  /** Without it, all that is not denied is allowed. */
  allow?: readonly string[];
  /** Wins over `allow`. */
  deny?: readonly string[];
}

export function checkSchema(schema: z.ZodType, value: unknown): Problem[] {
  const result = callUser('schema', (given) => schema.safeParse(given), value);
  return (result.error?.issues ?? []).map(({ path, message }) => ({
    check: 'schema',
    subject: path.map((key, at) => (typeof key === 'number' ? `[${key}]` : `${at ? '.' : ''}${String(key)}`)).join(''),
    message: message.replace(/^Invalid input: /, ''),
  }));
}

/** Compiles a permission into a check of changes. */
export function permissionChecker({
  allow,
  deny = [],
}: Permission): (changes: readonly Pick<Change, 'path' | 'before' | 'after'>[]) => Problem[] {
  const allowed = allow?.map(splitPath);
  const denied = deny.map(splitPath);
  return (changes) =>
    changes.flatMap(({ path, before, after }): Problem[] => {
      const keys = splitPath(path);
      // Replacing or removing a parent also changes the denied value inside it.
      const touches = (pattern: string[]): boolean =>
        agree(pattern, keys) && [before, after].some((value) => reaches(value, pattern.slice(keys.length)));
      const broken = denied.findIndex(touches);
      if (broken >= 0) return [{ check: 'denied', subject: path, message: `"${deny[broken]}" is denied` }];
      if (!allowed || allowed.some((pattern) => pattern.length <= keys.length && agree(pattern, keys))) return [];
      return [
        {
          check: 'not-allowed',
          subject: path,
          message: `${allow?.length ? `only ${allow.join(', ')}` : 'nothing'} may change`,
        },
      ];
    });
}

/** The rules that do not hold. A rule that throws is an error of its author's, reported under `setting`. */
export function checkRules<Args extends unknown[]>(
  setting: string,
  rules: Readonly<Record<string, (...args: Args) => boolean>>,
  ...args: Args
): Problem[] {
  const problems: Problem[] = [];
  for (const [name, rule] of Object.entries(rules)) {
    if (!askRule(`${setting} "${name}"`, rule, ...args)) {
      problems.push({ check: 'rule', subject: name, message: `"${name}" does not hold` });
    }
  }
  return problems;
}

function agree(pattern: string[], keys: string[]): boolean {
  return pattern.every((key, at) => at >= keys.length || key === '*' || key === keys[at]);
}

/** Whether a value has anything at a path. */
export function reaches(value: unknown, [key, ...rest]: string[]): boolean {
  if (key === undefined) return true;
  if (typeof value !== 'object' || value === null) return false;
  const any = key === '*' || Array.isArray(value);
  return Object.entries(value).some(([name, child]) => (any || name === key) && reaches(child, rest));
}
