import type { Json } from '../../contract/game.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord, type Key, valueAt } from '../../lib/paths.ts';
import type { Label } from './labels.ts';
import type { Transition } from './sample.ts';
import { itemNameOf, namingWords } from './variables.ts';

export type Point = readonly number[];

/** Something in the state that has the same coordinates as the player. */
export interface PlacedThing {
  name: string;
  point: Point;
  id?: Json;
}

/** Numbers side by side that actions have moved. */
interface Candidate {
  holder: Key[];
  path: string;
  /** By label, how often each shift was seen. */
  shifts: Map<Label, Map<string, { shift: Map<Key, number>; times: number }>>;
  /** By label, the first spots at which it ended. A stride ends at many, and a walk up to a thing at one. */
  ends: Map<Label, Set<string>>;
  trials: number;
  /** The verbs that shifted several at once for a noun, as walking up to a thing does. */
  walks: Set<string>;
}

const DEEPEST_THING = 5;
const MOST_PARTS_SCANNED = 200;
const MOST_LANDMARKS = 60;
const MOST_TRIALS = 60;
const MOST_SHIFTS = 12;
const RARE_SQUARE = 4;

/** Finds the player's coordinates by how they behave: a few actions shift them by fixed strides, to and fro. */
export class Geometry {
  /** Where the coordinates are, once that is known. */
  holder: Key[] | undefined;
  paths: string[] = [];
  readonly strides = new Map<Label, Point>();
  /** The length of a stride, and so the size of a square. */
  unit = 1;
  /** Whether the player only ever stands on whole squares. */
  isGrid = true;

  axes: Key[] = [];
  /** Moves of one stride, less the longer jumps. */
  private credit = 0;
  private mapField: string | undefined;
  private readonly candidates = new Map<string, Candidate>();
  /** The labels whose parameters are the very shift, as in `move 10 0`. */
  private readonly spelt = new Set<Label>();
  private seen = new WeakMap<object, PlacedThing[]>();
  private readonly skips: (field: string) => boolean;

  private readonly presumed: (holder: string, axis: Key) => boolean;

  /** `presumed` says whether the usual names make a key one of the player's coordinates, which saves some steps. */
  constructor(skips: (field: string) => boolean, presumed: Geometry['presumed']) {
    this.presumed = presumed;
    this.skips = skips;
  }

  /** Whether what is known of the coordinates has changed. */
  learn({ label, to: { step } }: Transition): boolean {
    for (const [candidate, shift] of this.shiftsIn(step)) {
      const isNews = this.count(candidate, label, shift, step) < 4;
      if (this.holder === candidate.holder) {
        if (this.revise(candidate, shift, isNews)) return true;
      } else if (!this.holder && isNews && candidate.trials++ < MOST_TRIALS) {
        if (this.tryOut(candidate, step.state as Json)) return true;
      }
    }
    return false;
  }

  private shiftsIn(step: Step<unknown>): Map<Candidate, Map<Key, number>> {
    const moved = new Map<Candidate, Map<Key, number>>();
    for (const { keys, path, before, after } of step.changes.length > 200 ? [] : step.changes) {
      if (
        typeof before !== 'number' ||
        typeof after !== 'number' ||
        keys.slice(0, -1).some((key) => typeof key === 'number')
      )
        continue;
      const holder = keys.slice(0, -1);
      const candidate = this.candidates.get(holder.join('.')) ?? {
        holder,
        path: path.replace(/\.?[^.[]*$|\[\d+\]$/, ''),
        shifts: new Map(),
        ends: new Map(),
        trials: 0,
        walks: new Set<string>(),
      };
      this.candidates.set(holder.join('.'), candidate);
      moved.set(
        candidate,
        (moved.get(candidate) ?? new Map()).set(keys.at(-1) as Key, Math.round((after - before) * 100) / 100),
      );
    }
    return moved;
  }

  /** Notes a shift, and says how often this label has made it. */
  private count(candidate: Candidate, label: Label, shift: Map<Key, number>, { state, action }: Step<unknown>): number {
    const ends = candidate.ends.get(label) ?? new Set<string>();
    if (ends.size < 2) ends.add(String([...shift.keys()].map((key) => valueAt(state, [...candidate.holder, key]))));
    candidate.ends.set(label, ends);
    const given = Object.values(action).filter((value) => typeof value === 'number');
    const [length = 0] = shift.values();
    if (given.length === 2 && shift.size === 1 && given.includes(0) && given.includes(length)) this.spelt.add(label);
    if (label.nouns.length > 0 && shift.size > 1) candidate.walks.add(label.verb);
    const shifts = candidate.shifts.get(label) ?? new Map();
    candidate.shifts.set(label, shifts);
    const key = [...shift].join();
    if (shifts.size < MOST_SHIFTS || shifts.has(key))
      shifts.set(key, { shift, times: (shifts.get(key)?.times ?? 0) + 1 });
    return shifts.get(key)?.times ?? Number.POSITIVE_INFINITY;
  }

  /** Whether a shift has shown that there is no grid, or that the numbers are no coordinates after all. */
  private revise(candidate: Candidate, shift: Map<Key, number>, isNews: boolean): boolean {
    const could = this.canGoBack();
    if (isNews) this.adoptStrides(candidate);
    const lengths = this.axes.map((axis) => Math.abs(shift.get(axis) ?? 0));
    if (lengths.some(Boolean)) this.credit += lengths.every((length) => length <= this.unit) ? 1 : -1;
    if ((could && !this.canGoBack()) || (this.isGrid && this.credit < -3)) return this.retract(candidate);
    if (!this.isGrid || !this.isOffGrid(shift)) return false;
    this.isGrid = false;
    return true;
  }

  /** Whether a verb takes the player up to the thing that it names. */
  walksUpTo(verb: string): boolean {
    return this.candidates.get(this.holder?.join('.') ?? '')?.walks.has(verb) ?? false;
  }

  position(state: unknown): Point | undefined {
    return this.holder && this.pointOf(valueAt(state, this.holder));
  }

  /** Whether a step took the player further than a stride, as stairs do. */
  jumped({ from, to }: Transition): boolean {
    const [before, after] = [this.position(from.step.state), this.position(to.step.state)];
    return before !== undefined && after !== undefined && distanceBetween(before, after) > 1.5 * this.unit;
  }

  walked({ from, to }: Transition): boolean {
    return String(this.position(from.step.state)) !== String(this.position(to.step.state));
  }

  /** Whether a path is a coordinate of the player or of any other thing. */
  isCoordinate(path: string): boolean {
    return this.axes.some((axis) => path.endsWith(`.${axis}`));
  }

  square(point: Point): number[] {
    return point.map((part) => Math.round(part / this.unit));
  }

  landmarks(state: unknown): PlacedThing[] {
    return this.holder ? this.within(state as Json, '', '', 0) : [];
  }

  markAt(state: unknown, [across = 0, down = 0]: Point): string | undefined {
    const rows = this.mapField === undefined ? undefined : valueAt(state, this.mapField.split('.'));
    return Array.isArray(rows) ? (rows[down] as string | string[] | undefined)?.[across] : undefined;
  }

  private canGoBack(): boolean {
    const strides = [...this.strides.values()];
    return strides.some((one) => strides.some((other) => one.every((part, axis) => part === -(other[axis] as number))));
  }

  /** They were stores after all, and the step back was a coincidence. */
  private retract(candidate: Candidate): true {
    Object.assign(this, { holder: undefined, paths: [], axes: [], isGrid: true, credit: 0 });
    this.strides.clear();
    candidate.trials = MOST_TRIALS;
    return true;
  }

  private tryOut(candidate: Candidate, state: Json): boolean {
    const moves = new Map<Key, { label: Label; length: number }[]>();
    for (const [label, shifts] of candidate.shifts) {
      const usual = usualShift(shifts);
      // Whatever puts the player at a given spot shifts both axes, by odd lengths.
      const odd = new Set([...usual.values()].map(Math.abs).filter((length) => length > 1)).size > 1;
      for (const [axis, length] of odd ? [] : usual) moves.set(axis, [...(moves.get(axis) ?? []), { label, length }]);
    }
    // Goods are bought and sold by two verbs on one noun, and a counter rises with every action.
    const walked = [...moves].flatMap(([axis, all]) => {
      // An action that names the number, as `mine ore` does, is about goods.
      if (
        all.some(
          ({ label }) =>
            String(axis).length > 1 && namingWords(String(axis)).some((word) => label.nouns.includes(word)),
        )
      )
        return [];
      const spelt = all.find(({ label }) => this.spelt.has(label));
      if (spelt) return [{ axis, ...spelt, twoWay: true }];
      const [one] = all.filter((each) => all.some((other) => areOpposite(each, other)));
      const back = one && all.find((other) => areOpposite(one, other));
      if (!one || !back) return all.length === 1 ? [{ axis, ...(all[0] as (typeof all)[number]), twoWay: false }] : [];
      const sameThing = one.label.nouns.length > 0 && one.label.nouns.join() === back.label.nouns.join();
      return sameThing || all.length > 6 ? [] : [{ axis, ...one, twoWay: true }];
    });
    const first = walked.find(({ twoWay }) => twoWay) ?? walked.find(({ axis }) => this.presumed(candidate.path, axis));
    if (
      !first ||
      (Math.abs(first.length) !== 1 && !this.spelt.has(first.label) && candidate.ends.get(first.label)?.size === 1)
    )
      return false;
    const alike = walked.filter(
      ({ label, length, axis }) =>
        Math.abs(length) === Math.abs(first.length) &&
        (axis === first.axis ||
          (label !== first.label &&
            (label.verb === first.label.verb || label.nouns.length + first.label.nouns.length === 0))),
    );
    const presumed = Object.keys(valueAt(state, candidate.holder) as object)
      .filter((axis) => this.presumed(candidate.path, axis))
      .slice(0, 2);
    const named =
      presumed.length === 2 &&
      presumed.includes(String(first.axis)) &&
      Number.isInteger(first.length) &&
      (alike.length > 1 ||
        this.spelt.has(first.label) ||
        (first.twoWay && first.label.verb !== '' && Math.abs(first.length) === 1)) &&
      moves.size <= 4 &&
      [...moves].every(
        ([axis, all]) =>
          !presumed.includes(String(axis)) ||
          all
            .filter(({ label }) => label.verb === first.label.verb)
            .every(({ length }) => Math.abs(length) === Math.abs(first.length)),
      );
    if (
      !named &&
      (alike.length !== 2 ||
        !first.twoWay ||
        alike.some(({ twoWay, label }) => !twoWay && label.verb !== first.label.verb))
    )
      return false;
    const axes = named ? presumed : alike.map(({ axis }) => String(axis));
    const holder = valueAt(state, candidate.holder) as object;
    this.axes = Object.keys(holder)
      .map((key) => (Array.isArray(holder) ? Number(key) : key))
      .filter((key) => axes.includes(String(key)));
    this.holder = candidate.holder;
    this.unit = Math.abs(first.length);
    this.paths = this.axes.map((axis) =>
      typeof axis === 'number' ? `${candidate.path}[${axis}]` : [candidate.path, axis].filter(Boolean).join('.'),
    );
    this.seen = new WeakMap();
    this.adoptStrides(candidate);
    this.isGrid = ![...candidate.shifts.values()].some((seen) =>
      [...seen.values()].some(({ shift }) => this.isOffGrid(shift)),
    );
    return true;
  }

  private isOffGrid(shift: Map<Key, number>): boolean {
    return this.axes.some(
      (axis) =>
        !Number.isInteger((shift.get(axis) ?? 0) / this.unit) && (this.unit > 1 || !Number.isInteger(shift.get(axis))),
    );
  }

  private adoptStrides({ shifts }: Candidate): void {
    for (const [label, seen] of shifts) {
      const stride = this.axes.map((axis) => usualShift(seen).get(axis) ?? 0);
      const regular = stride.some(Boolean) && stride.every((part) => part === 0 || Math.abs(part) === this.unit);
      if (regular) this.strides.set(label, stride);
      else this.strides.delete(label);
    }
  }

  private pointOf(value: Json | undefined): Point | undefined {
    if (typeof value !== 'object' || value === null) return undefined;
    if (Array.isArray(value) && value.length > 3) return undefined;
    const point = this.axes.map((axis) => (value as Record<Key, Json>)[axis]);
    return point.every((part) => typeof part === 'number') ? (point as number[]) : undefined;
  }

  private within(value: Json | undefined, field: string, name: string, depth: number): PlacedThing[] {
    if (typeof value !== 'object' || value === null || depth > DEEPEST_THING || this.skips(field)) return [];
    if (depth > 0 && field === this.holder?.join('.')) return [];
    let found = this.seen.get(value);
    if (found) return found;
    const point = depth > 0 ? this.pointOf(value) : undefined;
    const own = (isRecord(value) && field.endsWith('[]') && itemNameOf(value)) || name;
    if (point) found = [{ name: own, point, id: isRecord(value) ? value.id : undefined }];
    else if (!Array.isArray(value)) {
      const inItem = field.endsWith('[]');
      found = Object.entries(value)
        .slice(0, MOST_PARTS_SCANNED)
        .flatMap(([key, part]) =>
          this.within(
            part,
            field ? `${field}.${key}` : key,
            inItem || key === this.holder?.at(-1) ? own : key,
            depth + 1,
          ),
        );
    } else
      found =
        this.rareSquares(value, field) ??
        value.slice(0, MOST_PARTS_SCANNED).flatMap((item) => this.within(item, `${field}[]`, own, depth + 1));
    // Walls and the like are too many to be worth a visit each.
    if (found.length > MOST_LANDMARKS) found = Array.isArray(value) ? [] : found.slice(0, MOST_LANDMARKS);
    this.seen.set(value, found);
    return found;
  }

  /** On a map drawn as rows of marks, the marks that are rare. Rows come first, so the axes are taken as across and down. */
  private rareSquares(rows: Json[], field: string): PlacedThing[] | undefined {
    const isRow = (row: Json): row is string | string[] =>
      typeof row === 'string' || (Array.isArray(row) && row.every((mark) => typeof mark === 'string'));
    if (rows.length < 3 || !rows.every(isRow) || rows.some((row) => row.length !== rows[0]?.length)) return undefined;
    if (!field.includes('[]')) this.mapField ??= field;
    const marks = new Map<string, Point[]>();
    for (const [down, row] of rows.entries()) {
      for (const [across, mark] of [...row].entries())
        marks.set(mark, [...(marks.get(mark) ?? []).slice(0, RARE_SQUARE), [across, down]]);
    }
    return [...marks].flatMap(([name, points]) =>
      points.length > RARE_SQUARE ? [] : points.map((point) => ({ name, point })),
    );
  }
}

function areOpposite(one: { label: Label; length: number }, other: { label: Label; length: number }): boolean {
  return (
    one.length === -other.length &&
    (one.label.verb === other.label.verb || one.label.nouns.length + other.label.nouns.length === 0)
  );
}

/** What nearly every use of a label did, leaving out what only came with some. */
function usualShift(shifts: Map<string, { shift: Map<Key, number>; times: number }>): Map<Key, number> {
  const counts = new Map<string, { axis: Key; length: number; times: number }>();
  let uses = 0;
  for (const { shift, times } of shifts.values()) {
    uses += times;
    for (const [axis, length] of shift) {
      const key = `${axis} ${length}`;
      counts.set(key, { axis, length, times: (counts.get(key)?.times ?? 0) + times });
    }
  }
  return new Map(
    [...counts.values()].filter(({ times }) => times > uses * 0.6).map(({ axis, length }) => [axis, length]),
  );
}

export function distanceBetween(one: Point, other: Point): number {
  return Math.hypot(...one.map((part, axis) => part - (other[axis] ?? 0)));
}
