import type { Step } from '../game/step.ts';

/** A value that follows one line of play, so that going back to an earlier step also takes the value back. */
export class Trail<Value> {
  // Loading a save makes a copy of its step, which shares this list.
  private readonly values = new WeakMap<object, Value>();

  at(step: Step<unknown> | undefined): Value | undefined {
    return step && this.values.get(step.violations);
  }

  set(step: Step<unknown>, value: Value): void {
    this.values.set(step.violations, value);
  }
}
