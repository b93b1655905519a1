import type { Action, Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { type Key, valueAt } from '../../lib/paths.ts';
import { itemNameOf } from './variables.ts';

const MOST_CHANGES = 100;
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
    for (const { keys, field } of step.changes.slice(0, MOST_CHANGES)) {
      const name = field.split('[')[0] as string;
      if (seen.has(name) || this.logs.has(name)) continue;
      seen.add(name);
      const depth = keys.findIndex((key) => typeof key === 'number');
      const path = depth < 0 ? keys : keys.slice(0, depth);
      const [before, after] = [valueAt(step.previous, path), valueAt(step.state, path)];
      if (!Array.isArray(before) || !Array.isArray(after)) continue;
      if (after.length < before.length) {
        this.shrunk.add(name);
        this.findIndex(step.action, path, before, after);
      } else if (!this.shrunk.has(name) && hasSlid(before, after)) this.logs.add(name);
    }
  }

  isInLog(field: string): boolean {
    return this.logs.has(field.split(/[[#]/)[0] as string);
  }

  /** The action with each index replaced by the name of its item, or the same action if it has none. */
  resolve(action: Action, state: unknown): Action {
    if (this.indexed.size === 0) return action;
    let resolved = action;
    for (const [param, value] of Object.entries(action)) {
      const path = typeof value === 'number' && this.indexed.get(`${action.kind} ${param}`);
      const name = path && itemNameOf(valueAt(state, [...path, value]) ?? null);
      if (name) resolved = { ...resolved, [param]: name };
    }
    return resolved;
  }

  /** A kind of action that is offered with the same indices as a known one is about the same list. */
  private shareIndexes(actions: readonly Action[]): void {
    for (const [key, path] of actions.length > MOST_CHANGES ? [] : this.indexed) {
      const [kind, param = ''] = key.split(' ');
      const indices = (of: string | undefined): Json[] => actions.flatMap((action) => (action.kind === of ? (action[param] ?? []) : []));
      const known = indices(kind);
      for (const other of known.length > 1 ? new Set(actions.map((action) => action.kind)) : []) {
        if (!this.indexed.has(`${other} ${param}`) && String(indices(other)) === String(known)) this.indexed.set(`${other} ${param}`, path);
      }
    }
  }

  private findIndex(action: Action, path: Key[], before: Json[], after: Json[]): void {
    if (before.length !== after.length + 1 || new Set(before.map(itemNameOf)).size < 2) return;
    const params = Object.keys(action).filter((param) => {
      const rest = before.filter((_, index) => index !== action[param]);
      return typeof action[param] === 'number' && areAlike(rest, after);
    });
    if (params.length === 1) this.indexed.set(`${action.kind} ${params[0]}`, path);
  }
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
  return one.length === other.length && one.every((item, index) => item === other[index] || JSON.stringify(item) === JSON.stringify(other[index]));
}
