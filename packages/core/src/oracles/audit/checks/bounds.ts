import { anyOf, isHealth } from '../../../perception/english/lexicon.ts';
import { wordsIn } from '../../../perception/english/words.ts';
import { roleOf } from '../../inferred/reading/entries.ts';
import type { Book, Check, Lead, Row, Shift } from '../book.ts';
import type { Gauge } from '../gauges.ts';
import { isCeiling, type Passage, quote } from '../manual.ts';

const isSigned = anyOf(
  'delta change diff offset modifier net profit balance rate velocity speed angle temperature karma vx vy dx dy z',
);
const MAY_BE_NEGATIVE =
  /(?<!(?:never|not|no|cannot)\b[^.]*)\b(?:negative|overdra\w+|below (?:zero|0)|into debt)|(?:to|from|between|and) -\d/i;
const FLOOR =
  /\b(?:(?:never|not|no|cannot)\b[^.]*(?:negative|below (?:zero|0))|(?:down to|minimum of|between|from) (?:\w+ )?(?:zero|0)|0 to \d)/i;

/** A number that leaves its range: below zero where nothing else goes, or above a ceiling in the docs or the text. */
export const bounds: Check = (book) => (row) => [
  ...row.shifts.flatMap((shift) =>
    row.changes.includes(shift.change) ? (sunk(book, row, shift) ?? risen(book, row, shift) ?? []) : [],
  ),
  ...overfull(row),
];

function sunk(book: Book, { label, step }: Row, { gauge, before, after, change }: Shift): Lead | undefined {
  if (after >= 0 || before < 0 || !((gauge.in(step.first) ?? -1) >= 0) || isSigned(String(gauge.keys.at(-1))))
    return undefined;
  const passages = [...book.manual.onGauge(gauge), ...book.manual.with(gauge.words.slice(-2))];
  if (passages.some(({ text }) => MAY_BE_NEGATIVE.test(text))) return undefined;
  const floor = passages.find(({ text }) => FLOOR.test(text));
  if (!floor && /debt|loan|overdra/i.test(JSON.stringify(step.first))) return undefined;
  if (!floor && (roleOf(change.field) === 'position' || !Number.isInteger(after))) return undefined;
  // A last blow often overshoots. It is odd only in a game that elsewhere stops such a number at zero.
  if (isHealth(String(gauge.keys.at(-1))) && !stopsAtZero(book, gauge)) return undefined;
  const title = `"${label}" took ${gauge.path} below zero`;
  return {
    kind: 'value',
    cause: `floor ${change.field}`,
    title,
    expected: floor ? quote(floor) : '0 or more',
    observed: [change],
    path: gauge.path,
  };
}

function stopsAtZero(book: Book, { name }: Gauge): boolean {
  const falls = book.accepted.flatMap(({ shifts }) =>
    shifts.filter(({ gauge, after, by }) => gauge.name.join() === name.join() && after <= 0 && by < 0),
  );
  return new Set(falls.filter(({ after }) => after === 0).map(({ by }) => by)).size >= 2;
}

function risen(book: Book, { label, step }: Row, { gauge, before, after, change }: Shift): Lead | undefined {
  if (after <= before) return undefined;
  const limits = ceilingsOf(book, gauge);
  const highest = Math.max(...limits.map(({ amount }) => amount));
  const [limit] = limits.filter(({ amount }) => amount === highest);
  const isGiven = limits.some(({ passage }) => passage.mentions.some(({ amount }) => amount === after));
  if (!limit || isGiven || after <= highest || before > highest || (gauge.in(step.first) ?? 0) > highest)
    return undefined;
  const title = `"${label}" took ${gauge.path} above ${highest}`;
  return {
    kind: 'design',
    cause: `ceiling ${change.field}`,
    title,
    expected: quote(limit.passage),
    observed: [change],
    path: gauge.path,
  };
}

const ceilings = new WeakMap<Gauge, { amount: number; passage: Passage }[]>();

function ceilingsOf(book: Book, gauge: Gauge): { amount: number; passage: Passage }[] {
  if (ceilings.has(gauge)) return ceilings.get(gauge) ?? [];
  const speaksOf = (passage: Passage): boolean =>
    passage.names
      ? passage.names.includes(gauge.name.join(' '))
      : gauge.words.slice(-2).some((word) => passage.words.has(word));
  const found = book.manual.passages.filter(speaksOf).flatMap((passage) =>
    passage.mentions
      .filter(
        (mention) =>
          isCeiling(mention) && !mention.spelt && !/\b(?:takes?|steals?|deals?|loses?) up to $/i.test(mention.lead),
      )
      .filter(
        (mention) =>
          gauge.isIn(mention) || (book.gaugesIn(mention).length === 0 && isNearest(book, gauge, mention.lead, passage)),
      )
      .map(({ amount }) => ({ amount, passage })),
  );
  ceilings.set(gauge, found);
  return found;
}

/** A ceiling with no unit belongs to the gauge that was named last before it. */
function isNearest(book: Book, gauge: Gauge, lead: string, passage: Passage): boolean {
  if (passage.names) return true;
  const words = wordsIn(lead);
  const place = ({ words: own }: Gauge): number => words.findLastIndex((word) => own.slice(-2).includes(word));
  return place(gauge) >= 0 && [...book.gauges.values()].every((other) => place(other) <= place(gauge));
}

/** "Troops: 6/4". */
function overfull({ sentences, label, shifts }: Row): Lead[] {
  return sentences.flatMap(({ text, form }) => {
    const [, have = '', most = ''] = /(?<![\d/])(\d+) ?(?:\/|of) ?(\d+)(?![\d/])/.exec(text) ?? [];
    const shift = shifts.find(({ after, by }) => by > 0 && after === Number(have));
    if (!shift || Number(have) <= Number(most)) return [];
    const title = `"${label}" took ${shift.gauge.path} past the ${most} that the text gives`;
    return {
      kind: 'value' as const,
      cause: form,
      title,
      expected: `"${text}"`,
      observed: [shift.change],
      path: shift.gauge.path,
    };
  });
}
