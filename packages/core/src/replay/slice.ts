import type { QuantityChange } from '../contract/effects.ts';
import type { Step } from '../contract/step.ts';
import { append } from '../lib/groups.ts';
import { parentOf } from '../lib/paths.ts';
import type { Change } from '../lib/snapshot.ts';
import type { Perception } from '../perception/perception.ts';
import { QuantityReader } from '../perception/quantities.ts';
import type { ErrandReader } from './errands.ts';

interface Write<State> extends Change {
  step: Step<State>;
}

interface Supply<State> extends QuantityChange {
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
  const tells = ({ path }: Pick<Change, 'path'>): boolean =>
    wanted.includes(path) || !(vitals.has(path) || reader.isRestless(path));
  const writesOf = new Map<Step<State>, Write<State>[]>();
  const histories = new Map<string, Write<State>[]>();
  const families = new Map<string, Write<State>[]>();
  for (const step of deeds) {
    const writes = perception
      .effects(step)
      .changes.filter(tells)
      .map((change) => ({ ...change, step }));
    writesOf.set(step, writes);
    for (const write of writes) {
      append(histories, write.path, write);
      append(families, parentOf(write.path), write);
    }
  }
  const { supplies, tolls, costly } = suppliesIn(perception, reader, steps, tells);
  // Taking up a tool changes nothing else, and every later step may depend on it.
  const isSwitch = ({ step, before, after }: Write<State>): boolean =>
    typeof before === 'string' && typeof after === 'string' && writesOf.get(step)?.length === 1;
  const modes = [...histories.values()].filter((history) => history.length > 1 && history.every(isSwitch));

  const counting = new Set([...histories].flatMap(([path, history]) => (history.every(isCount) ? path : [])));
  /** By name, the first gain of each thing that play began without. */
  const firstGains = new Map<string, Supply<State>[]>();
  for (const [first] of supplies.values()) if (first?.before === 0) append(firstGains, first.name, first);
  /** A status or a count that moves on, as against an amount, or a value that goes back and forth. */
  function isProgress({ path, before, after }: Change): boolean {
    if (typeof after === 'number') return counting.has(path) && after > Number(before ?? 0);
    return typeof after !== 'object' && histories.get(path)?.filter((write) => write.after === after).length === 1;
  }

  /** The steps that brought a value, or the record that holds it, to where it stood before `step`. */
  function historyOf(path: string, step: Step<State>): Step<State>[] {
    const earlier = (writes: Write<State>[] = []): Write<State>[] =>
      writes.filter((write) => write.step.number < step.number);
    const own = earlier(histories.get(path));
    const parent = parentOf(path);
    // The neighbours of `quests.cull.status` belong to it, and those of `player.level` do not.
    const isRecord = parentOf(parent) !== '' || (parent !== '' && wanted.includes(path));
    const creation = earlier(histories.get(parent)).slice(-1);
    const since = creation[0]?.step.number ?? 0;
    const counts = earlier(isRecord ? families.get(parent) : []).filter((write) => counting.has(write.path));
    const sinceStart = own.slice(own.findLastIndex(({ before }) => before === own[0]?.before));
    return [...creation, ...sinceStart, ...counts].map((write) => write.step).filter(({ number }) => number >= since);
  }

  /** The earliest steps that give what the kept ones use up and would not have. Those that cost nothing come first. */
  function missingSupplies(kept: ReadonlySet<Step<State>>): Step<State>[] {
    const isFree = ({ step }: Supply<State>): boolean => !costly.has(step);
    const added = new Set<Supply<State>>();
    for (const history of supplies.values()) {
      let stock = history[0]?.before ?? 0;
      for (const { step, amount } of history.filter(({ step }) => kept.has(step))) {
        stock += amount;
        if (stock >= 0) continue;
        const spare = history.filter(
          (other) => other.amount > 0 && other.step.number < step.number && !kept.has(other.step),
        );
        for (const supply of [...spare.filter(isFree), ...spare]) {
          if (stock < 0 && added.size < added.add(supply).size) stock += supply.amount;
        }
      }
    }
    return [...added].map(({ step }) => step);
  }

  function causesOf(step: Step<State>): (Step<State> | undefined)[] {
    const writes = writesOf.get(step) ?? [];
    const { targets } = perception.effects(step);
    const isEarlier = (other: { step: Step<State> }): boolean => other.step.number < step.number;
    const progress = writes.filter(isProgress);
    const named = targets.flatMap((name) => firstGains.get(name)?.filter(isEarlier) ?? []).map((gain) => gain.step);
    return [
      ...progress.flatMap(({ path }) => historyOf(path, step)),
      ...(writes.some(isSwitch) ? [] : modes).map((mode) => mode.findLast(isEarlier)?.step),
      ...named,
      tolls.get(step),
    ];
  }

  function withCauses(seeds: Step<State>[]): Step<State>[] {
    const kept = new Set<Step<State>>();
    for (let fresh = new Set(seeds); fresh.size > 0; fresh = new Set(missingSupplies(kept))) {
      for (const step of fresh) {
        kept.add(step);
        for (const cause of causesOf(step)) if (cause && !kept.has(cause)) fresh.add(cause);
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

interface Supplies<State> {
  /** By path, each gain and loss. */
  supplies: Map<string, Supply<State>[]>;
  /** By step, the walk to its place, if that used something up, such as a ticket. */
  tolls: Map<Step<State>, Step<State> | undefined>;
  /** The steps that used a thing up. */
  costly: Set<Step<State>>;
}

/** Here scenery is judged thing by thing, as what a walk has brought: a ticket that walks use up is none. */
function suppliesIn<State>(
  perception: Perception<State>,
  { map }: ErrandReader<State>,
  steps: readonly Step<State>[],
  tells: (quantity: QuantityChange) => boolean,
): Supplies<State> {
  const reader = new QuantityReader();
  const isWalk = (step: Step<State>): boolean => step !== steps.at(-1) && map.isTravel(step);
  const all = steps.flatMap((step) =>
    reader.read(perception.meaningful(step), step.previous, step.state).map((quantity) => ({ ...quantity, step })),
  );
  const brought = all.filter(({ step, isThing, amount }) => isThing && amount > 0 && isWalk(step));
  const scenery = new Set(brought.map(({ path }) => path));
  const own = all.filter(
    (supply) => tells(supply) && !scenery.has(supply.path) && (supply.isThing || !isWalk(supply.step)),
  );
  const supplies = new Map<string, Supply<State>[]>();
  for (const supply of own) append(supplies, supply.path, supply);
  const costly = new Set(own.filter(({ isThing, amount }) => isThing && amount < 0).map(({ step }) => step));
  const tolls = new Map<Step<State>, Step<State> | undefined>();
  let toll: Step<State> | undefined;
  for (const step of steps) {
    if (isWalk(step)) toll = costly.has(step) ? step : undefined;
    else tolls.set(step, toll);
  }
  return { supplies, tolls, costly };
}

function isCount({ before, after }: Change): boolean {
  return typeof after === 'number' && after <= Number(before ?? 0) + 1;
}
