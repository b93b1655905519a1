import type { Action, Json } from '../../contract/game.ts';
import { actionText } from '../../contract/step.ts';

/** An action as a model is shown it. Parameters are named unless there is just one word: `row 0 2` could mean anything. */
export function wordingOf(action: Action): string {
  const { kind, ...params } = action;
  const entries = Object.entries(params);
  if (entries.length === 1 && typeof entries[0]?.[1] === 'string') return actionText(action);
  return [kind, ...entries.map(([name, value]) => `${name}=${paramText(value)}`)].join(' ');
}

/** `attack Bandit#b7`, which tells things of one name apart. */
export function wordingWithIds(action: Action, meaning: Action): string {
  const marked = Object.entries(meaning).map(([param, value]) => [
    param,
    value === action[param] ? value : `${value}#${action[param]}`,
  ]);
  return wordingOf(Object.fromEntries(marked));
}

export function paramText(value: Json | undefined): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
