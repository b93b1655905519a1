import type { Json } from '../../../contract/game.ts';
import { memoize } from '../../../lib/memoize.ts';
import { identityOf, isRecord, type JsonRecord, type Key, splitPath, valueAt } from '../../../lib/paths.ts';
import type { Change } from '../../../lib/snapshot.ts';
import {
  anyOf,
  isErrand,
  isMoney,
  isPoints,
  isQuantity,
  isStat,
  isTally,
  isVital,
} from '../../../perception/english/lexicon.ts';
import { isNamed, names } from '../../../perception/english/names.ts';
import { isGeneratedId, nameOf } from '../../../perception/meaning.ts';

/** What a number is to the player. `goods` is a number of the player's that has no better name; `world` is not theirs. */
export type Role = 'money' | 'points' | 'item' | 'goods' | 'vital' | 'stat' | 'tally' | 'position' | 'world';

/** So much more or less of one thing, whether the game keeps it as a number, a list's item, a stack or a slot. */
export interface Entry {
  /** The same however many there are: `player.bag[potion]`. */
  account: string;
  /** What it is called: `potion`, `gold`. */
  thing: string;
  role: Role;
  amount: number;
  /** How many there now are, where the state says. */
  after: number;
  change: Change;
}

const isForeign =
  anyOf(`shop store market merchant vendor trader exchange price cost recipe blueprint reward ground floor room
  zone module map world location area scene chest container catalog dialog dialogue menu ui settings config board grid`);
const isPouch = anyOf('stat resource wallet bank vault barn storage stash warehouse pantry treasury economy good');
const isLedger = anyOf('sold bought purchased harvested spent seen history killed');
const EMPTY_SLOT = /^(?:none|nothing|empty|bare|fists?|unarmed|)$/i;
const isSlot = anyOf('equipment equipped gear worn wielded weapon holding held slot');
const isAxis = (key: string): boolean => /^(?:[xyz]|row|col|column|v[xyz])$/.test(key) || isNamed('position', key);
const isReading = (key: string): boolean =>
  /^(?:current|cur|value|now|level|left)$/.test(key) || (isQuantity(key) && !/[A-Z_]/.test(key));

/** The key that names what a field measures: `o2` in `crew.o2.level`. */
export function subjectOf(keys: readonly string[]): string {
  const [parent, leaf = ''] = keys.length > 1 ? keys.slice(-2) : [undefined, keys[0]];
  const gauge = parent !== undefined && isReading(leaf) && (leaf !== 'level' || isVital(parent));
  return gauge && !isNamed('self', parent) ? parent : leaf;
}

export const roleOf: (field: string) => Role = memoize((field) => {
  const keys = splitPath(field);
  const subject = subjectOf(keys);
  const holders = keys.slice(0, keys.lastIndexOf(subject));
  const foreign = (key: string): boolean =>
    !isNamed('self', key) && (isForeign(key) || isErrand(key) || names('rival', key));
  if (holders.some(foreign) || (keys.length === 1 && names('rival', subject) && isVital(subject))) return 'world';
  if (holders.some(isLedger)) return 'tally';
  const carried = holders.some((key) => (names('inventory', key) && !isMoney(key)) || isSlot(key));
  if (carried) {
    // An item's own numbers, such as its durability, are not a number of items.
    if (holders.at(-1) === '*' || isStat(subject)) return 'world';
    return isMoney(subject) ? 'money' : 'item';
  }
  if (isSlot(subject)) return 'item';
  if (keys.some(isAxis)) return 'position';
  if (
    keys.includes('*') ||
    !holders.every((key) => names('self', key) || isPouch(key) || /^(?:state|game)$/.test(key))
  ) {
    return 'world';
  }
  if (isStat(subject)) return 'stat';
  if (isVital(subject)) return 'vital';
  if (isTally(subject) || isErrand(subject) || /required|needed|target|price|cost/i.test(subject)) return 'tally';
  return isMoney(subject) ? 'money' : isPoints(subject) ? 'points' : 'goods';
});

export function isWealth({ role }: Entry): boolean {
  return role === 'money' || role === 'item' || role === 'goods' || role === 'points';
}

function quantityOf(stack: JsonRecord): number {
  const key = Object.keys(stack).find((key) => isQuantity(key) && typeof stack[key] === 'number');
  return key === undefined ? 1 : (stack[key] as number);
}

function thingName(item: JsonRecord, fallback: Key): string {
  const id = identityOf(item) ?? item.item ?? item.itemId;
  return String((id === undefined || isGeneratedId(id) ? nameOf(item) : undefined) ?? id ?? fallback);
}

const keysOf = memoize(splitPath);
const within = memoize((path) => path.replace(/\.?[^.[\]]+$|\[[^\]]*\]$/, ''));

/** Adds a change's entries, if it is a change in how much there is of something. */
export function addEntries(entries: Entry[], change: Change, state: unknown): void {
  const { before, after, path, field, keys } = change;
  const role = roleOf(field);
  const isAmount = (value: Json | undefined): boolean => value === undefined || Number.isFinite(value);
  if (isAmount(before) && isAmount(after)) {
    const named = keysOf(path);
    let thing = subjectOf(named);
    let account = path;
    if (thing !== named.at(-1)) {
      const holder = valueAt(state, keys.slice(0, -1));
      if (isRecord(holder) && isQuantity(named.at(-1) ?? '')) {
        thing = thingName(holder, thing);
        account = `${within(within(path))}[${thing}]`;
      }
    }
    const now = (after ?? 0) as number;
    entries.push({ account, thing, role, amount: now - ((before ?? 0) as number), after: now, change });
    return;
  }
  const listed = field.endsWith(']');
  const slot = !listed && isSlot(field) && (role === 'item' || roleOf(`${within(field)}.thing`) === 'item');
  if (!listed && !slot && (role !== 'item' || (before !== undefined && after !== undefined))) return;
  for (const [value, sign] of [
    [before, -1],
    [after, 1],
  ] as const) {
    if (typeof value === 'string' ? EMPTY_SLOT.test(value) : !isRecord(value)) continue;
    const thing = isRecord(value) ? thingName(value, keys.at(-1) ?? '') : String(value);
    const count = isRecord(value) ? quantityOf(value) : 1;
    const account = `${slot ? path : within(path)}[${thing}]`;
    const left = valueAt(state, keys.slice(0, -1));
    const same = Array.isArray(left) && !isRecord(value) ? left.filter((item) => item === value).length : undefined;
    const held = same ?? (sign > 0 ? count : 0);
    entries.push({
      account,
      thing,
      role: role === 'item' || slot ? 'item' : 'world',
      amount: sign * count,
      after: held,
      change,
    });
  }
}

/** One entry for each account, without those that cancel. */
export function netOf(entries: Iterable<Entry>, keyOf = (entry: Entry): string => entry.account): Entry[] {
  const sums = new Map<string, Entry>();
  for (const entry of entries) {
    const sum = sums.get(keyOf(entry));
    sums.set(keyOf(entry), sum ? { ...entry, amount: sum.amount + entry.amount } : entry);
  }
  return [...sums.values()].filter(({ amount }) => !nearly(amount, 0));
}

export function nearly(one: number, other: number): boolean {
  return Math.abs(one - other) < 1e-6;
}

/** `gold +5, potion -1`. */
export function entriesText(entries: readonly Entry[]): string {
  return entries.map(({ thing, amount }) => `${thing} ${amount > 0 ? '+' : ''}${+amount.toFixed(6)}`).join(', ');
}
