import type { Step } from '../../contract/step.ts';
import type { Random } from '../../lib/random.ts';
import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Sample, Transition } from '../search/sample.ts';
import type { Option } from '../search/world-model.ts';
import type { Returns } from './returns.ts';
import type { Rollouts } from './rollouts.ts';

/** A fall in worth as large as this means that a part of the goal has been lost. */
const RUIN = 4;

/** Searches where planning has stalled: it goes back to a promising state, and plays on from it by chance (Go-Explore). */
export class Explorer<State> {
  /** The actions left before it gives way to planning again, unless it finds something. */
  left = 0;

  private readonly observer: Observer<State>;
  private readonly returns: Returns<State>;
  private readonly rollouts: Rollouts<State>;
  private readonly random: Random;
  private patience = 0;
  /** The share of first tries from a state that have led to another not seen before. */
  private openness = 1;
  private isFirstTry = false;
  /** The actions left of this rollout, and the best state that it has been in. */
  private stepsLeft = 0;
  private peak: Sample<State> | undefined;
  private best: Sample<State> | undefined;

  constructor(observer: Observer<State>, returns: Returns<State>, rollouts: Rollouts<State>, random: Random) {
    this.observer = observer;
    this.returns = returns;
    this.rollouts = rollouts;
    this.random = random;
  }

  /** Whether lines of play meet so often that every state may be tried. */
  private get isSmall(): boolean {
    return this.openness < 0.7;
  }

  begin(patience: number): void {
    this.left = this.patience = patience;
    this.restart(0);
  }

  /** Starts a rollout, which is longer if it cost more to get to. */
  restart(cost: number): void {
    this.rollouts.restart();
    this.peak = this.observer.sample;
    this.stepsLeft = 3 + 10 * this.random() + 3 * cost;
  }

  learn(transition: Transition<State>, option: Option, novelty: number): void {
    const { returns } = this;
    const [worthBefore, worthAfter] = [returns.worthOf(transition.from), returns.worthOf(transition.to)];
    this.rollouts.learn(transition, option, { worthBefore, worthAfter, discovery: novelty + 0.1 * Number(returns.archive.isNew) * returns.archive.current.novelty }, novelty > 0.05);
    this.left -= this.isSmall ? 0.4 : 1;
    this.stepsLeft--;
    if (transition.to.offers.size === 0) return;
    const { isNew } = returns.archive;
    if (this.isFirstTry && option.failures === 0) this.openness += (Number(isNew) - this.openness) / 40;
    this.isFirstTry = false;
    if (this.isSmall && isNew && this.left > 0) this.left = Math.min(this.patience, this.left + 15);
    if (!this.best || worthAfter > returns.worthOf(this.best) + 0.1) {
      this.best = transition.to;
      if (this.left > 0) this.left = Math.min(this.patience, this.left + 20);
    }
    const peak = this.peak ? returns.worthOf(this.peak) : worthAfter;
    if (worthAfter > peak) this.peak = transition.to;
    if (worthAfter > peak + 0.1 || novelty >= 0.15) this.stepsLeft = Math.max(this.stepsLeft, 5);
    else if (worthAfter < peak - RUIN && returns.archive.current.saved) this.stepsLeft = Math.min(this.stepsLeft, 2);
  }

  /** The label to take, or the step to go back to. `affordable` is the most that a return may cost, if any is allowed. */
  next(affordable: number | undefined): Label | Step<State> | undefined {
    const { returns } = this;
    const cell = returns.archive.current;
    const untried = returns.untried(cell);
    let isSpent = this.stepsLeft <= 0 || cell.sample.offers.size === 0;
    if (untried.length === 0 || (isSpent && this.random() < (this.isSmall ? 0.97 : 0.15))) {
      const frontier = returns.frontier(affordable !== undefined);
      if (frontier?.first) return frontier.first;
      if (frontier && frontier.cell !== cell) return returns.take(frontier.cell);
      if (frontier) isSpent = false;
    }
    if (isSpent && affordable !== undefined) {
      const step = returns.fallback(affordable, cell.sample.offers.size > 0);
      if (step) return step;
    }
    if (isSpent) this.restart(3);
    this.isFirstTry = untried.length > 0;
    return this.rollouts.choose(cell, untried);
  }
}
