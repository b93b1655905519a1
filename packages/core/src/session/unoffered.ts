import type { Step } from '../contract/step.ts';

const REFUSALS_FOR_EACH_ACCEPTED = 3;

/**
 * A game promises nothing about actions that it did not offer: many trust their menu, or throw. So what follows from
 * one is never confirmed, and is reported only of a game that refuses most others.
 */
export class UnofferedActions {
  private readonly refusedKinds = new Set<string>();
  private readonly acceptedKinds = new Set<string>();
  private refusals = 0;

  /** Counts a new step, and gives its `acceptedUnoffered`. */
  accepted(step: Step<unknown>, changedState: () => boolean): boolean {
    if (step.before?.acceptedUnoffered) return true;
    if (!step.unoffered) return false;
    const accepted = !!step.fault || step.errors.length > 0 || (!step.rejected && changedState());
    if (accepted) this.acceptedKinds.add(step.action.kind);
    else if (step.by === 'probe') {
      this.refusals++;
      this.refusedKinds.add(step.action.kind);
    }
    return accepted;
  }

  /** Whether the game refuses most of them. */
  get guarded(): boolean {
    const accepted = this.acceptedKinds.size;
    return this.refusals >= accepted * REFUSALS_FOR_EACH_ACCEPTED && this.refusedKinds.size >= accepted;
  }

  get worthTrying(): boolean {
    return this.acceptedKinds.size < 2 || this.guarded;
  }
}
