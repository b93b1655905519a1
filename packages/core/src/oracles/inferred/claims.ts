import type { Passage } from '../../contract/doc.ts';
import type { QuantityChange } from '../../contract/effects.ts';
import { memoize } from '../../lib/memoize.ts';
import { isRecord } from '../../lib/paths.ts';
import { oneLine } from '../../lib/text.ts';
import { listingsOf, mentions } from './common.ts';
import { type Claim, statedAmount } from './stated-amount.ts';

/** A whole number that stands alone, and so is no range, fraction, percentage or name, with the words around it. */
const NUMBER = /(?<=(\p{L}+ )?)(?<![\p{L}\d.,/#×*–-])(\d+)(?![\d%/×–-]|[.,]\d)(?=(?: (\p{L}+))?)/gu;
const LONGEST_TEXT = 2000;
const LONGEST_QUOTE = 120;

function claimsIn(text: string, source: string): Claim[] {
  return [...text.slice(0, LONGEST_TEXT).replace(/[*`]/g, '').matchAll(NUMBER)].map(([, lead = '', digits, unit]) => ({
    amount: Number(digits),
    slot: `${lead}# ${unit ?? ''}`,
    unit,
    source,
  }));
}

function deedText(label: string, { amount, name }: QuantityChange): string {
  return `"${label}" ${amount < 0 ? 'took' : 'gave'} ${Math.abs(amount)} ${name}`;
}

/** "You pay 2 coins", as the purse loses 3. */
export const toldAmount = statedAmount({
  name: 'told amount',
  kind: 'text',
  reader: () => {
    const read = memoize((text) => claimsIn(text, `"${oneLine(text, LONGEST_QUOTE)}"`));
    return ({ text }) => read(text);
  },
  title: (_, { name }, { amount }) => `the text says ${amount} ${name}, and the state does not`,
  cause: (verb, { name }) => `${verb} ${name}`,
});

/** A price or a reward that the state lists for the action's target. */
export const listedAmount = statedAmount({
  name: 'listed amount',
  kind: 'effect',
  reader({ effects }, steps) {
    // A number that play changes, such as a foe's health, may share its name with the player's.
    const changing = new Set(steps.flatMap(({ changes }) => changes.map(({ path }) => path)));
    return (step) =>
      effects(step)
        .targets.flatMap((target) => listingsOf(step.previous, target))
        .flatMap(({ path, field, value }): Claim[] => {
          if (typeof value === 'number') return [{ amount: value, slot: field, source: path }];
          return Object.entries(isRecord(value) ? value : {}).flatMap(([key, part]): Claim[] => {
            if (typeof part === 'number') return [{ amount: part, slot: `${field}.${key}`, source: `${path}.${key}` }];
            return Object.entries(isRecord(part) ? part : {}).flatMap(([unit, amount]) => {
              const source = `${path}.${key}.${unit}`;
              return typeof amount === 'number' && !changing.has(source)
                ? { amount, slot: `${field}.${key}.${unit}`, unit, source }
                : [];
            });
          });
        });
  },
  title: (label, quantity, { amount, source }) => `${deedText(label, quantity)}, and ${source} is ${amount}`,
  cause: (verb, { amount }) => `${verb} ${amount < 0 ? 'price' : 'reward'}`,
});

/** A number in a sentence of the docs that names the action, or in the table row of its target. */
export const documentedAmount = statedAmount({
  name: 'documented amount',
  kind: 'design',
  reader({ docs, effects }) {
    const passages = docs()
      .flatMap((doc) => doc.passages)
      .filter(({ kind, text }) => kind !== 'heading' && /\d/.test(text));
    if (passages.length === 0) return undefined;
    const about = memoize((name) => passages.flatMap((passage) => claimsAbout(name, passage)));
    return (step) => {
      const { verb, targets } = effects(step);
      return targets.length > 0 ? [...new Set(targets)].flatMap(about) : about(verb);
    };
  },
  title: (label, quantity, { amount }) => `${deedText(label, quantity)}, and the docs say ${amount}`,
  cause: (verb, { field }) => `${verb} ${field}`,
});

function claimsAbout(name: string, { file, text, cells, columns }: Passage): Claim[] {
  const source = `"${oneLine(text, LONGEST_QUOTE)}" in ${file}`;
  if (!cells) return mentions(text, name) ? claimsIn(text, source) : [];
  const [first = '', ...rest] = cells;
  if (!mentions(first, name) || !mentions(name, first)) return [];
  return rest.flatMap((cell, index) => {
    const column = columns?.[index + 1];
    return claimsIn(cell, source).map((claim) => ({
      ...claim,
      slot: `${column} ${claim.slot}`,
      unit: claim.unit ?? column,
    }));
  });
}
