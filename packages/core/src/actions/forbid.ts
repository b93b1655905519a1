import type { Action } from '../game/contract.ts';
import { askUser } from '../game/errors.ts';
import { canonical } from '../game/hash.ts';
import { actionText } from '../game/step.ts';

/** A kind, part of an action, a pattern over its words (`say quit`), or a test. */
export type ActionPattern<State> = string | RegExp | Partial<Action> | ((action: Action, state: State) => boolean);

export function matches<State>(pattern: ActionPattern<State>, action: Action, state: State, setting: string): boolean {
  if (typeof pattern === 'string') return action.kind === pattern || actionText(action) === pattern;
  if (typeof pattern === 'function') return askUser(setting, () => pattern(action, state));
  if (pattern instanceof RegExp) return actionText(action).search(pattern) >= 0;
  return Object.entries(pattern).every(([param, value]) => canonical(action[param]) === canonical(value));
}

export function forbids<State>(patterns: readonly ActionPattern<State>[], action: Action, state: State): boolean {
  return patterns.some((pattern) => matches(pattern, action, state, 'forbid'));
}
