import type { Passage } from '../../contract/doc.ts';
import type { QuantityChange } from '../../contract/effects.ts';
import type { FindingKind, OracleContext } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { memoize } from '../../lib/memoize.ts';
import { isRecord } from '../../lib/paths.ts';
import { oneLine } from '../../lib/text.ts';
import { listingsOf, mentions } from './common.ts';

/** A number that the game gives for an action: in its text, in its state or in its docs. */
export interface Claim {
  amount: number;
  /** Where such numbers stand, such as a column or a key. It is the same for all targets. */
  slot: string;
  /** The word that goes with it, which may be the name of a number in the state. */
  unit?: string;
  /** For the report. */
  source: string;
}

export interface ClaimSource {
  kind: FindingKind;
  /** Called once for each review. Nothing in return means that there are no claims. */
  reader(
    context: OracleContext<unknown>,
    steps: readonly Step<unknown>[],
  ): ((step: Step<unknown>) => Claim[]) | undefined;
  title(label: string, quantity: QuantityChange, claim: Claim): string;
  cause(verb: string, quantity: QuantityChange, claim: Claim): string;
}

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
const TOLD: ClaimSource = {
  kind: 'text',
  reader: () => {
    const read = memoize((text) => claimsIn(text, `"${oneLine(text, LONGEST_QUOTE)}"`));
    return ({ text }) => read(text);
  },
  title: (_, { name }, { amount }) => `the text says ${amount} ${name}, and the state does not`,
  cause: (verb, { name }) => `${verb} ${name}`,
};

/** A price or a reward that the state lists for the action's target. */
const LISTED: ClaimSource = {
  kind: 'effect',
  reader({ effects }, steps) {
    // A number that play changes, such as a foe's health, may share its name with the player's.
    const changing = new Set(steps.flatMap((step) => effects(step).changes.map(({ path }) => path)));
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
};

/** A number in a sentence of the docs that names the action, or in the table row of its target. */
const DOCUMENTED: ClaimSource = {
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
};

export const CLAIM_SOURCES = [TOLD, LISTED, DOCUMENTED];

function claimsAbout(name: string, { file, text, cells, columns }: Passage): Claim[] {
  const source = `"${oneLine(text, LONGEST_QUOTE)}" in ${file}`;
  if (!cells) {
    const claims = mentions(text, name) ? claimsIn(text, source) : [];
    // Among several numbers, only play can show which is about the action.
    return claims.length > 1 ? claims.map((claim) => ({ ...claim, unit: undefined })) : claims;
  }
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
