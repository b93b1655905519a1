import type { Step } from './step.ts';

/** A value that follows one line of play, so that going back to an earlier step also takes the value back. */
export class Trail<Value> {
  at(step: Step<unknown> | undefined): Value | undefined {
    return step?.trails.get(this) as Value | undefined;
  }

  set(step: Step<unknown>, value: Value): void {
    step.trails.set(this, value);
  }
}
