import type { Json } from '../contract/game.ts';
import type { TraceChange, TraceStep } from '../contract/trace.ts';
import { byInterest } from '../contract/trace.ts';
import { canonical } from '../lib/hash.ts';
import { pathMatcher, splitPath } from '../lib/paths.ts';
import { oneLine } from '../lib/text.ts';

/** One step, or the same step several times in a row. */
export interface Stretch {
  first: TraceStep;
  last: TraceStep;
  times: number;
  /** From before the first to after the last. */
  changes: TraceChange[];
}

export function fold(steps: TraceStep[]): Stretch[] {
  const groups: TraceStep[][] = [];
  for (const step of steps) {
    const group = groups.at(-1);
    const previous = group?.at(-1);
    const repeats = previous && previous.number + 1 === step.number && stepLabel(previous) === stepLabel(step);
    if (group && repeats) group.push(step);
    else groups.push([step]);
  }
  return groups.map((group) => ({
    first: group[0] as TraceStep,
    last: group.at(-1) as TraceStep,
    times: group.length,
    changes: netChanges(group),
  }));
}

export function netChanges(steps: TraceStep[]): TraceChange[] {
  const net = new Map<string, TraceChange>();
  for (const change of steps.flatMap((step) => step.changes)) {
    net.set(change.path, { ...(net.get(change.path) ?? change), after: change.after });
  }
  return [...net.values()].filter(({ before, after }) => canonical([before ?? []]) !== canonical([after ?? []]));
}

export function stepLabel({ player, label, rejected }: TraceStep): string {
  return `${player ? `${player}: ` : ''}${label}${rejected ? ' (refused)' : ''}`;
}

/** The seats that act in these steps, each of which has a column. None outside a party. */
export function seatsIn(steps: TraceStep[]): string[] {
  return [...new Set(steps.flatMap(({ lanes = {} }) => Object.keys(lanes)))].sort();
}

/** A step's words in each seat's column, or in the only column if there are no seats. */
export function laneLabels(step: TraceStep, seats: string[]): string[] {
  const { lanes, rejected } = step;
  if (!lanes) return [stepLabel(step), ...seats.slice(1).map(() => '')];
  return seats.map((seat) => (Object.hasOwn(lanes, seat) ? `${lanes[seat]}${rejected ? ' (refused)' : ''}` : ''));
}

export function valueText(value: Json | undefined, length = 60): string {
  if (value === undefined) return '(none)';
  const written = typeof value === 'string' && (isWhole(value) || /^(?:NaN|-?Infinity)$/.test(value));
  return oneLine(written ? value : JSON.stringify(value), length);
}

/** An object or a list, or the start of one that was too long to keep. */
function isWhole(value: Json | undefined): boolean {
  return typeof value === 'string' ? /^[[{].*\.\.\.$/s.test(value) : typeof value === 'object' && value !== null;
}

/** For a whole object that came or went, of which a few characters of JSON would say less than its path does. */
export function cameOrWent({ before, after }: TraceChange): 'added' | 'removed' | undefined {
  if (before == null && isWhole(after)) return 'added';
  return after == null && isWhole(before) ? 'removed' : undefined;
}

export function changeText(change: TraceChange, length?: number): string {
  const { path, before, after } = change;
  if (cameOrWent(change)) return `${oneLine(path, 80)} ${cameOrWent(change)}`;
  return `${oneLine(path, 80)} ${valueText(before, length)} -> ${valueText(after, length)}`;
}

/** `kills` for `quests.cull.kills`. A list's item is named, as in `ore.count`, and so is the owner of a status. */
function shortPath({ path, after, owner }: TraceChange): string {
  const keys = splitPath(path);
  if (owner) return `${owner}.${keys.at(-1)}`;
  const needsOwner = /\]\.[^.]*$|[.[]\d+\]?$/.test(path) || typeof after === 'string';
  return keys.slice(needsOwner ? -2 : -1).join('.') || 'state';
}

export const HERE = '<- here';

const FIRST_LINES = 3;
const LAST_LINES = 8;
const SHORTEST_LANE = 12;
const LONGEST_LANE = 50;
const ALL_LANES = 72;

/**
 * Steps as a failure message lists them. Beside each stands what it did to `paths`, or else to some plain value,
 * and beside the last stands `mark`.
 */
export function stepLines(steps: TraceStep[], mark?: string, paths: string[] = []): string[] {
  const stretches = mark === HERE ? [...fold(steps.slice(0, -1)), ...fold(steps.slice(-1))] : fold(steps);
  const long = stretches.length > FIRST_LINES + LAST_LINES + 1;
  const shown = long ? [...stretches.slice(0, FIRST_LINES), ...stretches.slice(-LAST_LINES)] : stretches;
  const watched = pathMatcher(paths);
  const matters = ({ path, before, after }: TraceChange): boolean =>
    paths.length > 0 ? watched(path) : !isWhole(before) && !isWhole(after);
  const seats = seatsIn(shown.map(({ first }) => first));
  const longest = Math.max(SHORTEST_LANE, Math.min(LONGEST_LANE, Math.floor(ALL_LANES / seats.length)));
  const rows = shown.map(({ first, times, changes }, index) => {
    const effects = byInterest(changes.filter(matters))
      .slice(0, paths.length > 0 ? 2 : 1)
      .map((change) => changeText({ ...change, path: shortPath(change) }, 20));
    return {
      number: String(first.number),
      lanes: laneLabels(first, seats).map(
        (label) => label && oneLine(label, longest) + (times > 1 ? `  x${times}` : ''),
      ),
      note: mark && index === shown.length - 1 ? mark : effects.join(', '),
    };
  });
  const numbers = Math.max(4, ...rows.map(({ number }) => number.length + 2));
  const head = seats.length > 0 ? [{ number: '', lanes: seats.map((seat) => oneLine(seat, longest)), note: '' }] : [];
  const table = [...head, ...rows];
  const widthOf = (lane: number): number =>
    Math.max(seats.length > 0 ? 0 : 23, ...table.map(({ lanes }) => (lanes[lane]?.length ?? 0) + 2));
  const bar = seats.length > 0 ? '| ' : '';
  const lines = table.map(({ number, lanes, note }) => {
    const cells = lanes.map((text, lane) => bar + text.padEnd(widthOf(lane)));
    return (number.padEnd(numbers) + cells.join('') + bar + note).trimEnd();
  });
  if (long) lines.splice(head.length + FIRST_LINES, 0, '...');
  return lines;
}
