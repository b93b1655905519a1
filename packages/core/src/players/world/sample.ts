import type { Action } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import type { Thing } from './leaves.ts';
import type { Operator } from './operator.ts';
import type { Values, VariableChange } from './variables.ts';

/** A step as the world model reads it. */
export interface StepSample<State = unknown> {
  step: Step<State>;
  /** Undefined where a line of play begins. */
  parent: StepSample<State> | undefined;
  operator: Operator | undefined;
  target: Thing | undefined;
  values: Values;
  changes: VariableChange[];
  /** What is on offer. Of several actions with one label, it holds the one whose target is nearest. */
  menu: Map<Operator, Action>;
  /** The things that some action has named. */
  things: Thing[];
}
