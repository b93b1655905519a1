import type { Action } from '../game/contract.ts';
import { type Random, seededRandom } from '../game/random.ts';
import type { Session } from '../game/session.ts';
import type { Step } from '../game/step.ts';
import { wordsIn } from '../perception/words.ts';
import type { Goal } from '../task/goal.ts';
import type { Move, Player } from './player.ts';

/** The player that needs no model. It learns from every step of the session, whoever took it. */
export class Planner<State> implements Player<State> {
  /** Actions since the last sign of progress: a nearer goal, or something not seen before. */
  sinceProgress = 0;
  readonly stop: () => void;
  private readonly session: Session<State>;
  private readonly goal: Goal<State> | undefined;
  private readonly random: Random;
  private readonly tries = new Map<string, number>();

  constructor(session: Session<State>, goal: Goal<State> | undefined, _forwardOnly: boolean) {
    this.session = session;
    this.goal = goal;
    this.random = seededRandom(session.settings.seed);
    const seen = new Set<number>();
    this.stop = session.onStep((step) => {
      this.sinceProgress = seen.size < seen.add(session.perception.key(step)).size ? 0 : this.sinceProgress + 1;
      if (step.before) this.tries.set(this.edge(step.action, step.before), this.count(step.action, step.before) + 1);
    });
  }

  /** Resolves once the docs are read. */
  readonly ready: Promise<void> = Promise.resolve();

  /** Sentences, such as a model draws from the docs, whose words make actions more relevant. */
  recommend(_texts: readonly string[]): void {}

  /** The actions on offer, best first. */
  rank(step: Step<State>): Action[] {
    const wanted = new Set(wordsIn(this.goal?.text ?? ''));
    const score = (action: Action): number =>
      wordsIn(this.session.perception.label(action, step)).filter((word) => wanted.has(word)).length / 2 -
      this.count(action, step) +
      this.random();
    const scored = this.session.offered(step).map((action) => ({ action, score: score(action) }));
    return scored.sort((a, b) => b.score - a.score).map(({ action }) => action);
  }

  async next(step: Step<State>): Promise<Move<State>> {
    const [action] = this.rank(step);
    return action ? { action, by: 'planner' } : { stop: { reason: 'over', message: 'no action is left' } };
  }

  private edge(action: Action, at: Step<State>): string {
    return `${this.session.perception.key(at)} ${this.session.perception.label(action, at)}`;
  }

  private count(action: Action, at: Step<State>): number {
    return this.tries.get(this.edge(action, at)) ?? 0;
  }
}
