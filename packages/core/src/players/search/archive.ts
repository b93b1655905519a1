import { scramble } from '../../lib/hash.ts';
import type { Label } from './labels.ts';
import type { Sample } from './sample.ts';

/** One exact state, noise aside. */
export interface Cell<State> {
  /** The best known way there. */
  sample: Sample<State>;
  /** Cells that differ only in details share a stage, and their returns are counted together. */
  readonly stage: { returns: number };
  /** How well off the player is here, apart from what makes the cell. */
  health: number;
  /** 2 for a value never seen, 1 for a pair of values never seen together, and else 0. */
  readonly novelty: number;
  readonly exits: Map<Label, { to: Cell<State>; uses: number }>;
  saved: boolean;
  returns: number;
}

/** What came of one label, right after another. */
interface Sequel {
  tries: number;
  stays: number;
  undoes: number;
}

const SURE = 4;
const MOST_CELLS = 4000;

/** The graph of the states that play has reached, with the best way to each (Go-Explore's archive). */
export class CellArchive<State> {
  current!: Cell<State>;
  /** Whether the last step reached a state not seen before. */
  isNew = true;
  cells = new Map<number, Cell<State>>();

  private readonly sequels = new Map<Label, Map<Label, Sequel>>();
  private last: { from: Cell<State>; by: Label } | undefined;
  private readonly stages = new Map<number, Cell<State>['stage']>();

  record(
    sample: Sample<State>,
    { key, stage, health, novelty }: { key: number; stage: number; health: number; novelty: () => number },
    by?: Label,
  ): void {
    const from = this.current;
    let cell = this.cells.get(key);
    this.isNew = !cell;
    if (!cell) {
      const shared = this.stages.get(stage) ?? { returns: 0 };
      this.stages.set(stage, shared);
      cell = { sample, stage: shared, health, novelty: novelty(), exits: new Map(), saved: false, returns: 0 };
      this.cells.set(key, cell);
    } else if (health > cell.health + 0.05 || (health >= cell.health && sample.step.number < cell.sample.step.number)) {
      // What was fatal when weak may not be now.
      if (health > cell.health + 0.05)
        for (const [label, { to }] of cell.exits) if (to.sample.offers.size === 0) cell.exits.delete(label);
      Object.assign(cell, { sample, health, saved: false });
    }
    if (by) from.exits.set(by, { to: cell, uses: (from.exits.get(by)?.uses ?? 0) + 1 });
    if (by) this.foresee(from, by, cell);
    else this.last = undefined;
    this.current = cell;
  }

  /** The game has been saved at this sample, which makes a return to its cell free. */
  noteSave(sample: Sample<State>): void {
    const cell = this.current;
    if (!cell.saved && cell.sample.step.number >= sample.step.number) Object.assign(cell, { sample, saved: true });
  }

  /** An action that has always undone the last one, or done nothing after it, needs no try. */
  private foresee(from: Cell<State>, by: Label, to: Cell<State>): void {
    if (this.last) {
      const sequels = this.sequels.get(this.last.by) ?? new Map<Label, Sequel>();
      const { tries = 0, stays = 0, undoes = 0 } = sequels.get(by) ?? {};
      sequels.set(by, {
        tries: tries + 1,
        stays: stays + Number(to === from),
        undoes: undoes + Number(to === this.last.from),
      });
      this.sequels.set(this.last.by, sequels);
    }
    if (to === from) return;
    this.last = { from, by };
    for (const [label, { tries, stays, undoes }] of this.isNew ? (this.sequels.get(by) ?? []) : []) {
      if (tries < SURE || !to.sample.offers.has(label)) continue;
      if (undoes === tries) to.exits.set(label, { to: from, uses: 0 });
      else if (stays === tries && label === by) to.exits.set(label, { to, uses: 0 });
    }
  }

  /** Forgets a cell in favour of the current one, which going back to it has led to. */
  replace(stale: Cell<State>): void {
    if (stale === this.current) return;
    for (const [key, cell] of this.cells) {
      if (cell === stale) this.cells.delete(key);
      for (const exit of cell.exits.values()) if (exit.to === stale) exit.to = this.current;
    }
    this.current.returns += stale.returns;
  }

  get isFull(): boolean {
    return this.cells.size > MOST_CELLS;
  }

  /** Keeps the better part. */
  thin(worth: (cell: Cell<State>) => number): void {
    const ranked = [...this.cells].map(([key, cell]) => ({
      key,
      worth: cell === this.current || cell.sample.step.number === 0 ? Number.POSITIVE_INFINITY : worth(cell),
    }));
    for (const { key } of ranked.sort((a, b) => b.worth - a.worth).slice(MOST_CELLS * 0.6)) this.cells.delete(key);
    const kept = new Set(this.cells.values());
    for (const { exits } of kept) for (const exit of exits.values()) if (!kept.has(exit.to)) exit.to = this.current;
  }

  /** The nearest cells that known exits lead to, each with the first label on the way. */
  walks(most: number): Map<Cell<State>, { first: Label | undefined; distance: number }> {
    const walks = new Map([[this.current, { first: undefined as Label | undefined, distance: 0 }]]);
    for (const [cell, { first, distance }] of walks) {
      if (walks.size > most) break;
      for (const [label, { to }] of cell.exits)
        if (!walks.has(to)) walks.set(to, { first: first ?? label, distance: distance + 1 });
    }
    return walks;
  }
}

/** A term of a key. Terms are added up, so their order does not count. */
export function term(index: number, value: number): number {
  const mixed = scramble(Math.imul(index + 1, 0x9e3779b1) ^ scramble(Math.round(value * 100)));
  return mixed * 256 + (scramble(mixed ^ index) & 255);
}
