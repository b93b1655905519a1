import type { Step } from '../contract/step.ts';
import { parentOf } from '../lib/paths.ts';
import type { Change } from '../lib/snapshot.ts';
import type { Perception } from '../perception/perception.ts';
import type { ErrandReader } from './errands.ts';

interface Write<State> extends Change {
  step: Step<State>;
}

/**
 * Guesses which steps the last one depended on, from what each changed: a backward slice from the `wanted` paths. The
 * state does not show what an action only read, such as a key in hand, so each slice keeps more than the one before.
 */
export function slicesOf<State>(
  perception: Perception<State>,
  reader: ErrandReader<State>,
  steps: readonly Step<State>[],
  wanted: readonly string[],
): Step<State>[][] {
  const last = steps.at(-1) as Step<State>;
  const deeds = steps.filter((step) => step === last || !(step.rejected || reader.map.isTravel(step)));
  const vitals = new Set(perception.vitals(last).map(({ path }) => path));
  const tells = ({ path, field }: Pick<Change, 'path' | 'field'>): boolean =>
    wanted.includes(path) || !(vitals.has(path) || reader.isRestless(field));
  const writesOf = new Map<Step<State>, Write<State>[]>();
  const histories = new Map<string, Write<State>[]>();
  const families = new Map<string, Write<State>[]>();
  const supplies = new Map<string, { step: Step<State>; name: string; before: number; amount: number }[]>();
  for (const step of deeds) {
    const { changes, quantities } = perception.effects(step);
    const writes = changes.filter(tells).map((change) => ({ ...change, step }));
    writesOf.set(step, writes);
    for (const write of writes) {
      append(histories, write.path, write);
      append(families, parentOf(write.path), write);
    }
    for (const quantity of quantities.filter(tells)) append(supplies, quantity.path, { ...quantity, step });
  }
  // Taking up a tool changes nothing else, and every later step may depend on it.
  const isSwitch = ({ step, before, after }: Write<State>): boolean =>
    typeof before === 'string' && typeof after === 'string' && writesOf.get(step)?.length === 1;
  const modes = [...histories.values()].filter((history) => history.length > 1 && history.every(isSwitch));

  /** The steps that brought a value, or the record that holds it, to where it stood before `step`. */
  function historyOf(path: string, step: Step<State>): Step<State>[] {
    const earlier = (writes: Write<State>[] = []): Write<State>[] =>
      writes.filter((write) => write.step.number < step.number);
    const own = earlier(histories.get(path));
    const parent = parentOf(path);
    const creation = earlier(histories.get(parent)).slice(-1);
    const since = creation[0]?.step.number ?? 0;
    const counts = earlier(parent ? families.get(parent) : []).filter((write) =>
      histories.get(write.path)?.every(isCount),
    );
    const sinceStart = own.slice(own.findLastIndex(({ before }) => before === own[0]?.before));
    return [...creation, ...sinceStart, ...counts].map((write) => write.step).filter(({ number }) => number >= since);
  }

  function withCauses(seeds: Step<State>[]): Step<State>[] {
    const kept = new Set(seeds);
    const spent = new Map<string, number>();
    const keep = (cause: Step<State> | undefined): unknown => cause && kept.add(cause);
    for (const step of kept) {
      const { quantities, targets } = perception.effects(step);
      for (const write of writesOf.get(step) ?? []) {
        if (isProgress(write, histories.get(write.path) ?? [])) historyOf(write.path, step).forEach(keep);
      }
      for (const mode of writesOf.get(step)?.some(isSwitch) ? [] : modes)
        keep(mode.findLast((write) => write.step.number < step.number)?.step);
      for (const [first] of supplies.values()) {
        if (first && first.before === 0 && first.step.number < step.number && targets.includes(first.name))
          keep(first.step);
      }
      for (const { path, amount } of quantities.filter(({ amount }) => amount < 0)) {
        const needed = (spent.get(path) ?? 0) - amount;
        spent.set(path, needed);
        let stock = supplies.get(path)?.[0]?.before ?? 0;
        for (const supply of supplies.get(path) ?? []) {
          if (supply.step.number >= step.number || stock >= needed) break;
          if (supply.amount <= 0) continue;
          keep(supply.step);
          stock += supply.amount;
        }
      }
    }
    return steps.filter((step) => kept.has(step));
  }

  const direct = [last, ...wanted.flatMap((path) => historyOf(path, last))];
  const isFlag = ({ before, after }: Change): boolean => typeof before !== 'number' && after !== undefined;
  const firstsOf = (lists: Write<State>[][]): Step<State>[] =>
    lists.flatMap(([first]) => (first && isFlag(first) ? first.step : []));
  const lasting = firstsOf([...histories.values()].filter((history) => history.length === 1));
  const firsts = firstsOf([...histories.values()]);
  const heals = deeds.filter((step) =>
    perception.effects(step).quantities.some(({ path, amount }) => vitals.has(path) && amount > 1),
  );
  return [[], lasting, firsts, [...firsts, ...heals]].map((more) => withCauses([...direct, ...more]));
}

function isCount({ before, after }: Change): boolean {
  return typeof after === 'number' && after <= Number(before ?? 0) + 1;
}

/** A status or a count that moves on, as against an amount, or a value that goes back and forth. */
function isProgress(write: Change, history: readonly Change[]): boolean {
  if (typeof write.after === 'number') return history.every(isCount) && write.after > Number(write.before ?? 0);
  return typeof write.after !== 'object' && history.filter(({ after }) => after === write.after).length === 1;
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
