import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import type { Label } from './labels.ts';
import type { Values, Variable } from './variables.ts';

/** A step as the search reads it. */
export interface Sample<State = unknown> {
  readonly step: Step<State>;
  readonly values: Values;
  /** Each label on offer, with the action that stands for it here. */
  readonly offers: Map<Label, Action>;
}

/** One action, and what came of it. */
export interface Transition<State = unknown> {
  readonly from: Sample<State>;
  readonly to: Sample<State>;
  readonly label: Label;
  /** By how much each variable changed. */
  readonly changes: Map<Variable, number>;
  /** It only went back to an earlier state, as undo does. */
  readonly rewinds: boolean;
}
