import type { Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { isRecord, type JsonRecord } from '../lib/paths.ts';
import { type SeatNames, viewOf, withoutDigits } from './seats.ts';

/** So much more or less of a thing in one place of one view, by one reading of that place. */
export interface Flow {
  seat: string;
  /** `players.ann.bag[]`, and the owner if the thing has one. */
  place: string;
  /** The place without which player's or which row it is. */
  store: string;
  /** The number beside the thing's name that was taken for its count. Empty if each mention counts as one. */
  per: string;
  /** Ids that differ only in their digits are one thing. `name` is one of them as the state has it. */
  thing: string;
  name: string;
  amount: number;
  /** A number under its own name, a name in a list or a table, or a name in a field of its own. */
  form: 'number' | 'listed' | 'slot';
  /** A number that changed where it stood, and did not only come or go with its row. */
  inPlace: boolean;
}

interface Spot {
  place: string;
  store: string;
  listed: boolean;
}

const LONGEST_THING = 40;

/**
 * Every way to read a step as things coming and going: counts by name, names or ids in lists, and rows with a count or
 * an owner. Most readings are wrong, and the caller learns from play which ones add up.
 */
export function flowsOf({ previous, state }: Step<unknown>, seats: readonly string[], names: SeatNames): Flow[] {
  return seats.flatMap((seat) => new FlowReader(seat, names).read(viewOf(previous, seat), viewOf(state, seat)));
}

class FlowReader {
  private readonly flows = new Map<string, Flow>();
  private readonly seat: string;
  private readonly names: SeatNames;

  constructor(seat: string, names: SeatNames) {
    this.seat = seat;
    this.names = names;
  }

  read(before: Json | undefined, after: Json | undefined): Flow[] {
    this.compare(before, after, { place: '', store: '', listed: false });
    const things = new Map<string, Flow>();
    const moved = (flows: Map<string, Flow>): Flow[] =>
      [...flows.values()].filter(({ amount }) => Math.abs(amount) > 1e-9);
    for (const flow of moved(this.flows)) {
      const key = `${flow.place}\n${flow.per}\n${flow.thing}`;
      things.set(key, { ...flow, amount: flow.amount + (things.get(key)?.amount ?? 0) });
    }
    return moved(things);
  }

  private compare(before: Json | undefined, after: Json | undefined, spot: Spot): void {
    if (before === after) return;
    if (Array.isArray(before) || Array.isArray(after)) {
      this.compareLists(Array.isArray(before) ? before : [], Array.isArray(after) ? after : [], spot);
      return;
    }
    const [old, now] = [before, after].map((value) => (isRecord(value) ? value : {})) as [JsonRecord, JsonRecord];
    this.count(old, -1, spot, now);
    this.count(now, 1, spot, old);
    for (const key of new Set([...Object.keys(old), ...Object.keys(now)]))
      if (typeof old[key] === 'object' || typeof now[key] === 'object')
        this.compare(old[key], now[key], this.within(spot, key));
  }

  private compareLists(before: Json[], after: Json[], { place, store }: Spot): void {
    const row = { place: `${place}[]`, store: `${store}[]`, listed: true };
    const rows = new Map<unknown, [Json | undefined, Json | undefined]>();
    for (const [side, list] of [before, after].entries()) {
      for (const item of list) {
        if (typeof item !== 'object') this.add(row, '', this.nameOf(item), side ? 1 : -1, 'listed');
        else {
          // Rows are paired by their first field, so that a count that changes is seen to change in place.
          const name = isRecord(item) ? Object.values(item)[0] : undefined;
          const key = typeof name === 'string' && rows.get(name)?.[side] === undefined ? name : rows.size;
          const pair = rows.get(key) ?? [undefined, undefined];
          pair[side] = item;
          rows.set(key, pair);
        }
      }
    }
    for (const [key, [old, now]] of rows)
      this.compare(old, now, this.names.has(key as Json) ? { ...row, place: `${place}[${key}]` } : row);
  }

  /** The plain fields of one object. Those that did not change cancel out. */
  private count(record: JsonRecord, sign: number, spot: Spot, other: JsonRecord): void {
    const fields = Object.entries(record);
    const numbers = fields.filter((field): field is [string, number] => Number.isFinite(field[1]));
    const owners = spot.listed ? fields.flatMap(([, value]) => (this.names.has(value) ? [value] : [])).join() : '';
    const at = (key: string): Spot => {
      const { place, store } = this.within(spot, key);
      return { place: owners ? `${place} of ${owners}` : place, store, listed: spot.listed };
    };
    for (const [key, value] of numbers) {
      // In `gold: { ann: 5, bob: 3 }` the thing is named one level up.
      const name = this.names.has(key) ? (spot.place.split('.').at(-1) as string) : key;
      const flow = this.add(at(key), '', name, sign * value, 'number');
      if (flow) flow.inPlace ||= !spot.listed || (typeof other[key] === 'number' && other[key] !== value);
    }
    for (const [key, value] of fields) {
      if (typeof value !== 'string') continue;
      const [name, form] = [this.nameOf(value), spot.listed ? ('listed' as const) : ('slot' as const)];
      this.add(at(key), '', name, sign, form);
      for (const [per, count] of spot.place ? numbers : []) this.add(at(key), per, name, sign * count, form);
    }
  }

  private within({ place, store, listed }: Spot, key: string): Spot {
    const general = this.names.general(key);
    const isRow = general.includes('#');
    return { place: `${place}.${isRow ? general : key}`, store: `${store}.${general}`, listed: listed || isRow };
  }

  /** A sentence, as in a log, is no thing. */
  private nameOf(value: Json): string | undefined {
    if (typeof value === 'number') return '#';
    const isName =
      typeof value === 'string' &&
      value !== '' &&
      value.length <= LONGEST_THING &&
      !/ .* .* /.test(value) &&
      !this.names.has(value);
    return isName ? value : undefined;
  }

  private add(
    { place, store }: Spot,
    per: string,
    name: string | undefined,
    amount: number,
    form: Flow['form'],
  ): Flow | undefined {
    if (name === undefined) return undefined;
    const thing = withoutDigits(name);
    const key = `${place}\n${per}\n${name}`;
    const flow = this.flows.get(key) ?? {
      seat: this.seat,
      place,
      store,
      per,
      thing,
      name,
      amount: 0,
      form,
      inPlace: false,
    };
    flow.amount += amount;
    this.flows.set(key, flow);
    return flow;
  }
}
