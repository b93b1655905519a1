import { fieldKey, splitPath } from '../lib/paths.ts';
import { COORDINATE } from '../perception/english/keys.ts';
import { names } from '../perception/english/names.ts';
import { wordsIn } from '../perception/english/words.ts';
import { Noise } from '../perception/noise.ts';
import { listHolding, meets, type Requirement, type Value } from './file.ts';
import { type Moment, type Trace, valuesOf } from './trace.ts';

/** Something that came true in a trace, at the first moment that it did. */
export interface Event {
  path: string;
  condition: Requirement;
  at: number;
  /** It held from then to the end. */
  lasting: boolean;
  /** When it first stopped holding, or -1. */
  lostAt: number;
  /** Something came into the player's hands. */
  isItem: boolean;
  /** The action that brought it about. */
  label: string;
  /** How well it would tell a person what happened at that moment. */
  telling: number;
}

const LONGEST_EVENT_VALUE = 200;
/** A row of a map, say. */
const LOOKS_DRAWN = /[^\p{L}\p{M}\d\s]{4}/u;
const LOOKS_GENERATED = /\d{4}|\d\d:\d\d|^[\w-]*[a-z][-_]?\d+$/i;

/** Tests whether a path means the same in another game: it is no clock, and goes through no generated id. */
export function steadyPaths(): (path: string) => boolean {
  const noise = new Noise([]);
  return (path) => {
    const throughId =
      /\[[^\]]*\d[^\]]*\]./.test(path) || splitPath(path.replace(/\[\d+\]$/, '')).some((key) => fieldKey(key) === '*');
    return !throughId && !noise.covers(path.replace(/\[[^\]]*\]/g, '[]'));
  };
}

/** By a key that is the same for the same event in another trace. */
export function eventsIn(trace: Trace, isSteady: (path: string) => boolean, goal: string): Map<string, Event> {
  const events = new Map<string, Event>();
  const goalWords = wordsIn(goal);
  const paths = new Set(trace.moments.slice(1).flatMap(({ shifts }) => [...shifts.keys()]));
  for (const path of paths) {
    if (!isSteady(path)) continue;
    const values = valuesOf(trace, path);
    const found = values.some((value) => typeof value === 'number')
      ? amounts(path, values, trace.moments)
      : states(values);
    for (const { condition, at, lasting } of found) {
      const { label, shifts } = trace.moments[at] as Moment;
      const words = new Set(wordsIn(`${path} ${typeof condition === 'string' ? condition : ''}`));
      const named = wordsIn(label)
        .slice(1)
        .some((word) => words.has(word));
      const { inPassing, before } = shifts.get(path) ?? {};
      const list = listHolding(path, condition);
      const isItem = list !== undefined && names('inventory', list);
      const isPassing = before === undefined && !named && !lasting && path.includes('[');
      // What appears and goes again unasked is scenery, such as the buttons of a dialogue.
      if (!isItem && (inPassing ? !(named && lasting) : isPassing)) continue;
      const inGoal = goalWords.some((word) => words.has(word));
      // Loot that nobody asked for and that is never used is luck.
      if (names('inventory', path) && lasting && !named && !inGoal && at < values.length - 1) continue;
      // `zone is forest` also holds on a second visit, which `forest.visited` does not.
      const chosen =
        typeof condition === 'string' && label.endsWith(` ${condition}`) && !path.includes(`[${condition}]`);
      const isProse = typeof condition === 'string' && condition.split(' ').length > 3;
      const telling =
        3 * (Number(chosen) - Number(isProse || (list !== undefined && !isItem))) +
        Number(isItem) +
        2 * Number(named) +
        2 * Number(lasting) +
        Number(before !== undefined) +
        Number(typeof condition === 'string') +
        Number(inGoal) +
        Number(names('self', splitPath(path)[0] ?? '')) -
        splitPath(path).length / 2 -
        (path.length + String(condition).length) / 100;
      const lostAt = lasting ? -1 : values.findIndex((value, now) => now > at && !meets(condition, value));
      events.set(JSON.stringify([path, condition]), { path, condition, at, lasting, lostAt, isItem, telling, label });
    }
  }
  return events;
}

type Found = Pick<Event, 'condition' | 'at' | 'lasting'>;

/** Each text or flag that the path took on, but for the one that it began with. */
function states(values: (Value | undefined)[]): Found[] {
  const firsts = new Map<Value, number>();
  values.forEach((value, at) => {
    if (value !== undefined && !firsts.has(value)) firsts.set(value, at);
  });
  const settled = values.findLastIndex((value) => value !== values.at(-1)) + 1;
  return [...firsts]
    .filter(
      ([value, at]) =>
        at > 0 && value !== null && value !== '' && (value !== false || (values[0] === true && at === settled)),
    )
    .filter(
      ([value]) =>
        typeof value !== 'string' ||
        (value.length <= LONGEST_EVENT_VALUE && !LOOKS_GENERATED.test(value) && !LOOKS_DRAWN.test(value)),
    )
    .map(([condition, at]) => ({ condition, at, lasting: at === settled }));
}

/** Gold and health vary with the way taken. Having a thing at all, a count, and running down to nothing do not. */
function amounts(path: string, values: (Value | undefined)[], moments: Moment[]): Found[] {
  const numbers = values.map((value) => (typeof value === 'number' ? value : 0));
  const moves = numbers.flatMap((value, at) => {
    const by = value - (numbers[at - 1] ?? value);
    return by === 0 ? [] : { at, by, value, label: moments[at]?.label };
  });
  const [first, last] = [moves[0], moves.at(-1)];
  const kinds = new Set(moves.map(({ label }) => label?.split(' ')[0]));
  const isClock = moves.length >= moments.length - 1 && kinds.size > 1;
  if (!first || !last || isClock || COORDINATE.test(path)) return [];
  if (moves.every(({ by }) => by === 1)) {
    const stages = moves.filter(({ label }, index) => index < moves.length - 1 && label !== moves[index + 1]?.label);
    return [
      ...stages.map(({ at, value }) => ({ condition: value, at, lasting: false })),
      { condition: { atLeast: last.value }, at: last.at, lasting: true },
    ];
  }
  // A foe's health must run out. The player's own potions need not.
  const isOwn = names('self', splitPath(path)[0] ?? '') || names('inventory', path);
  if (!isOwn && values.at(-1) === 0 && moves.every(({ by }) => by < 0))
    return [{ condition: 0, at: last.at, lasting: true }];
  const gained = values[0] === undefined && first.value >= 1;
  return gained
    ? [{ condition: { atLeast: 1 }, at: first.at, lasting: numbers.slice(first.at).every((value) => value >= 1) }]
    : [];
}
