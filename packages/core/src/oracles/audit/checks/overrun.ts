import { changesText } from '../../evidence.ts';
import { type Check, grouped, type Lead, type Row, type Shift } from '../book.ts';

interface Ceiling {
  amount: number;
  row: Row;
  shift: Shift;
}

const shelfOf = ({ gauge }: Shift): string => gauge.path.replace(/\.[^.]*$/, '');

/** A gauge passes the value at which play elsewhere has shown it, or its like, to wrap round. */
export const overrun: Check = (book) => {
  const moves = book.accepted.flatMap((row) => row.shifts.map((shift) => ({ row, shift })));
  const wraps: Ceiling[] = [];
  for (const some of grouped(moves, ({ row, shift }) => `${row.label} ${shift.gauge.path}`).values()) {
    const [step] = [1, -1].filter((by) => some.some(({ shift }) => shift.by === by));
    const jumps = some.filter(({ shift }) => shift.by !== step);
    const [jump] = jumps;
    if (!step || !jump) continue;
    const { before, after } = jump.shift;
    const isWrap =
      jump.row.sentences.length <= Math.min(...some.map(({ row }) => row.sentences.length)) &&
      (step === 1 ? after : before) === 0 &&
      Math.max(before, after) > 1;
    if (isWrap && jumps.every(({ shift }) => shift.before === before && shift.after === after))
      wraps.push({ ...jump, amount: Math.max(before, after) });
  }
  return ({ shifts, verb, label }) =>
    shifts.flatMap((shift): Lead[] => {
      const kin = wraps.filter((wrap) => wrap.row.verb === verb && shelfOf(wrap.shift) === shelfOf(shift));
      const own = kin.find((wrap) => wrap.shift.gauge === shift.gauge);
      const isAgreed =
        new Set(kin.map((wrap) => wrap.shift.gauge)).size > 1 && kin.every(({ amount }) => amount === kin[0]?.amount);
      const wrap = own ?? (isAgreed ? kin[0] : undefined);
      if (!wrap || shift.before !== wrap.amount || shift.by !== 1) return [];
      const { path } = shift.gauge;
      const expected = `it to wrap round, as after "${wrap.row.label}": ${changesText([wrap.shift.change])}`;
      return [
        {
          kind: 'value',
          cause: `wrap ${path}`,
          title: `"${label}" took ${path} past ${wrap.amount}`,
          expected,
          observed: [shift.change],
          path,
        },
      ];
    });
};
