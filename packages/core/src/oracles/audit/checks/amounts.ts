import { type Book, type Check, grouped, type Lead, type Row, type Shift } from '../book.ts';
import { INEXACT, isCeiling, type Passage, quote } from '../manual.ts';
import { type Mention, sumsTo } from '../mentions.ts';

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

const figuresIn = (passages: Passage[]): Mention[] =>
  passages.flatMap(({ mentions }) => mentions.filter((one) => !isCeiling(one)));

/** The passage that gives another amount, if nothing explains this one. */
function doubtOf(book: Book, row: Row, shift: Shift): Passage | undefined {
  const { gauge, by, change } = shift;
  if (!row.changes.includes(change) || book.isAtStop(gauge, row.step)) return undefined;
  const onGauge = book.manual.onGauge(gauge);
  const ofSize = onGauge.flatMap((passage) =>
    passage.mentions
      .filter((one) => gauge.isIn(one) && one.amount === Math.abs(by))
      .map(({ sign }) => ({ sign, passage })),
  );
  if (ofSize.length > 0 && book.isUndone(row)) return undefined;
  const isBackwards = ofSize.length > 0 && Math.abs(by) > 1 && ofSize.every(({ sign }) => sign === -Math.sign(by));
  const clearsADebt = row.shifts.some((other) => other.after === 0 && other.by === by);
  if (isBackwards && !book.tellsOf(row, gauge) && !clearsADebt) return ofSize[0]?.passage;
  const near = new Set(book.manual.with(row.words).flatMap(({ around }) => around));
  const both = onGauge.filter((passage) => near.has(passage));
  const passages = both.length > 0 ? both : book.docsOn(row);
  const stated = passages.find((passage) => figuresIn([passage]).length > 0);
  if (!stated || onGauge.some(({ text }) => INEXACT.test(text))) return undefined;
  return isExplained(book, row, shift, passages) ? undefined : stated;
}

function isExplained(book: Book, row: Row, shift: Shift, passages: Passage[]): boolean {
  const { gauge, by } = shift;
  const onGauge = book.manual.onGauge(gauge);
  const own = figuresIn(onGauge).filter((one) => gauge.isIn(one));
  const said = row.sentences.flatMap(({ mentions }) => mentions).slice(0, 8);
  const allowed = [...figuresIn([...passages, ...book.docsOn(row).flatMap(({ around }) => around)]), ...own];
  // One at a time goes without saying.
  if (Math.abs(by) === 1 && !own.some(({ sign }) => sign === -by)) return true;
  const nearby = figuresIn(onGauge.flatMap(({ around }) => around));
  if (Math.abs(by) > 2 && nearby.some(({ amount }) => amount === Math.abs(by))) return true;
  if (sumsTo(by, undefined, said) || sumsTo(by, undefined, allowed, 1) || said.some((one) => sumsTo(by, one, own, 1)))
    return true;
  const sizes = [...allowed, ...said, ...passages.flatMap(({ mentions }) => mentions)].map(({ amount }) => amount);
  return followsFromState(book, row, shift, passages, sizes);
}

/** The gauge was set to something, or moved by an amount that is reckoned from another. */
function followsFromState(
  book: Book,
  row: Row,
  { gauge, by, after }: Shift,
  passages: Passage[],
  sizes: number[],
): boolean {
  const values = [...book.gauges.values()].flatMap((other) =>
    other === gauge ? [] : (other.in(row.step.previous) ?? []),
  );
  const [rows, size] = [book.byLabel.get(row.label) ?? [], Math.abs(by)];
  const isSet = rows.every(({ step }) => gauge.in(step.state) === after);
  if (after === gauge.in(row.step.first) && (isSet || after === gauge.highest)) return true;
  if (isSet && (sizes.includes(after) || values.includes(after))) return true;
  const isTransfer = size > 1 && row.shifts.some((other) => other.gauge !== gauge && Math.abs(other.by) === size);
  const takesAll =
    values.includes(size) && book.manual.onGauge(gauge).some(({ text }) => /\b(?:whole|all|in full)\b/i.test(text));
  const isPerUnit = passages.some(({ text }) => /\b(?:per|each|every)\b/i.test(text));
  const varies = new Set(rows.map(({ shifts }) => shifts.find((one) => one.gauge === gauge)?.by)).size > 1;
  return (
    isTransfer || takesAll || (isPerUnit && varies && values.some((times) => times > 1 && sizes.includes(size / times)))
  );
}
