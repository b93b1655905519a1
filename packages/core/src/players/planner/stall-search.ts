import type { Step } from '../../contract/step.ts';
import type { Random } from '../../lib/random.ts';
import type { Label } from '../search/labels.ts';
import type { Observer } from '../search/observer.ts';
import type { Sample, Transition } from '../search/sample.ts';
import type { Variable } from '../search/variables.ts';
import type { Option } from '../search/world-model.ts';
import type { News } from './novelty.ts';
import type { Returns } from './returns.ts';
import type { Rollouts } from './rollouts.ts';

/** A fall in worth as large as this means that a part of the goal has been lost. */
const RUIN = 4;
const LONGEST_SCRIPT = 40;

/** Searches where planning has stalled: it goes back to a promising state, and plays on from it by chance (Go-Explore). */
export class StallSearch<State> {
  /** The actions left before it gives way to planning again, unless it finds something. */
  left = 0;

  private readonly observer: Observer<State>;
  private readonly returns: Returns<State>;
  private readonly rollouts: Rollouts<State>;
  private readonly random: Random;
  private patience = 0;
  /** The rest of the line that this rollout branched from, and the actions to take by chance before that. */
  private script: Label[] = [];
  private detour = 0;
  /** The cell that each action taken led to. */
  private readonly reached = new WeakMap<object, object>();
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
    const { observer } = this;
    const isWide = (variable: Variable): boolean =>
      variable.highest - variable.lowest > 20 && !observer.isRestless(variable);
    return this.openness < 0.7 && !observer.lasting.some(isWide);
  }

  begin(patience: number): void {
    this.left = this.patience = patience;
    this.script = [];
    this.restart(0);
  }

  /** Starts a rollout, which is longer if it cost more to get to. */
  restart(cost: number): void {
    this.rollouts.restart();
    this.peak = this.observer.sample;
    this.stepsLeft = 3 + 10 * this.random() + 3 * cost;
  }

  learn(transition: Transition<State>, option: Option, { all: novelty, lasting }: News): void {
    const { returns } = this;
    const [worthBefore, worthAfter] = [returns.worthOf(transition.from), returns.worthOf(transition.to)];
    const { isNew, current } = returns.archive;
    const discovery = novelty + (isNew ? 0.1 * current.novelty : 0);
    this.rollouts.learn(transition, option, { worthBefore, worthAfter, discovery }, novelty > 0.05);
    // Planning can make more of a discovery than chance can.
    if (lasting >= 0.7) this.left = 0;
    this.left -= this.isSmall ? 0.4 : 1;
    this.stepsLeft--;
    this.reached.set(transition.to.step.action, returns.archive.current);
    if (transition.to.offers.size === 0) return;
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
    else if (worthAfter < peak - RUIN && returns.archive.current.saved) {
      this.stepsLeft = Math.min(this.stepsLeft, 1);
      this.script = [];
    }
  }

  /** What a line of play did, without its refusals and loops. */
  private scriptOf(steps: readonly Step<State>[]): Label[] {
    const line: { label: Label; cell: object | undefined }[] = [];
    for (const { action, before, rejected } of steps) {
      if (rejected || !before) continue;
      const cell = this.reached.get(action);
      const earlier = line.findIndex((other) => cell !== undefined && other.cell === cell);
      if (earlier >= 0) line.length = earlier + 1;
      else line.push({ label: this.observer.offers.labelOf(action, before), cell });
    }
    return line.slice(0, LONGEST_SCRIPT).map(({ label }) => label);
  }

  /** After a short detour, a rollout may take up the line that it branched from, to see that turn out better. */
  private followScript(): Label | undefined {
    const { offers } = this.observer.sample;
    if (offers.size === 0) this.script = [];
    if (this.script.length === 0) return undefined;
    this.stepsLeft = Math.max(this.stepsLeft, 3);
    if (this.detour-- > 0) return undefined;
    const index = this.script.slice(0, 3).findIndex((label) => offers.has(label));
    if (index >= 0) return this.script.splice(0, index + 1).at(-1);
    if (this.detour % 3 === 0) this.script.shift();
    return undefined;
  }

  /** The label to take, or the step to go back to. `affordable` is the most that a return may cost, if any is allowed. */
  next(affordable: number | undefined): Label | Step<State> | undefined {
    const { returns } = this;
    const cell = returns.archive.current;
    const scripted = this.followScript();
    if (scripted) return scripted;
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
      this.script = step && !this.observer.place.square && this.random() < 0.7 ? this.scriptOf(returns.skipped) : [];
      this.detour = Math.floor(4 * this.random());
      if (this.detour === 0) this.script.splice(0, 1 + 2 * this.random());
      if (step) return step;
    }
    if (isSpent) this.restart(3);
    this.isFirstTry = untried.length > 0;
    return this.rollouts.choose(cell, untried);
  }
}
