import type { QuantityChange } from '../../contract/effects.ts';
import type { Json } from '../../contract/game.ts';
import type { FindingKind, OracleContext, Violation } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { memoize } from '../../lib/memoize.ts';
import { holds, identityOf, isRecord } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { wordsIn } from '../../perception/english/words.ts';

const MAX_SETS = 20_000;
const MAX_LISTINGS = 4;

export function suspicion(kind: FindingKind, evidence: Omit<Violation, 'kind' | 'status'>): Violation {
  return { kind, status: 'suspected', ...evidence };
}

/** A move was made, and the game took it. */
export function isAccepted({ passive, rejected, fault, before }: Step<unknown>): boolean {
  return !passive && !rejected && !fault && before !== undefined;
}

/** The accepted steps of a line of play, from this one back, among its last `count` steps. */
export function movesBack<State>(last: Step<State>, count: number): Step<State>[] {
  const steps: Step<State>[] = [];
  for (let step: Step<State> | undefined = last; step && last.number - step.number < count; step = step.before)
    if (isAccepted(step)) steps.push(step);
  return steps;
}

/** The changes that are the action's own doing, and do not follow every action. */
export function ownChanges({ effects, perception }: OracleContext<unknown>, step: Step<unknown>): Change[] {
  return effects(step).changes.filter(({ field }) => !perception.isAmbient(field));
}

export function ownQuantities({ effects, perception }: OracleContext<unknown>, step: Step<unknown>): QuantityChange[] {
  return effects(step).quantities.filter(({ field, isThing }) => isThing || !perception.isAmbient(field));
}

export function pathsOf(changes: readonly { path: string }[]): string[] {
  return changes.map(({ path }) => path);
}

export const wordsOf: (name: string) => string[] = memoize(wordsIn);

/** Whether a path or a text has every word of a name. */
export function mentions(text: string, name: string): boolean {
  const words = wordsOf(name);
  return words.length > 0 && words.every((word) => wordsOf(text).includes(word));
}

/** What has been seen under each key, such as the verbs that have changed a field. */
export class Seen<Value = string> {
  private readonly sets = new Map<string, Set<Value>>();

  add(key: string, value: Value): void {
    const set = this.sets.get(key) ?? new Set();
    if (set.size < MAX_SETS && this.sets.size < MAX_SETS) this.sets.set(key, set.add(value));
  }

  has(key: string, value: Value): boolean {
    return this.sets.get(key)?.has(value) ?? false;
  }

  some(key: string, test: (value: Value) => boolean): boolean {
    for (const value of this.sets.get(key) ?? []) if (test(value)) return true;
    return false;
  }

  count(key: string): number {
    return this.sets.get(key)?.size ?? 0;
  }
}

/** What a state says about one thing: a record that names it, or a value stored under its name. */
export interface Listing {
  path: string;
  /** The path without the thing's own name, which its like share. */
  field: string;
  value: Json;
}

export function listingsOf(state: unknown, name: string): Listing[] {
  const listings: Listing[] = [];
  const visit = (value: Json, path: string, field: string): void => {
    if (typeof value !== 'object' || listings.length >= MAX_LISTINGS || !holds(value, name)) return;
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) visit(item, `${path}[${identityOf(item) ?? index}]`, `${field}[]`);
    } else if (isRecord(value)) {
      if (field.endsWith('[]') && Object.values(value).includes(name)) listings.push({ path, field, value });
      const dot = path === '' ? '' : '.';
      for (const [key, child] of Object.entries(value)) {
        if (key === name) listings.push({ path: path + dot + key, field: `${field}${dot}*`, value: child });
        else visit(child, path + dot + key, field + dot + key);
      }
    }
  };
  visit(state as Json, '', '');
  return listings;
}
