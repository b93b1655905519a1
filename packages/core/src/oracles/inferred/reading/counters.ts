import { memoize } from '../../../lib/memoize.ts';
import { isRecord, type JsonRecord } from '../../../lib/paths.ts';
import { anyOf, stemsOf } from '../../../perception/english/lexicon.ts';

/** A count of progress beside the number that it has to reach. */
export interface Counter {
  key: string;
  value: number;
  /** The keys that count toward one total, where there are several. */
  pool?: string[];
  requiredKey: string;
  required: number;
  /** Both names leave no doubt of what they are. */
  plain: boolean;
}

const REQUIREMENTS = ['required needed need quota', 'goal target', 'total of', 'count amount quantity'].map(anyOf);
const isRequirementWord = anyOf('required needed need quota goal target total of to count amount quantity num');
export const isProgress = anyOf(`progress current count kill slain defeated collected gathered tally have done delivered
  found caught completed crafted sold repaired rescued visited lit placed harvested mined`);
/** Fewer of these is better, or they have nothing to do with the count. */
export const isAside =
  anyOf(`id level lvl time turn move step stroke par day second minute tick death mistake error stage
  index order price cost reward xp exp gold coin bounty pay x y z hp health limit max min deadline percent pct bonus optional`);

/** How often a repeatable thing has been done, which is not how far it has come this time. */
const isLifetime = (key: string): boolean => /completions?|^times|times$|lifetime|all.?time|repeats|streak/i.test(key);

const subjectOf = memoize((key) => stemsOf(key).filter((stem) => !isRequirementWord(stem)));

/** The counters among a record's own numbers: `{ kills, required }`, `{ wolves, wolvesNeeded }`, `{ progress: '2/3' }`. */
export function countersIn(record: JsonRecord): Counter[] {
  const numbers: string[] = [];
  const counters: Counter[] = [];
  for (const key in record) {
    const value = record[key];
    if (typeof value === 'number' && !isAside(key)) numbers.push(key);
    const [, have, of] = (typeof value === 'string' && isProgress(key) && /^(\d+) ?\/ ?(\d+)$/.exec(value)) || [];
    if (of) counters.push({ key, value: Number(have), requiredKey: key, required: Number(of), plain: true });
  }
  for (const [rank, isRequirement] of REQUIREMENTS.entries()) {
    for (const requiredKey of numbers.filter(isRequirement)) {
      const subject = subjectOf(requiredKey);
      const others = numbers.filter((key) => key !== requiredKey && !REQUIREMENTS.slice(0, 3).some((is) => is(key)));
      const named = others.filter((key) => subject.length > 0 && subject.every((stem) => stemsOf(key).includes(stem)));
      const rising = others.filter(isProgress);
      const ofThisRound = rising.filter((key) => !isLifetime(key));
      const fitting = named.length > 0 ? named : ofThisRound.length > 0 ? ofThisRound : rising;
      const candidates = fitting.length > 0 ? fitting : rank < 2 && others.length === 1 ? others : [];
      const [key] = candidates.toSorted((a, b) => (record[b] as number) - (record[a] as number));
      if (key === undefined || (rank === 3 && !/progress|current|have|done/i.test(key))) continue;
      const plain =
        fitting.length > 0 && rank !== 2 && (named.length > 0 || subject.length === 0 || fitting.length === 1);
      // Wolves and bears may count toward one total.
      const pooled = named.length === 0 ? candidates.reduce((sum, other) => sum + (record[other] as number), 0) : 0;
      const value = Math.max(record[key] as number, Math.min(pooled, record[requiredKey] as number));
      const pool = named.length === 0 && candidates.length > 1 ? candidates : undefined;
      counters.push({ key, value, pool, requiredKey, required: record[requiredKey] as number, plain });
    }
    if (counters.length > 0) break;
  }
  return counters;
}

export function counterAt(holder: unknown, key: unknown): Counter | undefined {
  return isRecord(holder) ? countersIn(holder).find((counter) => counter.key === key) : undefined;
}
