import * as z from 'zod';
import type { Step } from '../contract/step.ts';
import { TaskError } from '../lib/errors.ts';
import { userFunction } from '../lib/schema.ts';
import { askGoal, callUser } from '../lib/user-code.ts';
import { Hints } from './goal-hints.ts';

export interface GoalInput<State> {
  goal: string;
  done: (state: State, step: Step<State>) => boolean;
  /** A number that rises as the goal comes nearer, in place of what is inferred from `done`. */
  progress?: (state: State) => number;
}

export const goalShape = { goal: z.string().min(1), done: userFunction, progress: userFunction.optional() };

export class Goal<State> {
  readonly text: string;
  readonly done: GoalInput<State>['done'];
  readonly progress: GoalInput<State>['progress'];
  /** Where play for this goal began: the reset, or a later step in a scripted test. */
  readonly start: Step<State>;
  readonly hints: Hints<State>;

  constructor({ goal, done, progress }: GoalInput<State>, start: Step<State>) {
    this.text = goal;
    this.done = done;
    this.progress = progress;
    this.start = start;
    this.hints = new Hints((state, step) => done(state, this.asSeen(step)), String(done));
  }

  reached(step: Step<State>): boolean {
    if (step.fault || step.number < this.start.number) return false;
    return askGoal('done', this.done, step.state, this.asSeen(step));
  }

  /** The user's own measure, if there is one. */
  progressAt({ state, number }: Step<State>): number | undefined {
    if (!this.progress || number < this.start.number) return undefined;
    const score = callUser('progress', this.progress, state);
    if (Number.isFinite(score)) return score;
    throw new TaskError('predicate', `progress must return a number, but returned ${score}`);
  }

  /** For `done`, the first state is the one in which this goal was set. */
  asSeen(step: Step<State>): Step<State> {
    return this.start.number === 0 ? step : { ...step, first: this.start.state };
  }

  /** A test whose goal holds already would pass whatever the game did. */
  checkNotReached(): void {
    const { start } = this;
    const unmoved = {
      ...start,
      previous: start.state,
      first: start.state,
      action: { kind: '$reset' },
      text: start.number > 0 ? '' : start.text,
    };
    if (askGoal('done', this.done, start.state, unmoved)) {
      throw new TaskError('predicate', 'done held before any action, so the task would test nothing');
    }
  }
}
