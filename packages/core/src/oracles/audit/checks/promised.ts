import type { Check, Lead, Row } from '../book.ts';
import { isCeiling, quote } from '../manual.ts';

const MOVES =
  /\b(?:costs?|uses?|takes?|adds?|gives?|yields?|restores?|raises?|lowers?|sheds?|earns?|awards?|pays?|loses?|drains?|burns?|worth|by|for|returns?|spends?)(?: \p{L}+){0,2}:? $/iu;
const CONDITIONAL = /\b(?:if|when|while|unless|until|may|might|chance|only|after|from|then|every|which)\b/i;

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
