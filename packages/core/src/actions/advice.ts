import type { ActionPattern } from './forbid.ts';

/** A user's relevance rule: in such a state, lean to these actions or away from them. */
export interface Advice<State> {
  when?: (state: State) => boolean;
  prefer?: ActionPattern<State>;
  avoid?: ActionPattern<State>;
}
