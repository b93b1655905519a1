// What a stretch of play achieves, as conditions on the state that mean the same in a game with other dice.
import type { Json } from '../contract/game.ts';
import type { Step } from '../contract/step.ts';
import { fieldKey, isRecord } from '../lib/paths.ts';
import type { Change } from '../lib/snapshot.ts';
import { nameOf } from '../perception/meaning.ts';
import type { FieldTest } from '../replay/route.ts';
import { offersAt } from '../session/offers.ts';
import type { Session } from '../session/session.ts';

const MOST_IN_AN_UNTIL = 3;
/** How many runs each way show whether something lasts. */
const NEARBY_RUNS = 30;
/** Anything longer, or with a number in it, is a message or an id. */
const PLAIN_WORDS = /^\D{1,40}$/;

/** Half of the conditions are enough, since loot may not drop and a field may be renamed. */
export function isAchieved(until: readonly FieldTest[], state: unknown): boolean {
  return until.length > 0 && until.filter((condition) => isMet(condition, state)).length * 2 >= until.length;
}

export function isMet(condition: FieldTest, state: unknown): boolean {
  const count = countOf(condition, state);
  return condition.left === undefined ? count >= (condition.count ?? 1) : count <= condition.left;
}

export function untilText(until: readonly FieldTest[] | undefined): string {
  const texts = until?.map(({ field, is, atLeast, atMost, left }) => {
    if (field.endsWith('[]')) return `${field.slice(0, -2)} ${left === undefined ? 'gains' : 'loses'} ${is ?? 'one'}`;
    return `${field} ${is !== undefined ? `is ${is}` : atLeast !== undefined ? `>= ${atLeast}` : `<= ${atMost}`}`;
  });
  return `until ${texts?.join(', ') ?? 'the goal is reached'}`;
}

/** By index, what each run achieves that marks progress. Most blows, cards and turns achieve nothing of the kind. */
export function achievementsIn<State>(session: Session<State>, runs: Step<State>[][]): Map<number, FieldTest[]> {
  const { perception } = session;
  const found = new Map<number, FieldTest[]>();
  const ends = runs.map((run) => run.at(-1) as Step<State>);
  let leg: Step<State>[] = [];
  for (const [index, run] of runs.slice(0, -1).entries()) {
    const last = ends[index] as Step<State>;
    leg.push(...run.map(({ before }) => before as Step<State>));
    if (perception.effects(last).label === perception.effects(ends[index + 1] as Step<State>).label) continue;
    const place = perception.effects(last).moved ? perception.place(last) : undefined;
    const changes = perception
      .meaningful(last)
      .filter(({ path, field, after }) =>
        place ? after === place : !perception.hidden(path) && !perception.isScenery(field),
      );
    const isNew = (condition: FieldTest): boolean => !leg.some(({ state }) => isMet(condition, state));
    const lasts = (condition: FieldTest): boolean =>
      !ends.slice(Math.max(0, index - NEARBY_RUNS), index).some(({ state }) => isMet(condition, state)) &&
      ends.slice(index, index + NEARBY_RUNS).every(({ state }) => isMet(condition, state));
    const next = ends[index + 1]?.action.kind;
    const opens = leg.every((step) => offersAt(session, step)?.every(({ kind }) => kind !== next));
    // A hand of cards and a tally of damage go on changing.
    const goesOn = ({ field, atLeast }: FieldTest): boolean =>
      (field.endsWith('[]') || atLeast !== undefined) &&
      ends.slice(index + 1, index + 3).some((step) => step.changes.some((change) => change.field === field));
    const events = changes.flatMap((change) => eventOf(change, run) ?? []).filter((one) => isNew(one) && !goesOn(one));
    let until = events.filter(lasts);
    if (until.length === 0 && (opens || place)) until = events;
    // A walk or a spell of work that is not taken up again gets somewhere, such as past a box.
    if (until.length === 0 && run.length > 1 && ends[index + 2]?.action.kind !== last.action.kind) {
      const vitals = perception.vitals(last).map(({ path }) => path);
      until = changes
        .flatMap((change) => (vitals.includes(change.path) ? [] : (distanceOf(change, run) ?? [])))
        .filter(isNew);
    }
    const distinct = [...new Map(until.map((condition) => [condition.field, condition])).values()];
    if (distinct.length === 0) continue;
    found.set(index, distinct.sort((a, b) => a.field.length - b.field.length).slice(0, MOST_IN_AN_UNTIL));
    leg = [];
  }
  return found;
}

/** Something that happened, as against an amount having moved. */
function eventOf<State>({ field, before, after }: Change, run: Step<State>[]): FieldTest | undefined {
  const counted = (condition: FieldTest, key: 'count' | 'left'): FieldTest => {
    const count = countOf(condition, run.at(-1)?.state);
    return key === 'count' && count <= 1 ? condition : { ...condition, [key]: count };
  };
  if (field.endsWith('[]') && (before === undefined || after === undefined)) {
    const name = nameIn(after ?? before);
    const is = typeof name === 'string' && PLAIN_WORDS.test(name) ? name : undefined;
    // A log gains a line whatever happens.
    if (is === undefined && (after !== undefined || typeof before === 'string')) return undefined;
    return counted({ field, is }, after === undefined ? 'left' : 'count');
  }
  if (typeof after === 'boolean' || (typeof after === 'string' && PLAIN_WORDS.test(after)))
    return counted({ field, is: after }, 'count');
  if (typeof before !== 'number' || typeof after !== 'number') return undefined;
  if (before > 0 && after <= 0) return counted({ field, atMost: 0 }, 'count');
  const isTally = after === before + 1 && (run.length === 1 || !movesThroughout(field, run));
  return isTally ? counted({ field, atLeast: after }, 'count') : undefined;
}

function distanceOf<State>({ field, before, after }: Change, run: Step<State>[]): FieldTest | undefined {
  if (typeof before !== 'number' || typeof after !== 'number' || /\[\]|\*/.test(field)) return undefined;
  return movesThroughout(field, run) ? { field, [after > before ? 'atLeast' : 'atMost']: after } : undefined;
}

function movesThroughout<State>(field: string, run: Step<State>[]): boolean {
  return run.every(({ changes }) => changes.some((change) => change.field === field));
}

const nameIn = (value: Json | undefined): Json | undefined => (isRecord(value) ? nameOf(value) : value);

function countOf({ field, is, atLeast, atMost }: FieldTest, state: unknown): number {
  const fits = (value: Json): boolean => {
    if (is !== undefined) return nameIn(value) === is;
    if (atLeast === undefined && atMost === undefined) return true;
    return typeof value === 'number' && value >= (atLeast ?? value) && value <= (atMost ?? value);
  };
  const count = (value: Json, at: string): number => {
    if (at === field) return Number(fits(value));
    if (!field.startsWith(at) || typeof value !== 'object' || value === null) return 0;
    if (Array.isArray(value)) return value.reduce<number>((sum, item) => sum + count(item, `${at}[]`), 0);
    return Object.keys(value).reduce(
      (sum, key) => sum + count(value[key] as Json, `${at}${at && '.'}${fieldKey(key)}`),
      0,
    );
  };
  return count(state as Json, '');
}
