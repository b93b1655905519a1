import type { StepSample } from './sample.ts';
import type { Variable } from './variables.ts';

/** Axes are numbers that lie side by side, and that like actions move in opposite directions on most of their uses. */
export function findAxes(moves: readonly StepSample[], scalars: readonly Variable[]): Variable[] {
  const tallies = new Map<Variable, Map<string, { rises: number; falls: number }>>();
  const uses = new Map<string, number>();
  for (const { operator, parent, changes } of moves) {
    if (!operator) continue;
    // Keys such as `left` and `right` have no parameters, and count as one verb.
    const verb = operator.label.includes(' ') ? (operator.label.split(' ')[0] as string) : '';
    uses.set(verb, (uses.get(verb) ?? 0) + 1);
    for (const [variable, value] of changes) {
      const byVerb = tallies.get(variable) ?? new Map();
      const tally = byVerb.get(verb) ?? { rises: 0, falls: 0 };
      tally[value > (parent?.values[variable.index] ?? variable.initial) ? 'rises' : 'falls']++;
      tallies.set(variable, byVerb.set(verb, tally));
    }
  }
  let best: { axes: Variable[]; moves: number } = { axes: [], moves: 0 };
  for (const [verb, count] of uses) {
    const changesOf = (variable: Variable): number => {
      const { rises = 0, falls = 0 } = tallies.get(variable)?.get(verb) ?? {};
      const isOwn = (rises + falls) * 3 > variable.rises + variable.falls;
      return isOwn && Math.min(rises, falls) * 8 >= rises + falls && !variable.isSymbol ? rises + falls : 0;
    };
    const moved = scalars.filter((variable) => changesOf(variable) > count / 8);
    for (const { leaf } of moved) {
      const axes = moved.filter((other) => other.leaf?.parent === leaf?.parent);
      const total = axes.reduce((sum, axis) => sum + changesOf(axis), 0);
      const isRoaming = total > count * 0.6 && axes.length >= 2 && axes.length <= 3;
      if (isRoaming && total > best.moves && axes.every((axis) => isSteered(axis, moves)))
        best = { axes, moves: total };
    }
  }
  return best.axes;
}

/** Whether the choice of action decides its direction, or an action names a thing to walk to. */
function isSteered(axis: Variable, moves: readonly StepSample[]): boolean {
  const sums = new Map<unknown, number>();
  let count = 0;
  for (const { operator, parent, values, target } of moves) {
    const sign = Math.sign((values[axis.index] ?? axis.initial) - (parent?.values[axis.index] ?? axis.initial));
    const key = target && JSON.stringify(target.record).includes(`"${axis.leaf?.key}"`) ? {} : operator;
    sums.set(key, (sums.get(key) ?? 0) + sign);
    count += Math.abs(sign);
  }
  return [...sums.values()].reduce((sum, each) => sum + Math.abs(each), 0) > count * 0.6;
}

/** The zone is the value with whose changes most else changes, and to which the same menu belongs each time. */
export function findZone(
  moves: readonly StepSample[],
  candidates: readonly Variable[],
  named: Variable[],
): Variable | undefined {
  const scores = new Map(
    candidates.map((variable) => [variable, { score: 0, changes: 0, last: new Map<number, StepSample>() }]),
  );
  for (const sample of moves) {
    const parent = sample.parent as StepSample;
    const changed = sample.changes.filter(([{ isIgnored, leaf }]) => leaf && !isIgnored).length;
    const gap = menuGap(sample.menu, parent.menu);
    const upheaval = gap / (sample.menu.size + parent.menu.size) + Math.min(1, Math.max(0, changed - 4) / 20);
    for (const [variable, value] of sample.changes) {
      const entry = scores.get(variable);
      if (!entry) continue;
      const left = entry.last.get(value);
      const likeness = left ? (gap + 1 - menuGap(sample.menu, left.menu)) / (gap + 1) : variable.isSymbol ? 0.7 : 0.4;
      entry.score += Math.max(-1, likeness) * upheaval + Number(named.includes(variable)) / 2;
      entry.changes++;
      entry.last.set(parent.values[variable.index] ?? variable.initial, parent);
    }
  }
  const rank = ([variable, { score, changes }]: [Variable, { score: number; changes: number }]): number =>
    score > changes * (variable.isSymbol && variable.rises > 0 && variable.falls > 0 ? 0.1 : 0.3)
      ? (score / Math.sqrt(changes)) * (variable.isSymbol ? 1.2 : 1) * spreadOf(variable, moves)
      : 0;
  const [best] = [...scores].map((entry) => [entry[0], rank(entry)] as const).sort((a, b) => b[1] - a[1]);
  return best && best[1] > 0 ? best[0] : undefined;
}

/** The share of play that was spent away from its commonest value. */
function spreadOf({ index, initial }: Variable, moves: readonly StepSample[]): number {
  const counts = new Map<number, number>();
  for (const { values } of moves) counts.set(values[index] ?? initial, (counts.get(values[index] ?? initial) ?? 0) + 1);
  return 1 - Math.max(...counts.values()) / (moves.length + 1);
}

function menuGap(one: StepSample['menu'], other: StepSample['menu']): number {
  let shared = 0;
  for (const operator of one.keys()) shared += Number(other.has(operator));
  return one.size + other.size - 2 * shared;
}
