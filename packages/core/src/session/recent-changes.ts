import type { Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { type Change, snapshot } from '../lib/snapshot.ts';

const MANY = 200;
const MOST_KEPT = 50_000;

type Changes = readonly Change[];

/**
 * Where a crowd moves, a step's changes weigh more than its state, and every step is kept by those after it.
 * So only the latest of the long lists are held, and an older one is worked out again when it is asked for.
 */
export class RecentChanges {
  private readonly kept = new Map<object, Changes>();
  private count = 0;

  /** For a step that is not yet frozen. */
  bound<State>(step: Step<State>): Step<State> {
    const { changes, state, previous } = step;
    if (changes.length < MANY) return step;
    this.keep(step, changes);
    const get = (): Changes =>
      this.kept.get(step) ?? this.keep(step, Object.freeze(snapshot(state, previous as Json).changes));
    return Object.defineProperty(step, 'changes', { get, enumerable: true });
  }

  private keep(step: object, changes: Changes): Changes {
    for (const [oldest, { length }] of this.kept) {
      if (this.count < MOST_KEPT) break;
      this.kept.delete(oldest);
      this.count -= length;
    }
    this.kept.set(step, changes);
    this.count += changes.length;
    return changes;
  }
}
