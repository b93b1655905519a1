import { hashText } from '../../lib/hash.ts';
import { type Key, valueAt } from '../../lib/paths.ts';
import type { Geometry } from './geometry.ts';
import type { Label } from './labels.ts';
import type { Sample, Transition } from './sample.ts';

/** A value of the state that says which room, screen or dialogue the player is in. */
export interface PlaceField {
  path: string;
  keys: Key[];
}

const RECENT_STEPS = 400;
const MOST_CANDIDATES = 24;
const MOST_PLACE_FIELDS = 4;
const DEEPEST_PLACE_FIELD = 4;
/** The share of wrong guesses that a field must remove. A number is a place less often than a text. */
const GAIN = { text: 0.12, number: 0.35 };
const WRONG_OUTCOME = 3;

export function placeValue({ step }: Sample, { keys }: PlaceField): string {
  const value = valueAt(step.state, keys);
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  // An open dialogue or menu goes by its texts.
  return Object.values(value)
    .filter((part) => typeof part === 'string')
    .join(' ')
    .replace(/\d+/g, '')
    .slice(0, 120);
}

/**
 * Finds the fields that make a place, with no regard to their names. A place is what lets one guess the offers and
 * their outcomes from the last visit, so fields are added for as long as each makes those guesses clearly better.
 */
export function findPlaceFields(
  history: readonly Transition[],
  given: (sample: Sample) => string,
  excluded: (path: string) => boolean,
): PlaceField[] {
  const recent = history.slice(-RECENT_STEPS);
  const candidates = candidatesIn(recent, excluded).map((field) => ({
    ...field,
    column: columnOf(recent, (sample) => placeValue(sample, field)),
  }));
  const chosen: PlaceField[] = [];
  let column = columnOf(recent, given);
  let wrong = wrongGuesses(recent, column);
  while (chosen.length < MOST_PLACE_FIELDS) {
    let best: { field: PlaceField; column: number[]; wrong: number; merit: number } | undefined;
    for (const { path, keys, sort, column: own } of candidates) {
      const joined = column.map((value, index) => (Math.imul(value, 31) + (own[index] as number)) | 0);
      const count = wrongGuesses(recent, joined);
      const merit = (wrong - count - 3) / (wrong * GAIN[sort] + 1e-9);
      if (merit > (best?.merit ?? 1)) best = { field: { path, keys }, column: joined, wrong: count, merit };
    }
    if (!best) break;
    chosen.push(best.field);
    ({ column, wrong } = best);
  }
  return chosen;
}

/** The field that says which map the coordinates are on: it changes with most jumps, and never otherwise. */
export function findMapFields(
  history: readonly Transition[],
  geometry: Geometry,
  excluded: (path: string) => boolean,
): PlaceField[] {
  const jumps = new Set(geometry.isGrid ? history.filter((transition) => geometry.jumped(transition)) : []);
  const found = new Map<string, PlaceField & { changes: number }>();
  for (const { to } of jumps) {
    for (const { path, keys, after } of to.step.changes) {
      if (typeof after === 'object' || keys.length > 2 || keys.some((key) => typeof key === 'number') || excluded(path))
        continue;
      found.set(path, { path, keys, changes: (found.get(path)?.changes ?? 0) + 1 });
    }
  }
  for (const transition of found.size > 0 ? history : []) {
    const { to } = transition;
    // Stairs may lie right above one another.
    const stayed = !geometry.walked(transition);
    if (jumps.has(transition) || (stayed && to.step.changes.length > 8)) continue;
    for (const { path } of to.step.changes) found.delete(path);
  }
  return [...found.values()].filter(({ changes }) => changes > jumps.size / 2).slice(0, 1);
}

function candidatesIn(
  recent: readonly Transition[],
  excluded: (path: string) => boolean,
): (PlaceField & { sort: keyof typeof GAIN })[] {
  const found = new Map<string, PlaceField & { sort: keyof typeof GAIN; turnover: number; changes: number }>();
  for (const { from, to } of recent) {
    const turnover = difference(from.offers, to.offers) / (from.offers.size + to.offers.size + 1);
    for (const { path, keys, before, after } of to.step.changes) {
      if (
        keys.length > DEEPEST_PLACE_FIELD ||
        keys.some((key) => typeof key === 'number') ||
        Array.isArray(after ?? before)
      )
        continue;
      const known = found.get(path) ?? {
        path,
        keys,
        sort: typeof after === 'number' && typeof before === 'number' ? 'number' : 'text',
        turnover: 0,
        changes: 0,
      };
      known.turnover += turnover + 0.01;
      known.changes++;
      found.set(path, known);
    }
  }
  return [...found.values()]
    .filter(
      ({ path, changes, sort, turnover }) =>
        changes > 1 && !excluded(path) && (sort === 'text' || turnover / changes > 0.3),
    )
    .sort((a, b) => b.turnover - a.turnover)
    .slice(0, MOST_CANDIDATES);
}

/** For each transition, a hash of the value before it and then of the value after it. */
function columnOf(recent: readonly Transition[], read: (sample: Sample) => string): number[] {
  const hashes = new Map<string, number>();
  const hash = (sample: Sample): number => {
    const text = read(sample);
    if (!hashes.has(text)) hashes.set(text, hashText(text) | 0);
    return hashes.get(text) as number;
  };
  return recent.flatMap(({ from, to }) => [hash(from), hash(to)]);
}

function wrongGuesses(recent: readonly Transition[], column: readonly number[]): number {
  const visits = new Map<number, Sample>();
  const refusals = new Map<Label, Map<number, boolean> & { last?: boolean }>();
  let wrong = 0;
  for (let index = 0; index < recent.length; index++) {
    const { from, to, label, changes } = recent[index] as Transition;
    const [here, there] = [column[2 * index] as number, column[2 * index + 1] as number];
    visits.set(here, from);
    if (to.offers.size > 0) wrong += difference((visits.get(there) ?? from).offers, to.offers);
    const refused = to.step.rejected || changes.size === 0;
    const outcomes: Map<number, boolean> & { last?: boolean } = refusals.get(label) ?? new Map();
    if ((outcomes.get(here) ?? outcomes.last ?? refused) !== refused) wrong += WRONG_OUTCOME;
    refusals.set(label, Object.assign(outcomes.set(here, refused), { last: refused }));
  }
  return wrong;
}

const differences = new WeakMap<object, { other: object; count: number }>();

function difference(one: Sample['offers'], other: Sample['offers']): number {
  if (one === other) return 0;
  const known = differences.get(other);
  if (known?.other === one) return known.count;
  let shared = 0;
  for (const label of one.keys()) if (other.has(label)) shared++;
  const count = one.size + other.size - 2 * shared;
  differences.set(other, { other: one, count });
  return count;
}
