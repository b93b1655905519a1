import { valueAt } from '../../../lib/paths.ts';
import type { Change } from '../../../lib/snapshot.ts';
import { wordsOfName } from '../../inferred/reading/deed.ts';
import type { Book, Check, Lead, Row } from '../book.ts';
import { namesOf } from '../gauges.ts';

/** A change that belongs to another action: nothing in this one, its text or its docs has to do with it. */
export const stray: Check = (book) => {
  const owners = new Map<string, Row | undefined>();
  const ownerOf = (row: Row, { path, field }: Change, way: string): Row | undefined => {
    const key = `${row.label} ${path} ${way}`;
    if (!owners.has(key)) {
      const rows = book.byPath.get(path) ?? [];
      const explained = (one: Row): boolean =>
        one.changes.some(
          (change) => change.path === path && wayOf(change) === way && bearsOn(book, one, change, false),
        );
      const owner = rows.find((other) => other.label !== row.label && explained(other));
      // What most cases of a verb do is that verb's own business.
      const cases = new Set(book.byVerb.get(row.verb)?.map(({ label }) => label));
      const sharing = new Set(
        (book.byVerb.get(row.verb) ?? [])
          .filter(({ changes }) =>
            changes.some((change) => change.path === path || (isItem(change) && change.field === field)),
          )
          .map(({ label }) => label),
      );
      // What several actions change for no reason that shows, or one only now and then, runs on a clock of its own.
      const gauge = book.gauges.get(path);
      const free = (book.byLabel.get(row.label) ?? []).filter(({ step }) => gauge && !book.isAtStop(gauge, step));
      const isTimed =
        rows.some(
          (other) =>
            other.verb !== row.verb &&
            !explained(other) &&
            other.changes.some((change) => change.path === path && wayOf(change) === way) &&
            !bearsOn(book, other, other.changes.find((change) => change.path === path) as Change, true),
        ) ||
        (!book.isAlwaysWith(path, row.sentences) && free.some((one) => !rows.includes(one)));
      const isHabit = sharing.size > 1 && sharing.size * 2 > cases.size;
      owners.set(key, isHabit || isTimed || book.isAmbient(path) ? undefined : owner);
    }
    return owners.get(key);
  };
  return (row) =>
    row.changes.flatMap((change): Lead[] => {
      // All that an action does of its own is what it is for.
      const isPurpose = row.changes.every(({ path }) => path === change.path || book.isAmbient(path));
      if (
        isPurpose ||
        isProse(change) ||
        RESTARTS.test(row.verb) ||
        SWAPS.test(row.verb) ||
        hasEvent(book, row, change.path)
      )
        return [];
      const owner =
        !row.step.rejected &&
        !row.step.over &&
        !bearsOn(book, row, change, book.rivalsOf(row).length < 2) &&
        ownerOf(row, change, wayOf(change));
      if (!owner || isFreshStart(row) || isRespawn(row, change)) return [];
      return [
        {
          kind: 'effect',
          cause: `stray ${row.verb} ${change.field}`,
          title: `"${row.label}" also changes ${change.path}, and nothing says that it should`,
          expected: `no change: it is "${owner.label}" that has to do with it`,
          observed: [change],
          path: change.path,
        },
      ];
    });
};

const MANY_CHANGES = 8;
/** These also change whatever they replace, which they do not name. */
const SWAPS = /^(?:switch|swap|select)/i;
const RESTARTS = /^(?:re(?:start|set|try|load|log|spawn|vive)|undo|new|load)/i;

/** The same change comes with the same sentence under another verb, so it belongs to an event such as a new level. */
function hasEvent(book: Book, { verb, sentences }: Row, path: string): boolean {
  return (book.byPath.get(path) ?? []).some(
    (other) =>
      other.verb !== verb &&
      other.sentences.some(({ form }) => sentences.slice(1).some((own) => own.form === form)) &&
      book.isAlwaysWith(path, sentences),
  );
}

/** A new level, day or life rewrites much that it does not list. */
const isFreshStart = ({ changes }: Row): boolean => changes.length > MANY_CHANGES;

/** A description comes and goes with the view, and one thing may go by several. */
const isProse = ({ before, after }: Change): boolean =>
  [before, after].some((value) => typeof value === 'string' && /^\p{Lu}.* /u.test(value));

const isItem = ({ before, after }: Change): boolean => before === undefined || after === undefined;

const isRespawn = ({ step, shifts }: Row, { keys, after }: Change): boolean =>
  after === valueAt(step.first, keys) &&
  shifts.filter((shift) => shift.after === shift.gauge.in(step.first)).length > 1;

function wayOf({ before, after }: Change): string {
  return typeof (after ?? before) === 'number' ? String(Number(after ?? 0) > Number(before ?? 0)) : String(after);
}

/** `ifUndocumented` is the answer for an action of which the docs say nothing. */
function bearsOn(book: Book, row: Row, { path, before, after }: Change, ifUndocumented: boolean): boolean {
  const { name, words } = namesOf(path);
  const values = [before, after].flatMap((value) => (typeof value === 'string' ? wordsOfName(value) : []));
  const own = [...words.slice(1), ...name, ...values];
  if (own.some((word) => row.said.has(word) || row.words.includes(word))) return true;
  // "The lamp gutters" is about `lamp.lit`.
  if (words.length === 2 && row.said.has(words[0] as string) && typeof after === 'boolean') return true;
  const gauge = book.gauges.get(path);
  const size = Math.abs(Number(after ?? 0) - Number(before ?? 0));
  const mentions = row.sentences.flatMap((sentence) => sentence.mentions);
  if (
    gauge &&
    mentions.some(
      (one) => gauge.isIn(one) || (book.gaugesIn(one).length === 0 && (one.amount === size || one.amount === after)),
    )
  )
    return true;
  const subjects = new Set(
    [...book.manual.with(wordsOfName(row.verb)), ...book.docsOn(row)].flatMap(({ around }) => around),
  );
  const onPath = gauge ? book.manual.onGauge(gauge) : book.manual.with(own);
  return subjects.size === 0 ? ifUndocumented : onPath.some((passage) => subjects.has(passage));
}
