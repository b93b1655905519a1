import { isTaskError, messageOf, TaskError } from './errors.ts';
import type { Json } from './json.ts';
import { itemKey, type Partners, pairByContent, pairByName } from './list-pairing.ts';
import { itemOf, type PathNode, propertyOf, topPlace } from './path-cache.ts';
import { identityOf, isRecord, type JsonRecord, type Key } from './paths.ts';

/** One value that differs between two states. A whole added or removed subtree is one change. */
export interface Change {
  /** `npcs[b7].hp`: list items go by their id or name where they have one. */
  path: string;
  /** `npcs[].hp`: the path without which item it was. */
  field: string;
  /** Property names and indexes in the new state, or in the old one for the last key of a removal. */
  keys: Key[];
  before: Json | undefined;
  after: Json | undefined;
}

/** A step with this many changes has moved a crowd. */
export const MANY_CHANGES = 200;

const MAX_STATE_DEPTH = 100;
const MAX_SIZE = 20_000_000;
const SIZE_OF_A_VALUE = 10;

/**
 * Copies, freezes, checks and diffs a state in one pass. Games change their state object in place, so it must be copied;
 * unchanged subtrees are shared with `previous`, which makes old states cheap to keep. NaN survives, for the oracles.
 */
export function snapshot(raw: unknown, previous: Json | undefined): { state: Json; changes: Change[]; size: number } {
  const walk = new Walk('state', true);
  return { state: walk.whole(raw, previous, previous !== undefined), changes: walk.changes, size: walk.size };
}

/** As a snapshot's changes, but an item with no name goes by its index even where its list has shifted. */
export function changesByPosition(state: unknown, previous: Json): Change[] {
  const walk = new Walk('state', false);
  walk.followsShifts = false;
  walk.whole(state, previous, true);
  return walk.changes;
}

/** As `snapshot`, unfrozen and with no diff, for other data. Its errors call it `name`. */
export function copyJson<T>(raw: T, name: string, like?: T): T {
  return new Walk(name, false).whole(raw, like as Json | undefined, false) as T;
}

class Walk {
  readonly changes: Change[] = [];
  followsShifts = true;
  private readonly name: string;
  private readonly freezes: boolean;
  /** Roughly, in bytes. */
  size = 0;
  // By depth: the key being copied, the name of a list item, and the object that holds it.
  private readonly keys: Key[] = [];
  private readonly names: (Key | undefined)[] = [];
  private readonly holders: object[] = [];

  constructor(name: string, freezes: boolean) {
    this.freezes = freezes;
    this.name = name;
  }

  whole(raw: unknown, old: Json | undefined, report: boolean): Json {
    try {
      return this.copy(raw, old, 0, report) ?? null;
    } catch (cause) {
      if (isTaskError(cause)) throw cause;
      // From a getter, a proxy or a `toJSON`.
      throw new TaskError('observation', `reading ${this.name} threw: ${messageOf(cause)}`, { cause });
    }
  }

  private copy(
    raw: unknown,
    old: Json | undefined,
    depth: number,
    report: boolean,
    converted = false,
  ): Json | undefined {
    this.size += sizeOf(raw);
    if (this.size > MAX_SIZE)
      throw new TaskError('observation', `${this.name} is larger than the limit of about 20 MB`);
    let value: Json | undefined;
    if (typeof raw === 'object' && raw !== null) {
      if (depth >= MAX_STATE_DEPTH) throw this.tooDeep();
      this.holders[depth] = raw;
      if (Array.isArray(raw)) {
        if (Array.isArray(old)) return this.list(raw, old, depth, report);
        value = this.list(raw, undefined, depth, false);
      } else {
        if (Object.getPrototypeOf(raw) !== Object.prototype) {
          const plain = this.plain(raw, depth, converted);
          if (plain !== raw) return this.copy(plain, old, depth, report, true);
        }
        if (isRecord(old)) return this.record(raw as JsonRecord, old, depth, report);
        value = this.record(raw as JsonRecord, undefined, depth, false);
      }
    } else {
      if (raw === old || Object.is(raw, old)) return old;
      if (typeof raw === 'bigint') throw this.notJson('a BigInt', depth);
      value = typeof raw === 'function' || typeof raw === 'symbol' ? undefined : (raw as Json | undefined);
    }
    if (report && value !== old) this.note(depth, old, value);
    return value;
  }

  /** Most of a state has not changed, and this finds that out with no bookkeeping. In doubt, it says no. */
  private equals(raw: unknown, old: Json | undefined): boolean {
    if (typeof raw !== 'object' || raw === null) {
      this.size += sizeOf(raw);
      return raw === old;
    }
    if (typeof old !== 'object' || old === null) return false;
    this.size += SIZE_OF_A_VALUE;
    if (Array.isArray(raw)) {
      if (!Array.isArray(old) || raw.length !== old.length) return false;
      for (let index = 0; index < raw.length; index++) if (!this.equals(raw[index], old[index])) return false;
      return true;
    }
    if (Array.isArray(old) || Object.getPrototypeOf(raw) !== Object.prototype) return false;
    const oldKeys = Object.keys(old);
    let count = 0;
    for (const key in raw) {
      if (key !== oldKeys[count++]) return false;
      const value = (raw as JsonRecord)[key];
      if (typeof value !== 'object' && value === old[key]) this.size += sizeOf(value);
      else if (!this.equals(value, old[key])) return false;
    }
    return count === oldKeys.length;
  }

  private unchanged(raw: unknown, old: Json | undefined): boolean {
    const { size } = this;
    if (this.equals(raw, old) && this.size <= MAX_SIZE) return true;
    this.size = size;
    return false;
  }

  private record(raw: JsonRecord, old: JsonRecord | undefined, depth: number, report: boolean): JsonRecord {
    this.names[depth] = undefined;
    let fresh: JsonRecord | undefined = old ? undefined : {};
    let kept = 0;
    for (const key of Object.keys(raw)) {
      this.keys[depth] = key;
      const before = old && Object.hasOwn(old, key) ? old[key] : undefined;
      const value = raw[key];
      if (before !== undefined) kept++;
      // A long list is compared item by item instead, so that a change near its end does not cost two passes.
      if (!Array.isArray(value) && this.unchanged(value, before)) continue;
      const after = this.copy(value, before, depth + 1, report);
      if (Object.is(after, before)) continue;
      fresh ??= { ...old };
      if (after === undefined) delete fresh[key];
      else if (key === '__proto__')
        Object.defineProperty(fresh, key, { value: after, enumerable: true, writable: true, configurable: true });
      else fresh[key] = after;
    }
    const oldKeys = old ? Object.keys(old) : [];
    for (const key of kept === oldKeys.length ? [] : oldKeys) {
      if (Object.hasOwn(raw, key)) continue;
      fresh ??= { ...old };
      delete fresh[key];
      this.keys[depth] = key;
      if (report) this.note(depth + 1, old?.[key], undefined);
    }
    // A key named `toString` would make every `String(value)` and `<` that meets this record throw.
    if (fresh && Object.hasOwn(fresh, 'toString'))
      Object.defineProperty(fresh, Symbol.toPrimitive, { value: () => '[object Object]' });
    return fresh ? this.finished(fresh) : (old as JsonRecord);
  }

  private list(raw: unknown[], frozen: Json[] | undefined, depth: number, report: boolean): Json[] {
    // V8 reads a frozen list's items several times more slowly, but spreads it at once.
    const old = frozen && [...frozen];
    const { size } = this;
    const changed: number[] = [];
    const sameLength = old?.length === raw.length;
    for (let index = 0; sameLength && index < raw.length; index++)
      if (!this.unchanged(raw[index], old[index])) changed.push(index);
    if (sameLength && changed.length === 0) return frozen as Json[];
    // Rows of text count as being in place, since they have no identity.
    const inPlace = sameLength && changed.every((index) => identityOf(raw[index]) === identityOf(old[index]));
    const named = old && !inPlace ? pairByName(raw, old) : undefined;
    const mayHaveShifted = old && !named && !(inPlace && (changed.length < 2 || identityOf(old[0]) !== undefined));
    const partners = mayHaveShifted && this.followsShifts ? this.shifted(raw, old) : named;
    if (inPlace && !partners) {
      for (const index of changed) old[index] = this.item(raw, index, old[index], false, depth, report);
      return changed.every((index) => Object.is(old[index], frozen?.[index])) ? (frozen as Json[]) : this.finished(old);
    }
    this.size = size;
    const fresh: Json[] = [];
    for (let index = 0; index < raw.length; index++) {
      const before = old?.[partners?.[index] ?? index];
      const same = before !== undefined && this.unchanged(raw[index], before);
      fresh.push(same ? before : this.item(raw, index, before, named !== undefined, depth, report));
    }
    if (!old) return this.finished(fresh);
    if (sameLength && fresh.every((item, index) => Object.is(item, old[index]))) return frozen as Json[];
    const paired = new Uint8Array(report ? old.length : 0);
    for (const index of partners ?? []) paired[index] = 1;
    for (let index = partners ? 0 : raw.length; report && index < old.length; index++) {
      if (paired[index]) continue;
      this.enter(old[index], index, named !== undefined, depth);
      this.note(depth + 1, old[index], undefined);
    }
    return this.finished(fresh);
  }

  private shifted(raw: unknown[], old: Json[]): Partners | undefined {
    const { size } = this;
    const partners = pairByContent(raw.length, old.length, (index, oldIndex) => this.equals(raw[index], old[oldIndex]));
    this.size = size;
    return partners;
  }

  private finished<T extends object>(copy: T): T {
    return this.freezes ? Object.freeze(copy) : copy;
  }

  private item(
    raw: unknown[],
    index: number,
    old: Json | undefined,
    paired: boolean,
    depth: number,
    report: boolean,
  ): Json {
    const item = raw[index] ?? null;
    this.enter(item, index, paired, depth);
    return this.copy(item, old, depth + 1, report) ?? null;
  }

  private enter(item: unknown, index: number, paired: boolean, depth: number): void {
    this.keys[depth] = index;
    this.names[depth] = (paired ? itemKey(item) : identityOf(item)) ?? index;
  }

  private plain(raw: object, depth: number, converted: boolean): unknown {
    if (!converted && 'toJSON' in raw && typeof raw.toJSON === 'function') return raw.toJSON();
    const type = Object.prototype.toString.call(raw).slice('[object '.length, -1);
    // JSON would turn these into {}, and every rule about them would then hold.
    if (['Map', 'Set', 'WeakMap', 'WeakSet', 'Promise'].includes(type)) throw this.notJson(`a ${type}`, depth);
    return raw instanceof Number || raw instanceof String || raw instanceof Boolean ? raw.valueOf() : raw;
  }

  private note(depth: number, before: Json | undefined, after: Json | undefined): void {
    const { path, field } = this.where(depth);
    this.changes.push({ path, field, keys: this.keys.slice(0, depth), before, after });
  }

  private where(depth: number): PathNode {
    let place = topPlace();
    for (let level = 0; level < depth; level++) {
      const name = this.names[level];
      place = name === undefined ? propertyOf(place, this.keys[level] as string) : itemOf(place, name);
    }
    return place;
  }

  private named(depth: number): string {
    const { path } = this.where(depth);
    return this.name + (depth === 0 || path.startsWith('[') ? path : `.${path}`);
  }

  private notJson(what: string, depth: number): TaskError {
    return new TaskError('observation', `${this.named(depth)} is ${what}, which is not JSON; return plain data`);
  }

  private tooDeep(): TaskError {
    const loop = this.holders.findIndex((holder, depth) => this.holders.indexOf(holder) < depth);
    if (loop >= 0) return this.notJson('circular', loop);
    return new TaskError(
      'observation',
      `${this.named(3)} is nested deeper than the limit of ${MAX_STATE_DEPTH} levels`,
    );
  }
}

function sizeOf(value: unknown): number {
  return typeof value === 'string' ? value.length + SIZE_OF_A_VALUE : SIZE_OF_A_VALUE;
}
