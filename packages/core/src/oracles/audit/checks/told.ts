import { wordsOfName } from '../../inferred/reading/deed.ts';
import type { Book, Check, Lead, Row, Sentence } from '../book.ts';
import { grouped } from '../book.ts';
import { INEXACT, quote } from '../manual.ts';
import type { Mention } from '../mentions.ts';
import { Reckoning, type Verdict } from '../reckoning.ts';

const MERELY_SAID =
  /\b(?:will|would|can|could|may|might|must|needs?|if|when|once|until|should|offers?|sells|buys|wants?|asks?|requires?|each|per|every|at least|an? (?:day|turn|hour|week))\b|["“?]|'ll/i;
const AN_EVENT = /\byour?\b|\p{L}{2}ed\b|\p{L}: /iu;
const IS_A_LIMIT = /(?:\d ?\/ ?|\d of |out of )$/;

interface Claim {
  row: Row;
  sentence: Sentence;
  mention: Mention;
  /** The same place in the same sentence, whatever number stands there. */
  slot: string;
  /** The same again, whatever is named in the sentence. */
  family: string;
}

/** "+50 score." says whom it is about in the sentence before. */
function contextOf({ sentences }: Row, sentence: Sentence): string {
  const isBare = sentence.form === sentence.pattern;
  return `${isBare ? (sentences[sentences.indexOf(sentence) - 1]?.form ?? '') : ''} ${sentence.form}`;
}

function claimsOf(row: Row): Claim[] {
  return row.sentences.flatMap((sentence) =>
    MERELY_SAID.test(sentence.text)
      ? []
      : sentence.mentions.flatMap((mention, at) => {
          if (IS_A_LIMIT.test(mention.lead)) return [];
          return {
            row,
            sentence,
            mention,
            slot: `${row.label} ${contextOf(row, sentence)} ${at}`,
            family: `${sentence.pattern} ${at}`,
          };
        }),
  );
}

/**
 * A number in the text that the state does not bear out: it is neither what a gauge moved by nor where one stands.
 * One step proves little, since much may happen in it, so the same sentence must fail nearly every time it is said.
 */
export const told: Check = (book) => {
  const claims = book.accepted.flatMap(claimsOf);
  const verdicts = new Map(claims.map((claim) => [claim, new Reckoning(book, claim.row, claim.mention).verdict()]));
  const count = (some: Claim[], verdict: Verdict): number =>
    some.filter((claim) => verdicts.get(claim) === verdict).length;
  const families = grouped(claims, ({ family }) => family);
  const forms = grouped(claims, ({ sentence }) => sentence.form);
  // A sentence that shows a running total, and nearly always rightly.
  const varies = ({ sentence }: Claim): boolean =>
    new Set(forms.get(sentence.form)?.map(({ mention }) => mention.amount)).size > 5;
  const wrong = new Set<string>();
  for (const [slot, some] of grouped(claims, ({ slot }) => slot)) {
    const [first] = some as [Claim];
    const fails = count(some, 'fails');
    const isFixed = some.every(({ mention }) => mention.amount === first.mention.amount);
    if (fails <= 3 * count(some, 'holds') + (isFixed ? 0.5 : 3) * count(some, 'stands')) continue;
    if (varies(first) && count(forms.get(first.sentence.form) ?? [], 'stands') > 20 * fails) continue;
    const kin = (families.get(first.family) ?? []).filter((claim) => claim.slot !== slot);
    // A number that counts nothing in the state may be mere colour, unless its like elsewhere does count something.
    const isEvent =
      first.mention.sign !== 0 ||
      AN_EVENT.test(first.sentence.text) ||
      some.some(({ row, mention }) => row.shifts.some(({ gauge }) => book.gaugesIn(mention).includes(gauge)));
    const counts =
      (isEvent && book.gaugesIn(first.mention).length > 0) ||
      count(kin, 'holds') + count(kin, 'stands') > count(kin, 'fails');
    if (counts || isUndocumented(book, first)) wrong.add(slot);
  }
  return (row) =>
    claimsOf(row).flatMap((claim) =>
      wrong.has(claim.slot) && new Reckoning(book, claim.row, claim.mention).verdict() === 'fails'
        ? leadOf(book, claim)
        : [],
    );
};

/** The docs speak of this sentence's subject, with numbers, and nowhere have this one. */
function isUndocumented({ manual }: Book, { row, mention }: Claim): boolean {
  const figures = manual
    .with([...row.words, ...mention.caption, ...mention.unit])
    .flatMap(({ around }) => around.flatMap(({ mentions }) => mentions));
  return figures.length > 0 && !figures.some(({ amount }) => amount === mention.amount);
}

function leadOf(book: Book, { row, sentence, mention }: Claim): Lead {
  const named = book.gaugesIn(mention);
  const moved = row.shifts.filter(({ gauge }) => named.length === 0 || named.includes(gauge));
  const gauge = named.length > 0 ? (moved[0]?.gauge ?? named[0]) : undefined;
  return {
    kind: 'text',
    cause: `${sentence.form} ${sentence.mentions.indexOf(mention)}`,
    title: `"${row.label}" tells of ${mention.amount}, which the state does not bear out`,
    expected: `"${sentence.text}"`,
    observed:
      moved.length > 0
        ? moved.map(({ change }) => change)
        : `${gauge?.path ?? 'no number'} ${gauge ? 'did not change' : 'changed'}`,
    path: gauge?.path,
  };
}

/** A price or a reward that is only spoken of, and that neither the docs nor anything in play has anywhere. */
export const misquoted: Check = (book) => {
  const known = new Set([
    ...book.manual.passages.flatMap(({ mentions }) => mentions.map(({ amount }) => amount)),
    ...book.accepted.flatMap(({ shifts }) => shifts.map(({ by }) => Math.abs(by))),
  ]);
  return (row) =>
    row.sentences
      .filter(({ text }) => MERELY_SAID.test(text) && !row.step.rejected)
      .flatMap(({ text, form, mentions }) =>
        mentions.flatMap((mention): Lead[] => {
          const [gauge] = book.gaugesIn(mention);
          const isHeld = (): boolean =>
            [...book.gauges.values()].some((one) => one.in(row.step.state) === mention.amount);
          if (!gauge || known.has(mention.amount) || isHeld()) return [];
          const passage = book.manual
            .onGauge(gauge)
            .find(
              ({ words, mentions: figures, text: said }) =>
                row.targets.length > 0 &&
                row.targets.flatMap(wordsOfName).every((word) => words.has(word)) &&
                figures.length > 0 &&
                !INEXACT.test(said),
            );
          if (!passage) return [];
          return [
            {
              kind: 'design',
              cause: `quote ${form}`,
              title: `"${row.label}" speaks of ${mention.amount}, which the docs do not`,
              expected: quote(passage),
              observed: `"${text}"`,
            },
          ];
        }),
      );
};
