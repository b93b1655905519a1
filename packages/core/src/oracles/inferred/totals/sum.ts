import { parentOf } from '../../../lib/paths.ts';
import type { Flow } from '../../../perception/holdings.ts';

/** How one store counts towards a total. */
interface Term {
  /** The number beside the name that is its count, if any. */
  per: string;
  /** Every seat sees the same store, so a change that several see counts once. */
  once: boolean;
}

/** By store. A store that is left out only mentions the thing, as a log does, or repeats another. */
export type Sum = ReadonlyMap<string, Term>;

/** The flows of one thing in a step, and how much that step says. */
export interface FlowSample {
  flows: Flow[];
  weight: number;
}

interface Sharings {
  /** Whether a change that several seats see may count once, the likelier answer first. */
  readings(store: string): boolean[];
  /** Whether seats often see it change on their own, as with a floor in another room. */
  isLocal(store: string): boolean;
}

const MOST_TERMS = 24;
/** Two seats' own purses change alike now and then too. */
const SHARED_SHARE = 0.1;
/** An update that is late now and then makes no store local. */
const LATE_SHARE = 0.03;
const TINY = 1e-6;

export function countedIn(sum: Sum, flows: readonly Flow[]): Flow[] {
  const seen = new Set<string>();
  return flows.filter(({ store, per, place, amount }) => {
    const term = sum.get(store);
    if (term?.per !== per) return false;
    return !term.once || seen.size < seen.add(`${place} ${amount}`).size;
  });
}

export function netOf(flows: readonly Flow[]): number {
  const net = flows.reduce((total, { amount }) => total + amount, 0);
  return Math.abs(net) < TINY ? 0 : net;
}

/** The thing left one place and came to another, with none made or lost. */
export function isHandover(counted: readonly Flow[]): boolean {
  return counted.length > 0 && netOf(counted) === 0;
}

/** Finds which stores add up to a thing's total: those under which the most steps are handovers. */
export class SumFinder {
  readonly best: Sum;
  private readonly samples: readonly FlowSample[];
  private readonly sharings: Sharings;

  constructor(samples: readonly FlowSample[], sharings: Sharings) {
    this.sharings = sharings;
    this.samples = samples;
    const flows = samples.flatMap(({ flows }) => flows);
    let [best, score]: [Sum, number] = [new Map(), 0];
    for (let improved = true; improved; ) {
      improved = false;
      for (const sum of this.around(best, flows)) {
        const { handovers, others } = this.tally(sum);
        const next = handovers - others * TINY - sum.size * TINY ** 1.5;
        if (next > score + TINY ** 2) [best, score, improved] = [sum, next, true];
      }
    }
    this.best = best;
  }

  /** Whether a sum that fits play as well as the best has nothing made or lost in these flows. */
  excuses(flows: readonly Flow[]): boolean {
    const { handovers } = this.tally(this.best);
    const fits = (sum: Sum): boolean =>
      netOf(countedIn(sum, flows)) === 0 && this.tally(sum).handovers > handovers - TINY;
    const apart = [...this.best].map(([store, { per, once }]): [string, Term] => [
      store,
      { per, once: once && !this.sharings.isLocal(store) },
    ]);
    return netOf(countedIn(new Map(apart), flows)) === 0 || [...this.around(this.best, flows)].some(fits);
  }

  private tally(sum: Sum): { handovers: number; others: number } {
    const tally = { handovers: 0, others: 0 };
    for (const { flows, weight } of this.samples) {
      const counted = countedIn(sum, flows);
      if (counted.length > 0) tally[isHandover(counted) ? 'handovers' : 'others'] += weight;
    }
    return tally;
  }

  /** The sums that differ in one store or in two, since a handover needs both of its ends. */
  private *around(sum: Sum, flows: readonly Flow[]): Generator<Sum> {
    const readings = new Map(flows.map(({ store, per }) => [`${store}\n${per}`, { store, per }]));
    const edits = [
      ...[...sum.keys()].map((store): [string, Term | undefined] => [store, undefined]),
      ...[...readings.values()]
        .sort((a, b) => a.per.length - b.per.length)
        .slice(0, MOST_TERMS)
        .flatMap(({ store, per }) =>
          this.sharings.readings(store).map((once): [string, Term] => [store, { per, once }]),
        ),
    ];
    for (const [index, edit] of edits.entries())
      for (const other of edits.slice(index)) {
        const next = new Map(sum);
        for (const [store, term] of [edit, other]) term ? next.set(store, term) : next.delete(store);
        yield next;
      }
  }
}

/** It is learned from all things together, since a floor is shared whatever lies on it. */
export function sharingsOf(steps: readonly Flow[][]): Sharings {
  const counts = new Map<string, { lone: number; alike: number }>();
  const drainedAlike = new Set<string>();
  // Counts by name are a store each, and have their table in common.
  const tableOf = (store: string): string => (store.endsWith('[]') ? store : parentOf(store) || store);
  for (const flows of steps) {
    const sightings = new Map<string, Flow[]>();
    for (const flow of flows.filter(({ per }) => per === '')) {
      const key = `${flow.place} ${flow.thing} ${flow.amount}`;
      sightings.set(key, [...(sightings.get(key) ?? []), flow]);
    }
    for (const [first, again] of sightings.values()) {
      const { store, amount } = first as Flow;
      const count = counts.get(store) ?? { lone: 0, alike: 0 };
      counts.set(store, count);
      count[again ? 'alike' : 'lone']++;
      if (again && amount < 0) drainedAlike.add(tableOf(store));
    }
  }
  return {
    readings(store) {
      const { lone = 0, alike = 0 } = counts.get(store) ?? {};
      if (!drainedAlike.has(tableOf(store)) && alike <= lone * SHARED_SHARE) return [false];
      return alike > lone ? [true, false] : [false, true];
    },
    isLocal(store) {
      const table = [...counts].flatMap(([other, count]) => (tableOf(other) === tableOf(store) ? [count] : []));
      return table.reduce((sum, { lone, alike }) => sum + lone - alike * LATE_SHARE, 0) > 0;
    },
  };
}
