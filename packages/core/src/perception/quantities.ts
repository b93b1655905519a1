import type { QuantityChange } from '../contract/effects.ts';
import type { Json } from '../contract/game.ts';
import { fieldKey, identityOf, isRecord, type JsonRecord, type Key, parentOf, valueAt } from '../lib/paths.ts';
import type { Change } from '../lib/snapshot.ts';
import { ID_KEYS } from './english/keys.ts';
import { isGeneratedId, nameOf } from './meaning.ts';

/** A list on both sides of a step. */
interface ChangedList {
  path: string;
  field: string;
  before: Json[];
  after: Json[];
}

const MAX_FIELDS = 20_000;

/** Turns a step's changes into quantities. It learns how the game counts things from how its numbers behave. */
export class QuantityReader {
  /** By list, the keys of its items whose numbers have changed in place. */
  private readonly varying = new Map<string, Set<string>>();
  /** Fields that have been negative or fractional, and so count nothing. */
  private readonly measures = new Set<string>();
  /** Maps such as `{ potion: 2 }`, known by a number that came or went with its key. */
  private readonly countMaps = new Set<string>();

  read(changes: readonly Change[], previous: unknown, state: unknown): QuantityChange[] {
    const quantities: QuantityChange[] = [];
    const lists = new Map<Json[], ChangedList>();
    for (const change of changes) {
      const list = change.field.includes('[]') ? this.listToRecount(change, previous, state) : undefined;
      if (list) lists.set(list.after, list);
      else this.addValue(quantities, change);
    }
    for (const list of lists.values()) this.addItems(quantities, list);
    return quantities;
  }

  /** The outermost list above a change whose items came, went, shifted or were restacked. */
  private listToRecount(change: Change, previous: unknown, state: unknown): ChangedList | undefined {
    const { keys } = change;
    let before = previous as Json | undefined;
    let after = state as Json | undefined;
    let path = '';
    let field = '';
    for (const [depth, key] of keys.entries()) {
      const item = valueAt(after, [key]);
      if (Array.isArray(before) && Array.isArray(after)) {
        const list = { path, field: `${field}[]`, before, after };
        if (depth === keys.length - 1) return isBoard(list, change) ? undefined : list;
        const earlier = sameItem(list, key as number);
        if (earlier === undefined) return list;
        if (depth === keys.length - 2 && this.isRestack(list.field, change)) return list;
        before = earlier;
        path += `[${identityOf(item) ?? key}]`;
        field = list.field;
      } else {
        before = valueAt(before, [key]);
        path += path === '' ? key : `.${key}`;
        field += `${field === '' ? '' : '.'}${fieldKey(String(key))}`;
      }
      after = item;
    }
    return undefined;
  }

  private isRestack(listField: string, { keys, field, before, after }: Change): boolean {
    if (typeof before !== 'number' || typeof after !== 'number' || this.varying.size > MAX_FIELDS) return false;
    const key = String(keys.at(-1));
    this.varying.set(listField, (this.varying.get(listField) ?? new Set<string>()).add(key));
    if (!Number.isInteger(after) || after <= 0) this.measures.add(field);
    return this.stackKey(listField) === key;
  }

  /** A stack's size is the only number of its list's items that ever changes, and is whole and positive. */
  private stackKey(listField: string): string | undefined {
    const [key, other] = this.varying.get(listField) ?? [];
    return other === undefined && !this.measures.has(`${listField}.${key}`) ? key : undefined;
  }

  private addItems(quantities: QuantityChange[], { path, field, before, after }: ChangedList): void {
    const stackKey = this.stackKey(field);
    const counts = new Map<string, [before: number, after: number]>();
    for (const side of [0, 1] as const) {
      for (const item of side === 0 ? before : after) {
        const name = thingName(item);
        if (name === undefined) continue;
        const size = stackKey !== undefined && isRecord(item) ? item[stackKey] : undefined;
        const count = counts.get(name) ?? [0, 0];
        count[side] += typeof size === 'number' ? size : 1;
        counts.set(name, count);
      }
    }
    for (const [name, [was, now]] of counts) {
      if (was === now) continue;
      quantities.push({
        path: `${path}[${name}]`,
        field,
        name,
        before: was,
        after: now,
        amount: now - was,
        isThing: true,
      });
    }
  }

  private addValue(quantities: QuantityChange[], { path, field, keys, before, after }: Change): void {
    const key = String(keys.at(-1));
    const cameOrWent = before === undefined || after === undefined;
    const value = before ?? after;
    if (cameOrWent && isRecord(value)) {
      const [was, now] = before === undefined ? [0, 1] : [1, 0];
      const name = (fieldKey(key) === '*' && nameOf(value)) || key;
      quantities.push({ path, field, name, before: was, after: now, amount: now - was, isThing: true });
      return;
    }
    const [was, now] = [before === undefined ? 0 : before, after === undefined ? 0 : after];
    if (!isFiniteNumber(was) || !isFiniteNumber(now) || was === now || ID_KEYS.includes(key)) return;
    const holder = parentOf(field);
    if (cameOrWent && holder !== '' && this.countMaps.size < MAX_FIELDS) this.countMaps.add(holder);
    const isThing = this.countMaps.has(holder);
    quantities.push({ path, field, name: key, before: was, after: now, amount: now - was, isThing });
  }
}

function isFiniteNumber(value: unknown): value is number {
  return Number.isFinite(value);
}

/** In a row of numbers or marks that keeps its length, each place is a value of its own. */
function isBoard({ before, after }: ChangedList, change: Change): boolean {
  const value = change.after ?? change.before;
  return before.length === after.length && (typeof value === 'string' ? value.length < 2 : !isRecord(value));
}

/** What the item at `index` was before the step. Undefined if the list shifted, so that there is no telling. */
function sameItem({ before, after }: ChangedList, index: number): Json | undefined {
  const item = after[index];
  const identity = identityOf(item);
  const inPlace = before.length === after.length && thingName(before[index]) === thingName(item);
  if (inPlace && identityOf(before[index]) === identity) return before[index];
  const namesakes = identity === undefined ? [] : before.filter((other) => identityOf(other) === identity);
  return namesakes.length === 1 ? namesakes[0] : undefined;
}

/** What a list's item is called, leaving out an id that the next game would hand out differently. */
export function thingName(item: Json | undefined): string | undefined {
  if (!isRecord(item)) return typeof item === 'string' || typeof item === 'number' ? String(item) : undefined;
  const id: Key | undefined = identityOf(item);
  const name = id === undefined || isGeneratedId(id, item) ? (nameOf(item) ?? firstText(item) ?? id) : id;
  return name === undefined ? undefined : String(name);
}

function firstText(item: JsonRecord): string | undefined {
  for (const key in item) if (typeof item[key] === 'string' && !ID_KEYS.includes(key)) return item[key];
  return undefined;
}

/** Adds up the changes of several steps by `keyOf`, and leaves out those that cancel. */
export function netQuantities(
  quantities: Iterable<QuantityChange>,
  keyOf = ({ path }: QuantityChange): string => path,
): QuantityChange[] {
  const sums = new Map<string, QuantityChange>();
  for (const next of quantities) {
    const sum = sums.get(keyOf(next));
    sums.set(keyOf(next), sum ? { ...next, before: sum.before, amount: sum.amount + next.amount } : next);
  }
  return [...sums.values()].filter(({ amount }) => Math.abs(amount) > 1e-6);
}

/** `gold +5, potion -1`. */
export function quantitiesText(quantities: readonly QuantityChange[]): string {
  return quantities.map(({ name, amount }) => `${name} ${amount > 0 ? '+' : ''}${+amount.toFixed(6)}`).join(', ');
}
