import type { Bound } from '../../search/conditions.ts';
import type { Point } from '../../search/geometry.ts';
import type { Variable } from '../../search/variables.ts';
import type { Option, Place } from '../../search/world-model.ts';

/** Something worth working towards: to take an option, to meet a bound, to see a place again or to go to a point. */
export interface Target {
  /** What its disappointments are counted under. */
  key: unknown;
  value: number;
  reason: string;
  option?: Option;
  needs?: Bound[];
  /** The option is to be taken even if what it seems to need is not met. */
  isTest?: boolean;
  bound?: Bound;
  place?: Place;
  point?: Point;
}

/** The value of a bound that `done` wants. An ordinary action that has never been tried has about 0.5. */
export const GOAL_VALUE = 30;

/** The bound that any move of a variable one way meets. */
export function beyond(variable: Variable, sign: 1 | -1, from: number = variable.now): Bound {
  return { variable, sign, value: from + sign * 1e-3 };
}
