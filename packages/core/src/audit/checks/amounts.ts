import { type Book, type Check, grouped, type Lead, type Row, type Shift } from '../book.ts';
import { INEXACT, isCeiling, type Passage, quote } from '../manual.ts';
import { sumsTo, type Term } from '../mentions.ts';

/** A gauge that an action keeps moving by an amount that neither the text, the docs nor the state accounts for. */
export const unaccounted: Check = (book) => {
  const cases = book.accepted.flatMap((row) =>
    row.shifts.map((shift) => ({ row, shift, doubt: doubtOf(book, row, shift) })),
  );
  const keyOf = (row: Row, { gauge, by }: Shift): string => `${row.label} ${gauge.path} ${by}`;
  const wrong = new Set<string>();
  for (const some of grouped(cases, ({ row, shift }) => `${row.label} ${shift.gauge.path}`).values()) {
    const free = some.filter(({ row, shift }) => !book.isAtStop(shift.gauge, row.step));
    const byAmount = grouped(free, ({ row, shift }) => keyOf(row, shift));
    // Amounts that vary are rolled or reckoned, and the docs could not give each.
    if (byAmount.size > 3) continue;
    for (const [key, same] of byAmount)
      if (same.every(({ doubt }) => doubt) && same.length * 3 >= free.length) wrong.add(key);
  }
  return (row) =>
    row.shifts.flatMap((shift): Lead[] => {
      const passage = wrong.has(keyOf(row, shift)) && doubtOf(book, row, shift);
      if (!passage) return [];
      const { gauge, by, change } = shift;
      const title = `"${row.label}" changes ${gauge.path} by ${by}, which the docs do not account for`;
      return [
        {
          kind: 'design',
          cause: `amount ${row.verb} ${change.field}`,
          title,
          expected: quote(passage),
          observed: [change],
          path: gauge.path,
        },
      ];
    });
};

/** The passage that gives another amount, if nothing explains this one. */
function doubtOf(book: Book, row: Row, { gauge, by, after, change }: Shift): Passage | undefined {
  if (!row.changes.includes(change) || book.isAtStop(gauge, row.step)) return undefined;
  const onGauge = book.manual.onGauge(gauge);
  const ofSize = onGauge.flatMap((passage) =>
    passage.mentions
      .filter((one) => gauge.isIn(one) && one.amount === Math.abs(by))
      .map(({ sign }) => ({ sign, passage })),
  );
  if (ofSize.length > 0 && book.isUndone(row)) return undefined;
  if (
    ofSize.length > 0 &&
    Math.abs(by) > 1 &&
    !book.tellsOf(row, gauge) &&
    ofSize.every(({ sign }) => sign === -Math.sign(by)) &&
    !row.shifts.some((other) => other.after === 0 && other.by === by)
  )
    return ofSize[0]?.passage;
  const near = new Set(book.manual.with(row.words).flatMap(({ around }) => around));
  const both = onGauge.filter((passage) => near.has(passage));
  const passages = both.length > 0 ? both : book.docsOn(row);
  const figures = (some: Passage[]): Term[] =>
    some.flatMap(({ mentions }) => mentions.filter((one) => !isCeiling(one)));
  const stated = passages.find((passage) => figures([passage]).length > 0);
  if (!stated || onGauge.some(({ text }) => INEXACT.test(text))) return undefined;
  const said = row.sentences.flatMap(({ mentions }) => mentions).slice(0, 8);
  const own = onGauge.flatMap(({ mentions }) => mentions.filter((one) => gauge.isIn(one) && !isCeiling(one)));
  const allowed = [...figures(passages), ...figures(book.docsOn(row).flatMap(({ around }) => around)), ...own];
  if (onGauge.some(({ around }) => figures(around).some(({ amount }) => amount === Math.abs(by) && amount > 2)))
    return undefined;
  // One at a time goes without saying.
  if (by === 1 && !own.some(({ sign }) => sign < 0)) return undefined;
  if (by === -1 && !own.some(({ sign }) => sign > 0)) return undefined;
  if (sumsTo(by, undefined, said) || sumsTo(by, undefined, allowed, 1)) return undefined;
  if (said.some((one) => sumsTo(by, one, own, 1))) return undefined;
  const values = [...book.gauges.values()].flatMap((other) =>
    other === gauge ? [] : (other.in(row.step.previous) ?? []),
  );
  const [rows, size] = [book.byLabel.get(row.label) ?? [], Math.abs(by)];
  const isSet = rows.every(({ step }) => gauge.in(step.state) === after);
  const sizes = [...allowed, ...said, ...passages.flatMap(({ mentions }) => mentions)].map(({ amount }) => amount);
  if (after === gauge.in(row.step.first) && (isSet || after === gauge.highest)) return undefined;
  if (isSet && (sizes.includes(after) || values.includes(after))) return undefined;
  if (row.shifts.some((other) => other.gauge !== gauge && Math.abs(other.by) === size && size > 1)) return undefined;
  if (values.includes(size) && onGauge.some(({ text }) => /\b(?:whole|all|in full)\b/i.test(text))) return undefined;
  const perUnit = passages.some(({ text }) => /\b(?:per|each|every)\b/i.test(text));
  if (
    perUnit &&
    values.some((times) => times > 1 && sizes.includes(size / times)) &&
    new Set(rows.map(({ shifts }) => shifts.find((one) => one.gauge === gauge)?.by)).size > 1
  )
    return undefined;
  return stated;
}

/** A gauge that the docs say an action moves, and that it never does. */
export const promised: Check = (book) => {
  const broken = new Map<string, Lead[]>();
  for (const [label, rows] of book.byLabel) {
    const [row] = rows as [Row];
    const leads = book
      .docsOn(row)
      .filter(({ names }) => !names || book.hasOneVerb(row))
      .flatMap((passage) =>
        passage.mentions.flatMap((mention): Lead[] => {
          const gauges = book.gaugesIn(mention);
          const [gauge] = gauges;
          if (!gauge || !MOVES.test(mention.lead) || isCeiling(mention) || CONDITIONAL.test(passage.text)) return [];
          const room = rows.filter(({ step }) =>
            gauges.every(
              (one) => !one.moves || !book.isAtStop(one, step) || (mention.sign > 0 && one.in(step.state) === 0),
            ),
          );
          const moved = rows.some(({ shifts }) =>
            shifts.some(
              (shift) => gauges.includes(shift.gauge) || (Math.abs(shift.by) === mention.amount && mention.amount > 1),
            ),
          );
          // The sentence may be about several actions, or about what follows from this one later.
          const claimed = book.accepted.some(
            (other) =>
              other.verb !== row.verb &&
              other.shifts.some((shift) => gauges.includes(shift.gauge) && Math.abs(shift.by) === mention.amount) &&
              other.words.some((word) => passage.words.has(word)) &&
              mention.amount > 1,
          );
          if (moved || claimed || room.length === 0) return [];
          const title = `"${label}" never changes ${gauge.path}, as the docs say it does`;
          return [
            {
              kind: 'design',
              cause: `promise ${row.verb} ${gauge.path}`,
              title,
              expected: quote(passage),
              observed: `no change in ${rows.length} tries`,
              path: gauge.path,
            },
          ];
        }),
      );
    broken.set(label, leads);
  }
  return (row) => (row.step.rejected ? [] : (broken.get(row.label) ?? []));
};

const MOVES =
  /\b(?:costs?|uses?|takes?|adds?|gives?|yields?|restores?|raises?|lowers?|sheds?|earns?|awards?|pays?|loses?|drains?|burns?|worth|by|for|returns?|spends?)(?: \p{L}+){0,2}:? $/iu;
const CONDITIONAL = /\b(?:if|when|while|unless|until|may|might|chance|only|after|from|then|every|which)\b/i;
