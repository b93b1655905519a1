import type { Action, Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { type Change, isSnapshotOf, snapshot } from '../lib/snapshot.ts';
import { sameAction } from './offers.ts';

const MANY_CHANGES = 200;
const MOST_CHANGES_KEPT = 30_000;
const MOST_SUCCESSORS = 8;

type Changes = readonly Change[];

/**
 * Takes each step's snapshot, and bounds what old steps hold in a game where a crowd moves on every step:
 * a line that is played again shares its states with the first time, and only the latest long lists of changes are kept.
 */
export class Snapshots<State> {
  private crowded = false;
  private lastReset: Step<State> | undefined;
  /** By state, the steps that were taken from it, for as long as something else holds them. */
  private readonly successors = new WeakMap<object, WeakRef<Step<State>>[]>();
  private readonly kept = new Map<object, Changes>();
  private keptCount = 0;

  take(raw: unknown, before: Step<State> | undefined, action: Action): { state: State; changes: Changes } {
    const earlier = this.crowded ? this.earlier(before, action) : undefined;
    if (earlier && isSnapshotOf(raw, earlier.state as Json)) return earlier;
    const { state, changes } = snapshot(raw, before?.state as Json | undefined);
    return { state: state as State, changes: Object.freeze(changes) };
  }

  /** For a step that is not yet frozen. An old step's changes are worked out again when they are asked for. */
  hold(step: Step<State>): Step<State> {
    const { changes, state, previous, before } = step;
    this.crowded ||= changes.length >= MANY_CHANGES;
    if (!before) this.lastReset = step;
    else if (this.crowded && previous instanceof Object) {
      const others = this.successors.get(previous) ?? [];
      if (!others.some((other) => other.deref()?.state === state))
        this.successors.set(previous, [new WeakRef(step), ...others].slice(0, MOST_SUCCESSORS));
    }
    if (changes.length < MANY_CHANGES) return step;
    this.keep(step, changes);
    const get = (): Changes =>
      this.kept.get(step) ?? this.keep(step, Object.freeze(snapshot(state, previous as Json).changes));
    return Object.defineProperty(step, 'changes', { get, enumerable: true });
  }

  private earlier(before: Step<State> | undefined, action: Action): Step<State> | undefined {
    if (!before) return this.lastReset;
    const steps = this.successors.get(before.state as object)?.map((step) => step.deref());
    return steps?.find((step) => step && sameAction(step.action, action));
  }

  private keep(step: object, changes: Changes): Changes {
    for (const [oldest, { length }] of this.kept) {
      if (this.keptCount < MOST_CHANGES_KEPT) break;
      this.kept.delete(oldest);
      this.keptCount -= length;
    }
    this.kept.set(step, changes);
    this.keptCount += changes.length;
    return changes;
  }
}
