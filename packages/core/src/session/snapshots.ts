import { deserialize, serialize } from 'node:v8';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { type Change, MANY_CHANGES, snapshot } from '../lib/snapshot.ts';

const MOST_CHANGES_KEPT = 15_000;
/** The states that are kept as objects may differ from those before them in this many values. */
const MOST_CHANGES_UNPACKED = 45_000;
/** With a change in every so many bytes, a state shares too little with the last one to be cheap to keep. */
const BYTES_A_CHANGE = 300;
/** The steps after such a one hold its objects too. */
const STEPS_THAT_SHARE = 8;

type Changes = readonly Change[];

/** The latest values, up to a total weight. */
class Latest<Key, Value> {
  private readonly entries = new Map<Key, { value: Value; weight: number }>();
  private readonly limit: number;
  private readonly onDrop: ((key: Key, value: Value) => void) | undefined;
  private weight = 0;

  constructor(limit: number, onDrop?: (key: Key, value: Value) => void) {
    this.limit = limit;
    this.onDrop = onDrop;
  }

  get(key: Key): Value | undefined {
    return this.entries.get(key)?.value;
  }

  add(key: Key, value: Value, weight: number): Value {
    for (const [oldest, entry] of this.entries) {
      if (this.weight < this.limit || this.entries.size <= 2) break;
      this.entries.delete(oldest);
      this.weight -= entry.weight;
      this.onDrop?.(oldest, entry.value);
    }
    this.entries.set(key, { value, weight });
    this.weight += weight;
    return value;
  }
}

/**
 * Bounds what old steps hold in a game where a crowd moves on every step. Their changes are worked out again when they
 * are asked for, and their states are compressed.
 */
export class Snapshots<State> {
  private readonly changes = new Latest<object, Changes>(MOST_CHANGES_KEPT);
  private readonly states = new Latest<{ packed?: Buffer }, Json>(MOST_CHANGES_UNPACKED, (cell, state) => {
    cell.packed ??= deflateRawSync(serialize(state), { level: 1 });
  });
  private lastDense = { stepsAgo: Number.POSITIVE_INFINITY, changes: 0 };

  take(raw: unknown, before: Step<State> | undefined): { state: State; changes: Changes } {
    const { state, changes, size } = snapshot(raw, before?.state as Json | undefined);
    const isDense = changes.length >= Math.max(MANY_CHANGES, size / BYTES_A_CHANGE);
    if (isDense) this.lastDense = { stepsAgo: 0, changes: changes.length };
    else this.lastDense.stepsAgo++;
    return { state: state as State, changes: Object.freeze(changes) };
  }

  /** For a step that is not yet frozen. */
  hold(step: Step<State>): Step<State> {
    if (step.before && this.lastDense.stepsAgo <= STEPS_THAT_SHARE) this.holdState(step, this.lastDense.changes);
    if (step.changes.length < MANY_CHANGES) return step;
    const keep = (changes: Changes): Changes => this.changes.add(step, changes, changes.length);
    keep(step.changes);
    const get = (): Changes =>
      this.changes.get(step) ?? keep(Object.freeze(snapshot(step.state, step.previous as Json).changes));
    return Object.defineProperty(step, 'changes', { get, enumerable: true });
  }

  private holdState(step: Step<State>, weight: number): void {
    const cell: { packed?: Buffer } = {};
    this.states.add(cell, step.state as Json, weight);
    const unpack = (): Json => snapshot(deserialize(inflateRawSync(cell.packed as Buffer)), undefined).state;
    Object.defineProperties(step, {
      state: { get: () => this.states.get(cell) ?? this.states.add(cell, unpack(), weight), enumerable: true },
      previous: { get: () => step.before?.state, enumerable: true },
    });
  }
}
