import type { Advice } from '../contract/definition.ts';
import type { Action } from '../contract/game.ts';
import { askUser } from '../lib/user-code.ts';
import { matches } from '../session/forbid.ts';

export function leaningFor<State>(
  rules: readonly Advice<State>[],
  action: Action,
  state: State,
): 'prefer' | 'avoid' | undefined {
  const applying = rules.filter(({ when }) => !when || askUser('advice.when', when, state));
  return (['avoid', 'prefer'] as const).find((leaning) =>
    applying.some(
      ({ [leaning]: pattern }) => pattern !== undefined && matches(pattern, action, state, `advice.${leaning}`),
    ),
  );
}
