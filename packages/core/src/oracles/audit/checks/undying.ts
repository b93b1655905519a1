import { anyOf, isHealth } from '../../../perception/english/lexicon.ts';
import { wordsIn } from '../../../perception/english/words.ts';
import type { Check, Lead, Row, Shift } from '../book.ts';

const tellsOfDeath = anyOf('dies died dead slain killed defeated destroyed falls collapses perishes');

const isOfHealth = ({ gauge }: Shift): boolean =>
  isHealth(String(gauge.keys.at(-1))) && !gauge.name.includes('max') && !gauge.name.includes('life');
const isFatal = (shift: Shift): boolean => isOfHealth(shift) && shift.before > 0 && shift.after <= 0;

/** Health runs out and nothing comes of it, or a death is told of something that has health left. */
export const undying: Check = (book) => {
  const harmless = book.accepted.filter(
    ({ shifts }) =>
      shifts.some((shift) => isOfHealth(shift) && shift.after > 0 && shift.by < 0) && !shifts.some(isFatal),
  );
  const ordinary = new Set(harmless.flatMap(({ sentences }) => sentences.map(({ form }) => form)));
  const usual = new Set(harmless.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const isUneventful = ({ step, sentences, changes }: Row): boolean =>
    !step.over &&
    sentences.length > 0 &&
    sentences.every(({ form, text }) => ordinary.has(form) && !tellsOfDeath(text)) &&
    changes.every(({ path }) => usual.has(path));
  return (row) =>
    row.shifts.filter(isOfHealth).flatMap((shift): Lead[] => {
      const { gauge, after, by, change } = shift;
      const about = { kind: 'effect', observed: [change], path: gauge.path } satisfies Partial<Lead>;
      if (isFatal(shift) && isUneventful(row)) {
        return [
          {
            ...about,
            cause: `undying ${gauge.path}`,
            title: `${gauge.path} ran out, and nothing came of it`,
            expected: 'a death or a defeat',
          },
        ];
      }
      const [owner] = gauge.words.slice(1, -1).slice(-1);
      const death = row.sentences.find(
        ({ text }) => owner && tellsOfDeath(text) && wordsIn(text).includes(owner) && !text.includes('"'),
      );
      const hasNamesake = [...book.gauges.values()].some(
        (other) => other !== gauge && other.words.join() === gauge.words.join(),
      );
      if (!death || after <= 0 || by > 0 || hasNamesake || after === gauge.in(row.step.first)) return [];
      return [
        {
          ...about,
          cause: `death ${gauge.path}`,
          title: `a death is told of, and ${gauge.path} is ${after}`,
          expected: `"${death.text}"`,
        },
      ];
    });
};
