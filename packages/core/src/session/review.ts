import type { Check } from '../contract/oracle.ts';
import type { Step } from '../contract/step.ts';

export type Reviewer<State> = (steps: readonly Step<State>[]) => Check<State> | undefined;

/** A step holds its whole line of play in memory, so a long run is reviewed only this far. */
const MAX_STEPS = 10_000;
/** A step in which a crowd moved counts as several. */
const CHANGES_A_STEP = 100;

/** Keeps a run's steps for the oracles that review them after play. */
export class Review<State> {
  /** Each with the actions that the run had spent by then. */
  readonly steps = new Map<Step<State>, number>();
  /** What the last review learned, which judges the steps of proofs too. */
  checks: Check<State>[] = [];
  private readonly reviewers: Reviewer<State>[] = [];
  private heard = 0;
  private reviewed = 0;

  add(reviewer: Reviewer<State>): void {
    this.reviewers.push(reviewer);
  }

  hear(step: Step<State>, spent: number): void {
    if (this.reviewers.length > 0 && this.heard < MAX_STEPS && step.by !== 'return') this.steps.set(step, spent);
    this.heard += Math.max(1, step.changes.length / CHANGES_A_STEP);
  }

  get isDue(): boolean {
    return this.steps.size > this.reviewed;
  }

  run(): void {
    this.reviewed = this.steps.size;
    this.checks = this.reviewers.flatMap((reviewer) => reviewer([...this.steps.keys()]) ?? []);
  }
}
