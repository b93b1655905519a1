import type { Action } from '../../contract/game.ts';
import { askUser } from '../../lib/user-code.ts';
import { type ActionPattern, matches } from '../../session/forbid.ts';

/** A user's relevance rule: in such a state, lean to these actions or away from them. */
export interface Advice<State> {
  when?: (state: State) => boolean;
  prefer?: ActionPattern<State>;
  avoid?: ActionPattern<State>;
}

export function adviceOn<State>(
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
