import type { Change } from '../lib/snapshot.ts';

interface AmbientRecord {
  verbs: Set<string>;
  verbsByAmount: Map<number, Set<string>>;
  /** Several verbs have moved it by the very same amount. */
  drifts: boolean;
}

const ENOUGH_VERBS = 3;
const MOST_VERBS = 0.75;
const MAX_AMOUNTS = 32;
const MAX_AMBIENT_FIELDS = 20_000;

/** Finds the fields that change whatever is done, such as hunger or a foe's turn. Unlike noise, they matter to play. */
export class Ambient {
  private readonly verbs = new Set<string>();
  private readonly fields = new Map<string, AmbientRecord>();

  covers(field: string): boolean {
    const record = this.fields.get(field);
    if (!record) return false;
    return record.drifts || record.verbs.size >= Math.max(ENOUGH_VERBS + 1, this.verbs.size * MOST_VERBS);
  }

  learn(verb: string, changes: readonly Change[]): void {
    if (changes.length > 0 && this.verbs.size < MAX_AMBIENT_FIELDS) this.verbs.add(verb);
    for (const { field, before, after } of this.verbs.has(verb) ? changes : []) {
      let record = this.fields.get(field);
      if (record?.drifts || (!record && this.fields.size >= MAX_AMBIENT_FIELDS)) continue;
      record ??= { verbs: new Set(), verbsByAmount: new Map(), drifts: false };
      this.fields.set(field, record);
      record.verbs.add(verb);
      if (typeof before !== 'number' || typeof after !== 'number') continue;
      const verbs = record.verbsByAmount.get(after - before) ?? new Set();
      if (record.verbsByAmount.size < MAX_AMOUNTS) record.verbsByAmount.set(after - before, verbs);
      record.drifts = verbs.add(verb).size >= Math.max(ENOUGH_VERBS, this.verbs.size / 3);
    }
  }
}
