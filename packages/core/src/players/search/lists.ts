import type { Action, Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord, type Key, valueAt } from '../../lib/paths.ts';
import { itemNameOf } from './variables.ts';

const MOST_LOOKED_AT = 100;
const SHORTEST_LOG = 4;
const LONGEST_SLIDE = 3;

/** Learns which lists of the state are logs, and which ones an action's parameter is an index into. */
export class Lists {
  /** The fields of the lists that drop their oldest item for each new one. */
  readonly logs = new Set<string>();

  private readonly shrunk = new Set<string>();
  /** By an action's kind and parameter. */
  private readonly indexed = new Map<string, Key[]>();

  learn(step: Step<unknown>): void {
    this.shareIndexes(step.actions ?? []);
    const seen = new Set<string>();
    let isBound = false;
    for (const { keys, field } of step.changes.slice(0, MOST_LOOKED_AT)) {
      const name = outermostList(field);
      if (seen.has(name) || this.logs.has(name)) continue;
      seen.add(name);
      const depth = keys.findIndex((key) => typeof key === 'number');
      const path = depth < 0 ? keys : keys.slice(0, depth);
      const [before, after] = [valueAt(step.previous, path), valueAt(step.state, path)];
      if (!Array.isArray(before) || !Array.isArray(after)) continue;
      if (after.length < before.length) {
        this.shrunk.add(name);
        // Other lists may have shrunk as a result, as the foes do when a scroll is used.
        if (!isBound) isBound = this.findIndex(step, path, before, after);
      } else if (!this.shrunk.has(name) && hasSlid(before, after)) this.logs.add(name);
    }
  }

  /** Goes up whenever there is more to know. */
  get version(): number {
    return this.logs.size + this.indexed.size;
  }

  /** Whether a field lies in the same part of the state as a list that actions pick from. */
  isBesideIndexed(field: string): boolean {
    const [part] = field.split(/[.[]/);
    return [...this.indexed.values()].some(([top]) => top === part);
  }

  /** The action with each index replaced by the name of its item, or the same action if it has none. */
  resolve(action: Action, state: unknown): Action {
    let resolved = action;
    for (const param in action) {
      const value = action[param];
      const path = typeof value === 'number' && this.indexed.get(`${action.kind} ${param}`);
      const item = path ? valueAt(state, [...path, value]) : recordWithId(state, value);
      const name = item !== undefined && itemNameOf(item);
      if (name) resolved = { ...resolved, [param]: name };
    }
    return resolved;
  }

  /** A kind of action that is offered with the same indices as a known one is about the same list. */
  private shareIndexes(actions: readonly Action[]): void {
    for (const [key, path] of actions.length > MOST_LOOKED_AT ? [] : this.indexed) {
      const [kind, param = ''] = key.split(' ');
      const indices = (of: string | undefined): Json[] =>
        actions.flatMap((action) => (action.kind === of ? (action[param] ?? []) : []));
      const known = indices(kind);
      for (const other of known.length > 0 ? new Set(actions.map((action) => action.kind)) : []) {
        if (!this.indexed.has(`${other} ${param}`) && String(indices(other)) === String(known))
          this.indexed.set(`${other} ${param}`, path);
      }
    }
  }

  private findIndex({ action, before: from }: Step<unknown>, path: Key[], before: Json[], after: Json[]): boolean {
    const offered = from?.actions?.filter(({ kind }) => kind === action.kind).length;
    if (before.length !== after.length + 1 || (new Set(before.map(itemNameOf)).size < 2 && offered !== before.length))
      return false;
    const params = Object.keys(action).filter((param) => {
      const rest = before.filter((_, index) => index !== action[param]);
      return typeof action[param] === 'number' && areAlike(rest, after);
    });
    if (params.length === 1) this.indexed.set(`${action.kind} ${params[0]}`, path);
    return params.length === 1;
  }
}

/** The outermost list that a field lies in, or counts the items of. */
export function outermostList(field: string): string {
  return field.split(/[[#]/)[0] as string;
}

/** A generated id may also belong to a record that is in no list, such as the one job on offer. */
function recordWithId(state: unknown, id: Json | undefined): Json | undefined {
  if (typeof id !== 'string' || !/\d/.test(id) || !isRecord(state)) return undefined;
  return Object.values(state).find((part) => isRecord(part) && part.id === id);
}

function hasSlid(before: Json[], after: Json[]): boolean {
  if (before.length < SHORTEST_LOG || before.length !== after.length) return false;
  // The squares of a board may slide too.
  if (!before.every((item) => typeof item === 'object' || String(item).length > 1)) return false;
  for (let by = 1; by <= Math.min(LONGEST_SLIDE, before.length - 3); by++) {
    if (areAlike(before.slice(by), after.slice(0, -by)) || areAlike(before.slice(0, -by), after.slice(by))) {
      return new Set(before.map((item) => JSON.stringify(item))).size > 2;
    }
  }
  return false;
}

function areAlike(one: Json[], other: Json[]): boolean {
  return (
    one.length === other.length &&
    one.every((item, index) => item === other[index] || JSON.stringify(item) === JSON.stringify(other[index]))
  );
}
