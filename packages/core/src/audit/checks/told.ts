import { wordsOfName } from '../../oracles/reading/deed.ts';
import type { Book, Check, Lead, Row, Sentence } from '../book.ts';
import { grouped } from '../book.ts';
import type { Gauge } from '../gauges.ts';
import { INEXACT, quote } from '../manual.ts';
import { type Mention, sumsTo, type Term } from '../mentions.ts';

const MERELY_SAID =
  /\b(?:will|would|can|could|may|might|must|needs?|if|when|once|until|should|offers?|sells|buys|wants?|asks?|requires?|each|per|every|at least|an? (?:day|turn|hour|week))\b|["“?]|'ll/i;
const AN_EVENT = /\byour?\b|\p{L}{2}ed\b|\p{L}: /iu;
const IS_A_LIMIT = /(?:\d ?\/ ?|\d of |out of )$/;

/** `stands` means that the number is where some gauge stands, which a fixed number may be by chance. */
type Verdict = 'holds' | 'stands' | 'fails' | 'unclear';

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
  const verdicts = new Map(claims.map((claim) => [claim, judge(book, claim)]));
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
      wrong.has(claim.slot) && judge(book, claim) === 'fails' ? leadOf(book, claim) : [],
    );
};

function judge(book: Book, { row, mention }: Claim): Verdict {
  const { amount, sign } = mention;
  const named = book.gaugesIn(mention);
  const { state, previous } = row.step;
  const moved = row.shifts.filter(({ gauge }) => named.length === 0 || named.includes(gauge));
  const others = row.sentences.flatMap(({ mentions }) => mentions).filter((other) => other !== mention);
  const isSpare = (other: Mention): boolean =>
    book.gaugesIn(other).length === 0 &&
    other.unit.length === 0 &&
    !row.shifts.some(({ by, after }) => Math.abs(by) === other.amount || after === other.amount);
  const besides = (gauge: Gauge): Term[] => [
    ...others.filter((other) => named.length === 0 || gauge.isIn(other) || isSpare(other)).slice(0, 6),
    ...book.silentAmounts(gauge, row).slice(0, 2),
  ];
  if (moved.some(({ gauge, by }) => sumsTo(by, mention, named.length > 0 ? besides(gauge) : []))) return 'holds';
  const shown = named.length > 0 && mention.unit.length > 0 ? named : [...named, ...book.gaugesNear(row)];
  const stands = (gauge: Gauge): boolean => gauge.in(state) === amount || gauge.in(previous) === amount;
  if (
    sign === 0 &&
    (shown.some(stands) ||
      row.shifts.some(
        ({ gauge, after, by }) =>
          after === amount ||
          (row.said.has(gauge.name[0] ?? '') &&
            sumsTo(
              after,
              mention,
              others.filter((other) => gauge.isIn(other)),
            ) &&
            by !== 0),
      ))
  )
    return 'stands';
  if (
    mention.sign < 0 &&
    [...shown, ...row.shifts.map(({ gauge }) => gauge)].some((gauge) => gauge.in(state) === -amount)
  )
    return 'stands';
  if (Object.values(row.step.action).includes(amount)) return 'holds';
  // "3 buns" may be counted in a gauge with quite another name.
  if (
    named.length > 0 &&
    moved.length === 0 &&
    row.shifts.some(
      ({ gauge, by }) =>
        sumsTo(by, mention, []) && !others.some((other) => gauge.isIn(other)) && !book.isNamedInText(gauge),
    )
  )
    return 'holds';
  const sum = (gauge: Gauge): number =>
    others.reduce((total, other) => total + (gauge.isIn(other) ? other.amount : 0), 0);
  const stopped = (gauge: Gauge): boolean => {
    const [from, to] = [gauge.in(previous) ?? 0, gauge.in(state) ?? 0];
    const wrongWay = to === 0 ? sign > 0 : sign < 0 && to <= from;
    return (
      gauge.moves &&
      !wrongWay &&
      book.isAtStop(gauge, row.step) &&
      (Math.abs(to - from) < amount + sum(gauge) || to !== 0)
    );
  };
  // A number may be inside a record that came or went whole.
  if (row.changes.some(({ before, after }) => typeof before === 'object' || typeof after === 'object'))
    return 'unclear';
  if (named.length > 0) {
    const meant = moved.length > 0 ? moved.map(({ gauge }) => gauge) : named;
    // Income that is told only as a total hides what else was added or taken.
    const isTotalled = others.some(
      (other) => other.unit.length === 0 && meant.some(({ name }) => wordsOfName(other.lead)[0] === name[0]),
    );
    return meant.some(stopped) ||
      isTotalled ||
      row.shifts.some(({ gauge }) => gauge.name.includes('level') && named.some(({ name }) => name.includes('xp')))
      ? 'unclear'
      : 'fails';
  }
  const combined = moved.some(({ by }) => sumsTo(by, mention, others.slice(0, 4), 1));
  return combined || amount === 0 || moved.some(({ gauge }) => stopped(gauge)) ? 'unclear' : 'fails';
}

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
