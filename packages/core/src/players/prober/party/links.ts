import { isCompound, REJOIN } from '../../../contract/party.ts';
import type { Step } from '../../../contract/step.ts';
import { isDisturbed, type SeatNames, viewOf } from '../../../perception/seats.ts';
import { type Cell, cellPath, cellsChanged, cellText } from './cells.ts';

/** A cell of one seat's view. */
export interface End {
  seat: string;
  cell: Cell;
}

/** Two cells were equal before a step, and are not after it. */
export interface Split<State> {
  link: CellLink<State>;
  step: Step<State>;
  /** The end that changed, and the one that did not. */
  ahead: End;
  behind: End;
  disturbed: boolean;
  times: number;
}

/** What play has shown of two cells that may be views of one thing. The counts leave out disturbed lines of play. */
export class CellLink<State> {
  /** By kind of action, how often both went from one value to another. */
  readonly together = new Map<string, number>();
  readonly splits = new Map<string, Split<State>>();
  /** The kinds of action on which the end that was behind took the other's value. */
  readonly caughtUp = new Set<string>();
  /** The numbers to which both jumped from different ones, on a kind of action that moves them together. */
  readonly met = new Set<string>();
  /** How often one changed, and how often both did, and they then differed. */
  alone = 0;
  apart = 0;
  /** A seat that rejoined has been seen to take the other's value. */
  mended = false;
  shrinks = false;
  isProse = false;
  /** The plain cells on which the two seats agreed whenever it changed for both, such as the room that they were in. */
  context: Cell[] | undefined;

  get timesTogether(): number {
    return [...this.together.values()].reduce((sum, times) => sum + times, 0);
  }
}

const MOST_LINKS = 5000;
const MOST_MIRRORS = 8;
const LOOK_BACK = 8;
const PROSE = /\S \S+ \S|\p{L}[.!?。！？]"/u;

export function endText(state: unknown, { seat, cell }: End): string {
  return cellText(viewOf(state, seat), cell);
}

/** Learns which cells of different views move together: those at one path, and those that mirror each other. */
export class Links<State> {
  private readonly links = new Map<string, CellLink<State>>();
  /** By an end's path, the ends at other paths that have changed just as it did. */
  private readonly mirrors = new Map<string, Map<string, End>>();
  private readonly seats: readonly string[];
  private readonly names: SeatNames;

  constructor(seats: readonly string[], names: SeatNames) {
    this.seats = seats;
    this.names = names;
  }

  splits(): Split<State>[] {
    return [...this.links.values()].flatMap(({ splits }) => [...splits.values()]);
  }

  /** The link between one path in all views. */
  at(cell: Cell): CellLink<State> | undefined {
    return this.links.get(this.fieldOf(cell));
  }

  fieldOf(cell: Cell): string {
    const general = (key: string): string => (key[0] === '[' && !this.names.has(key.slice(1, -1)) ? '[]' : key);
    return this.names.general(cellPath('', cell.map(general)));
  }

  /** Each pair of ends that a step moved, of which one is the acting seat's. So the work grows only as the seats do. */
  pairsAt(step: Step<State>, learning = false): { link: CellLink<State>; ends: [End, End] }[] {
    const actor = step.action.seat;
    if (typeof actor !== 'string' || step.fault) return [];
    const changed = (seat: string): End[] =>
      cellsChanged(viewOf(step.previous, seat), viewOf(step.state, seat)).map((cell) => ({ seat, cell }));
    const own = changed(actor);
    const pairs = new Map<string, { link: CellLink<State>; ends: [End, End] }>();
    const add = (mine: End, theirs: End): void => {
      const paths = [endPath(mine), endPath(theirs)];
      const key = mine.cell === theirs.cell ? this.fieldOf(mine.cell) : paths.toSorted().join('\n');
      if (learning && !this.links.has(key) && this.links.size < MOST_LINKS) this.links.set(key, new CellLink());
      const link = this.links.get(key);
      if (link) pairs.set(paths.join('\n'), { link, ends: [mine, theirs] });
    };
    for (const seat of this.seats.filter((seat) => seat !== actor)) {
      const theirs = changed(seat);
      if (learning) this.findMirrors(step, own, theirs);
      for (const end of [...own, ...theirs]) {
        if (!isLength(end)) add({ seat: actor, cell: end.cell }, { seat, cell: end.cell });
        for (const mirror of this.mirrors.get(endPath(end))?.values() ?? []) {
          if (end.seat === actor && mirror.seat === seat) add(end, mirror);
          else if (end.seat === seat && mirror.seat === actor) add(mirror, end);
        }
      }
    }
    return [...pairs.values()];
  }

  learn(step: Step<State>): void {
    const disturbed = isDisturbed(step);
    const { kind } = step.action;
    for (const { link, ends } of this.pairsAt(step, true)) {
      const [was, wasOther] = ends.map((end) => endText(step.previous, end)) as [string, string];
      const [now, nowOther] = ends.map((end) => endText(step.state, end)) as [string, string];
      const split = splitOf(step, ends);
      link.isProse ||= PROSE.test(now);
      if (split) {
        const key = `${kind} ${disturbed} ${split.ahead === ends[0]}`;
        const known = link.splits.get(key);
        const times = (known?.times ?? 0) + 1;
        const shorter = !known || step.number < known.step.number;
        link.splits.set(key, shorter ? { link, step, ...split, disturbed, times } : { ...known, times });
      }
      link.mended ||= kind === REJOIN && was !== wasOther && now === wasOther && nowOther === wasOther;
      if (disturbed) continue;
      const both = was !== now && wasOther !== nowOther;
      // A seat that walks away loses sight of the thing, just as the other may be told of it at last.
      if (now !== nowOther) link[both && (was === wasOther || (now && nowOther)) ? 'apart' : 'alone']++;
      else if (was === wasOther) {
        link.together.set(kind, (link.together.get(kind) ?? 0) + 1);
        link.shrinks ||= now.length < was.length || Number(now) < Number(was);
        link.context = (link.context ?? plainCells(step, ends[0].seat)).filter((cell) => seatsAgree(step, ends, cell));
      } else if (!both && movedLast(step, ends) === ends[was === now ? 0 : 1]) link.caughtUp.add(kind);
      else if (both && was && wasOther && !Number.isNaN(Number(now || undefined)) && link.together.has(kind))
        link.met.add(now);
    }
  }

  private findMirrors(step: Step<State>, own: End[], theirs: End[]): void {
    const moveOf = (end: End): string => `${endText(step.previous, end)}\n${endText(step.state, end)}`;
    const unmatched = (ends: End[], others: End[]): Map<End, string> => {
      const seen = new Set(others.map((end) => `${end.cell}\n${moveOf(end)}`));
      const moves = ends.map((end): [End, string] => [end, moveOf(end)]);
      return new Map(moves.filter(([end, move]) => !seen.has(`${end.cell}\n${move}`)));
    };
    if (own.length === 0 || theirs.length === 0 || isCompound(step.action) || this.links.size >= MOST_LINKS) return;
    const others = unmatched(theirs, own);
    for (const [mine, move] of unmatched(own, theirs))
      for (const [other, otherMove] of others) {
        if (move !== otherMove || (isLength(mine) && isLength(other))) continue;
        for (const [from, to] of [
          [mine, other],
          [other, mine],
        ] as const) {
          const known = this.mirrors.get(endPath(from)) ?? new Map<string, End>();
          if (known.size < MOST_MIRRORS) this.mirrors.set(endPath(from), known.set(endPath(to), to));
        }
      }
  }
}

/** It stands for its list only against a count. Two lists are compared by their items. */
function isLength({ cell }: End): boolean {
  return cell.at(-1) === 'length';
}

export function endPath({ seat, cell }: End): string {
  return cellPath(seat, cell);
}

/** The first end is the acting seat's, which is ahead if both changed, unless it has just rejoined. */
export function splitOf(step: Step<unknown>, ends: [End, End]): { ahead: End; behind: End } | undefined {
  const [was, wasOther] = ends.map((end) => endText(step.previous, end));
  const [now, nowOther] = ends.map((end) => endText(step.state, end));
  if (was !== wasOther || now === nowOther) return undefined;
  const [ahead, behind] = now === was || step.action.kind === REJOIN ? [ends[1], ends[0]] : ends;
  return { ahead, behind };
}

export function seatsAgree({ state }: Step<unknown>, [one, other]: End[], cell: Cell): boolean {
  return endText(state, { ...(one as End), cell }) === endText(state, { ...(other as End), cell });
}

function plainCells({ state }: Step<unknown>, seat: string): Cell[] {
  return cellsChanged(undefined, viewOf(state, seat)).filter((cell) => cell.length <= 2);
}

function movedLast(last: Step<unknown>, ends: End[]): End | undefined {
  for (let step = last.before; step?.before && step.number > last.number - LOOK_BACK; step = step.before) {
    const { previous, state } = step;
    const moved = ends.filter((end) => endText(previous, end) !== endText(state, end));
    if (moved.length > 0) return moved.length === 1 ? moved[0] : undefined;
  }
  return undefined;
}
