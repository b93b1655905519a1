import { canonical, checkRules, isRecord, splitPath, valueAt } from '@gametask/core/base';
import type { Proposal, Proposed, Types, WorldDefinition } from './definition.ts';
import type { Draft } from './draft.ts';

/** A narration that does not match the state. */
export interface Drift {
  /** `stated` broke one of the world's `narration` rules. The others are read from a claim or from prose. */
  check: 'stated' | 'claim' | 'number';
  subject: string;
  message: string;
}

// Only totals: "3 gold" alone may be a price, an offer or a rumour.
const TOTAL =
  /(?<!\b(?:if|when|once|unless|until|do) )\b(?:you (?:now |still )?have|leav(?:es|ing) you(?: with)?) (\d+) (\p{L}+)/giu;

export function driftOf<T extends Types>(
  world: WorldDefinition<T>,
  { narration, claims = [] }: Proposal,
  draft: Draft<T>,
  proposed: Proposed<T>,
  slice: () => string[],
): Drift[] {
  const broken = checkRules('narration', world.narration ?? {}, narration, draft.state, proposed);
  const drift = broken.map(({ subject, message }): Drift => ({ check: 'stated', subject, message }));
  for (const { path, value } of claims) {
    const actual = valueAt(draft.state, splitPath(path));
    if (actual !== undefined && canonical(actual) === canonical(value)) continue;
    const message = `${path} is told as ${canonical(value)}, but is ${actual === undefined ? 'absent' : canonical(actual)}`;
    drift.push({ check: 'claim', subject: path, message });
  }
  for (const [said, number, word = ''] of narration.matchAll(TOTAL)) {
    const nearby = [...new Set([...proposed.touched, ...slice()])].map((ref) => draft.entity(ref)).filter(isRecord);
    const subject = word.toLowerCase();
    const values = nearby.map((entity) => entity[subject]).filter((value) => typeof value === 'number');
    if (values.length === 0 || values.includes(Number(number))) continue;
    drift.push({ check: 'number', subject, message: `"${said}", but ${subject} is ${values.join(' or ')}` });
  }
  return drift;
}
