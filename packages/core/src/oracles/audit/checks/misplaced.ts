import type { Json } from '../../../contract/game.ts';
import { splitPath, valueAt } from '../../../lib/paths.ts';
import { wordsOfName } from '../../inferred/reading/deed.ts';
import { eachValue } from '../../inferred/reading/lookup.ts';
import type { Check, Lead, Row } from '../book.ts';

/** An action on one thing changes another of its kind, which nothing mentions, and leaves its own target alone. */
export const misplaced: Check = (book) => (row) => {
  const touches = (name: string) => (path: string) => splitPath(path).includes(name);
  const paths = row.changes.map(({ path }) => path);
  if (row.step.rejected || row.targets.length === 0 || row.targets.some((name) => paths.some(touches(name)))) return [];
  return book.rivalsOf(row).flatMap((rival): Lead[] => {
    const change = row.changes.find(
      ({ path, before, after }) => touches(rival)(path) && before !== undefined && after !== undefined,
    );
    const words = wordsOfName(rival);
    if (!change || words.some((word) => row.said.has(word)) || book.isAmbient(change.path)) return [];
    const counterpart = (name: string): unknown =>
      valueAt(
        row.step.state,
        change.keys.map((key) => (key === rival ? name : key)),
      );
    if (!row.targets.some((name) => counterpart(name) !== undefined)) return [];
    const isItsEffect = book.byVerb
      .get(row.verb)
      ?.some(
        ({ targets, changes }) =>
          targets.includes(rival) &&
          changes.some(
            ({ path, after }) => path === change.path && (typeof after !== 'number' ? after === change.after : true),
          ),
      );
    const isLinked = book.docsOn(row).some((passage) => words.every((word) => passage.words.has(word)));
    if (
      isLinked ||
      (typeof change.after === 'number' && !isItsEffect) ||
      book.byLabel
        .get(row.label)
        ?.some(({ changes }) => changes.some(({ path }) => row.targets.some((name) => touches(name)(path))))
    )
      return [];
    const title = `"${row.label}" changes ${change.path}, and nothing of its own target`;
    return [
      {
        kind: 'effect',
        cause: `misplaced ${row.label}`,
        title,
        expected: `no change to ${rival}`,
        observed: [change],
        path: change.path,
      },
    ];
  });
};

const LEAST_SINGLE_THINGS = 3;

function listsHolding(state: unknown, item: string): string[] {
  const lists: string[] = [];
  eachValue(state as Json, '', (value, path) => void (value === item && path.endsWith('[]') && lists.push(path)));
  return lists;
}

const arrivals = ({ changes }: Row): { item: string; change: Row['changes'][number] }[] =>
  changes.flatMap((change) =>
    change.before === undefined && typeof change.after === 'string' && change.path.endsWith(']')
      ? { item: change.after, change }
      : [],
  );

/** A thing comes to be in two places, in a game whose other things only ever move from one to another. */
export const doubled: Check = (book) => {
  const moved = new Set<string>();
  const copied = new Set<string>();
  for (const row of book.accepted) {
    for (const { item } of arrivals(row)) {
      if (listsHolding(row.step.state, item).length > 1) copied.add(item);
      else if (row.changes.some(({ before, after }) => before === item && after === undefined)) moved.add(item);
    }
  }
  const singles = [...moved].filter((item) => !copied.has(item));
  return (row) =>
    arrivals(row).flatMap(({ item, change }): Lead[] => {
      if (
        singles.length < Math.max(LEAST_SINGLE_THINGS, copied.size * 2) ||
        !moved.has(item) ||
        row.shifts.some(({ by }) => by < 0)
      )
        return [];
      const [before, after] = [row.step.previous, row.step.state].map((state) => listsHolding(state, item).length);
      if (before !== 1 || after !== 2 || row.changes.some((other) => other.after === undefined)) return [];
      const expected = `one ${item}, as there is one ${singles.slice(0, 2).join(' and one ')}`;
      return [
        {
          kind: 'effect',
          cause: `doubled ${item}`,
          title: `"${row.label}" made a second ${item}`,
          expected,
          observed: [change],
          path: change.path,
        },
      ];
    });
};
