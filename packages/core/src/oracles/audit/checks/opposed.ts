import { isMoney } from '../../../perception/english/lexicon.ts';
import { changesText } from '../../evidence.ts';
import { type Check, grouped, type Lead, type Row, type Shift, usualOf } from '../book.ts';

const BACKWARDS: Record<string, string> = {
  right: 'left',
  forward: 'back',
  clockwise: 'counterclockwise',
  increase: 'decrease',
  more: 'less',
};

interface ActionStats {
  row: Row;
  shift: Shift;
}

/** Whether `back` takes back `forth`: the opposite verb on the same things, or the same verb the other way. */
export function reverses(back: Row, forth: Row): boolean {
  const turned = forth.targets.map((target) => (Object.hasOwn(BACKWARDS, target) ? BACKWARDS[target] : target)).join();
  if (back.verb === forth.verb) return back.targets.join() === turned && turned !== forth.targets.join();
  return back.targets.join() === forth.targets.join() && back.verb.toLowerCase() === `un${forth.verb.toLowerCase()}`;
}

/** Two actions that undo each other, and do not move a number by the same amount in opposite directions. */
export const opposed: Check = (book) => {
  const moves = book.accepted.flatMap((row) => row.shifts.map((shift) => ({ row, shift })));
  const habits = [...grouped(moves, ({ row, shift }) => `${row.label} ${shift.gauge.path}`).values()].flatMap(
    (some): ActionStats[] => {
      const usual = usualOf(some);
      const [first] = usual;
      const isWrap = usual.every(({ shift }) => Math.abs(shift.by) > 1 && Math.abs(shift.by) === shift.gauge.highest);
      return first && !isWrap && !isMoney(first.shift.gauge.path) && !book.isAmbient(first.shift.gauge.path)
        ? [first]
        : [];
    },
  );
  const odd = new Map<string, { wrong: ActionStats; right: ActionStats }>();
  for (const some of grouped(habits, ({ shift }) => shift.gauge.path).values()) {
    for (const forth of some) {
      const back = some.find(({ row }) => reverses(row, forth.row));
      if (!back || back.shift.by === -forth.shift.by) continue;
      // Both may count a move or spring a trap. Only what they are aimed at is meant to be put back.
      const isAimedAt = forth.shift.gauge.name.some((word) => forth.row.words.includes(word));
      const isOwn =
        isAimedAt || (forth.row.verb !== back.row.verb && Math.sign(back.shift.by) !== Math.sign(forth.shift.by));
      const isStated = ({ row, shift }: ActionStats): boolean =>
        row.sentences.some(({ mentions }) =>
          mentions.some((one) => one.amount === Math.abs(shift.by) && one.amount !== shift.after),
        );
      const forthIsWrong =
        forth.row.verb === back.row.verb
          ? forth.shift.by !== 1 && back.shift.by === -1
          : isStated(back) && !isStated(forth);
      const [wrong, right] = forthIsWrong ? [forth, back] : [back, forth];
      if (isOwn) odd.set(`${wrong.row.label} ${wrong.shift.gauge.path} ${wrong.shift.by}`, { wrong, right });
    }
  }
  return ({ label, shifts }) =>
    shifts.flatMap(({ gauge: { path }, by, change }): Lead[] => {
      const right = odd.get(`${label} ${path} ${by}`)?.right;
      if (!right) return [];
      const title = `"${label}" changes ${path} by ${by}, which is not the reverse of "${right.row.label}"`;
      return [
        {
          kind: 'effect',
          cause: `opposed ${label}`,
          title,
          expected: `the reverse of ${changesText([right.shift.change])}`,
          observed: [change],
          path,
        },
      ];
    });
};
