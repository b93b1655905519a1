import type { Json } from '../../contract/game.ts';
import type { Body } from '../../contract/state-reader.ts';
import { isRecord, type JsonRecord } from '../../lib/paths.ts';
import type { Example } from './effects.ts';
import type { Leaf, Thing } from './leaves.ts';
import { findAxes, findZone } from './place-fields.ts';
import type { StepSample } from './sample.ts';
import { type Field, LOCATION, type Values, type Variable } from './variables.ts';

export interface PlacedThing {
  name: string;
  at: number[];
}

const MOST_ZONES = 200;

/**
 * Where the player is: a zone, such as a room or a screen, and coordinates within it. Together they make a cell.
 * Both are found by how they behave, so their names do not matter.
 */
export class Places {
  zone: Variable | undefined;
  axes: Variable[] = [];
  /** The usual length of a move. */
  stride = 1;
  /** Coordinates never repeat, so a cell is the thing within reach, or else a square of one stride. */
  isContinuous = false;
  /** The verbs that walk up to what they name. */
  readonly approaches = new Set<string>();
  /** The verbs that move the player within a zone. */
  walks = new Set<string>();
  private readonly cells = new Map<string, number>();

  isTravel({ before, after }: Example): boolean {
    return this.zone !== undefined && before[this.zone.index] !== after[this.zone.index];
  }

  /** In an open world, the lists of things about change with every stride, and that is not the stride's doing. */
  isSight(leaf: Leaf, verb: string): boolean {
    return this.approaches.size > 0 && this.walks.has(verb) && (leaf.isListed || leaf.key === 'length');
  }

  /** Whether a field of an open world mostly changes because the player walks. */
  changesInPassing({ changesBy }: Field): boolean {
    let votes = 0;
    for (const [verb, count] of this.approaches.size > 0 ? changesBy : [])
      votes += this.walks.has(verb) ? count : -count;
    return votes > 0;
  }

  /** Whether it is one of the player's coordinates, or a thing's. */
  isCoordinate({ key }: Leaf): boolean {
    return this.axes.some(({ leaf }) => leaf?.key === key);
  }

  isWhereabouts(variable: Variable): boolean {
    return variable === this.zone || (variable.index === LOCATION && this.axes.length > 0);
  }

  zoneOf(values: Values): number {
    return this.zone ? (values[this.zone.index] ?? this.zone.initial) : 0;
  }

  positionOf(values: Values): number[] {
    return this.axes.map(({ index, initial }) => values[index] ?? initial);
  }

  cellAt(zone: number, position: readonly number[], landmarks: readonly PlacedThing[]): number {
    const near = this.isContinuous ? this.nearest(position, landmarks) : undefined;
    const key = `${zone} ${near?.name ?? position.map((part) => Math.round(part / this.stride))}`;
    if (!this.cells.has(key)) this.cells.set(key, this.cells.size + 1);
    return this.cells.get(key) as number;
  }

  cellOf({ values, things }: Pick<StepSample, 'values' | 'things'>): number {
    return this.cellAt(this.zoneOf(values), this.positionOf(values), this.isContinuous ? this.landmarks(things) : []);
  }

  nearest(position: readonly number[], landmarks: readonly PlacedThing[]): PlacedThing | undefined {
    let [best, gap]: [PlacedThing | undefined, number] = [undefined, this.stride / 3.5];
    for (const landmark of landmarks) {
      const distance = distanceBetween(position, landmark.at);
      if (distance <= gap) [best, gap] = [landmark, distance];
    }
    return best;
  }

  /** The things that have coordinates under the same keys as the player. */
  landmarks(things: readonly Thing[]): PlacedThing[] {
    return things.flatMap(({ name, record }) => {
      const at = this.coordinatesOf(record);
      return at ? [{ name, at }] : [];
    });
  }

  coordinatesOf(record: JsonRecord): number[] | undefined {
    const read = (holder: Json | undefined): number[] | undefined => {
      const at = this.axes.map(({ leaf }) => (holder as JsonRecord | undefined)?.[leaf?.key ?? '']);
      return at.length > 0 && at.every((part) => typeof part === 'number') ? at : undefined;
    };
    const nested = record[this.axes[0]?.leaf?.parent?.key ?? ''];
    return read(record) ?? (isRecord(nested) || Array.isArray(nested) ? read(nested) : undefined);
  }

  /** Looks at all play again, and says whether that changed its mind. `body` is what English names suggest. */
  review(samples: readonly StepSample[], variables: readonly Variable[], body: Body): boolean {
    const summary = (): string => {
      const views = new Set(variables.flatMap(({ isView, leaf }) => (isView ? [leaf?.field] : [])));
      return [this.zone?.path, ...this.axes.map(({ path }) => path), ...views, this.isContinuous, this.stride].join();
    };
    const before = summary();
    const moves = samples.filter(({ parent, changes, menu }) => parent && changes.length > 0 && menu.size > 0);
    const scalars = variables.filter(
      ({ leaf }) => leaf && !leaf.isListed && leaf.key !== 'length' && !leaf.parent?.list?.resized,
    );
    const isVital = ({ path }: Variable): boolean => body.vitals.some((vital) => vital.path === path);
    const isOwn = ({ path }: Variable): boolean => body.paths.some((own) => path === own || path.startsWith(`${own}.`));
    const named = scalars.filter((each) => isOwn(each) && !isVital(each));
    const namedAxes = body.position
      ? named.filter((each) => !each.isSymbol && String(each.initial) !== body.place)
      : [];
    const hasNamedAxes = namedAxes.length === body.position?.length;
    // A number that many verbs change is an amount.
    const mayBeZone = (each: Variable): boolean =>
      each.seen.size <= MOST_ZONES && (each.isSymbol || (each.field.changesBy.size <= 3 && !isVital(each)));
    const candidates = scalars.filter((each) => mayBeZone(each) && !namedAxes.includes(each));
    this.zone = findZone(moves, candidates, body.place === undefined ? [] : named);
    const walks = moves.filter(
      ({ parent, values }) =>
        !this.zone?.isSymbol || !this.isTravel({ before: (parent as StepSample).values, after: values }),
    );
    this.axes = hasNamedAxes ? namedAxes : findAxes(walks, scalars);
    if (this.zone && this.axes.includes(this.zone))
      this.zone = findZone(
        moves,
        candidates.filter((each) => !this.axes.includes(each)),
        [],
      );
    this.measureStride(
      moves.filter(({ parent, values }) => !this.isTravel({ before: (parent as StepSample).values, after: values })),
    );
    this.findViews(moves, variables);
    return summary() !== before;
  }

  private measureStride(moves: readonly StepSample[]): void {
    const lengths: number[] = [];
    const nearer = new Map<string, number>();
    for (const { parent, values, operator, target } of moves) {
      const [from, to] = [this.positionOf((parent as StepSample).values), this.positionOf(values)];
      const length = distanceBetween(from, to);
      if (length === 0 || !operator || length > 4 * Math.max(this.stride, lengths[0] ?? length)) continue;
      lengths.push(length);
      const goal = target && this.coordinatesOf(target.record);
      const isNearer = goal !== undefined && distanceBetween(to, goal) < distanceBetween(from, goal);
      nearer.set(operator.verb, (nearer.get(operator.verb) ?? 0) + (isNearer ? 1 : -2));
    }
    this.walks = new Set(nearer.keys());
    this.approaches.clear();
    for (const [verb, votes] of nearer) if (votes > 0) this.approaches.add(verb);
    const usual = lengths.sort((a, b) => a - b)[Math.floor(lengths.length * 0.6)] ?? 1;
    this.isContinuous =
      this.approaches.size > 0 || lengths.filter((each) => each !== usual).length > lengths.length / 2;
    // Only a large change is worth new cells.
    if (Math.abs(Math.log(usual / this.stride)) > (this.isContinuous ? 0.4 : 0)) this.stride = usual;
  }

  /** On coming back to a zone, a view is as it was left there. Anything else is as it was a step ago. */
  private findViews(moves: readonly StepSample[], variables: readonly Variable[]): void {
    const votes = new Map<Field, number>();
    for (const sample of moves) {
      const parent = sample.parent as StepSample;
      if (!this.isTravel({ before: parent.values, after: sample.values })) continue;
      let left: StepSample | undefined = parent;
      while (left && this.zoneOf(left.values) !== this.zoneOf(sample.values)) left = left.parent;
      for (const { index, initial, field, isSymbol } of left ? variables : []) {
        const valueIn = ({ values }: StepSample): number => values[index] ?? initial;
        votes.set(
          field,
          (votes.get(field) ?? 0) + viewVote(isSymbol, valueIn(sample), valueIn(left as StepSample), valueIn(parent)),
        );
      }
    }
    for (const variable of variables) {
      const isOwn = !variable.leaf || variable === this.zone || this.axes.includes(variable);
      variable.isView = !isOwn && (votes.get(variable.field) ?? 0) > 0;
    }
  }
}

/** 1 if a value is about as it was when the zone was `left`, -1 if it is not, and 0 if that cannot be told. */
function viewVote(isSymbol: boolean, now: number, left: number, carried: number): number {
  if (now === carried || (now === 0 && left === 0)) return now === left ? 0 : -1;
  if (isSymbol) return now === left ? 1 : -1;
  return Math.abs(left - now) <= Math.abs(now) / 5 && Math.abs(left - now) < Math.abs(carried - now) ? 1 : -1;
}

export function distanceBetween(one: readonly number[], other: readonly number[]): number {
  let squares = 0;
  for (let axis = 0; axis < one.length; axis++) squares += ((one[axis] as number) - (other[axis] as number)) ** 2;
  return Math.sqrt(squares);
}
