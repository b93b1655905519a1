import type { Step } from '../../../contract/step.ts';
import type { Flow } from '../../../perception/holdings.ts';
import type { SeatNames } from '../../../perception/seats.ts';
import { countedIn, type FlowSample, isHandover, SumFinder, sharingsOf } from './sum.ts';

/** A step of ordinary play, with its flows by thing. */
export interface Entry {
  step: Step<unknown>;
  flows: Map<string, Flow[]>;
}

/** A thing that play has shown to change hands. */
export interface Good {
  thing: string;
  sums: SumFinder;
  /** Numbers under other names that hold it for a while, as `pot` or `bid` does gold. */
  aliases: string[];
}

const MOST_GOODS = 100;
const MOST_FLOW_SAMPLES = 150;
const HABIT_SHARE = 0.4;
const ALIAS_SHARE = 0.7;

export function byThing(flows: readonly Flow[]): Map<string, Flow[]> {
  const things = new Map<string, Flow[]>();
  for (const flow of flows) things.set(flow.thing, [...(things.get(flow.thing) ?? []), flow]);
  return things;
}

export function flowsOfGood({ thing, aliases }: Omit<Good, 'sums'>, flows: Entry['flows']): Flow[] {
  return [thing, ...aliases].flatMap((name) => flows.get(name) ?? []);
}

export function learnGoods(entries: readonly Entry[], names: SeatNames): Good[] {
  const histories = new Map<string, Entry[]>();
  for (const entry of entries)
    for (const thing of entry.flows.keys()) {
      if (!histories.has(thing)) histories.set(thing, []);
      histories.get(thing)?.push(entry);
    }
  const holders = holdersOf(histories);
  const sharings = sharingsOf(entries.map(({ flows }) => [...flows.values()].flat()));
  const movers: (Good & { handovers: Entry[] })[] = [];
  for (const [thing, history] of histories) {
    const aliases = holders.get(thing) ?? [];
    const related = [...new Set([...history, ...aliases.flatMap((alias) => histories.get(alias) ?? [])])];
    const own = history.flatMap(({ flows }) => flows.get(thing) ?? []);
    // A status passes between seats too, and a weight travels with its item.
    if (!own.some(({ form, inPlace }) => form === 'listed' || inPlace) || movers.length >= MOST_GOODS) continue;
    const all = related.map(({ flows }) => flowsOfGood({ thing, aliases }, flows));
    if (!all.some((flows) => flows.some(({ amount }) => amount > 0) && flows.some(({ amount }) => amount < 0)))
      continue;
    const sums = new SumFinder(samplesOf(all), sharings);
    const handovers = related.filter((_, index) => isHandover(countedIn(sums.best, all[index] as Flow[])));
    const counted = related.filter((_, index) => countedIn(sums.best, all[index] as Flow[]).length > 0);
    // Two numbers that wander cancel out now and then by chance.
    const fewest = own.some(({ form }) => form === 'listed') ? 1 : 2;
    const isHabit = (kind: string): boolean => {
      const [even, any] = [handovers, counted].map(
        (some) => some.filter(({ step }) => step.action.kind === kind).length,
      );
      return (even as number) >= Math.max(fewest, (any as number) * HABIT_SHARE);
    };
    if ([...new Set(handovers.map(({ step }) => step.action.kind))].some(isHabit))
      movers.push({ thing, aliases, sums, handovers });
  }
  const movedBy = new Map<Entry, number>();
  for (const entry of movers.flatMap(({ handovers }) => handovers)) movedBy.set(entry, (movedBy.get(entry) ?? 0) + 1);
  // Health that is drained moves between seats, and so does the size of a bag. Players ask for neither.
  return movers.filter(({ thing, handovers }) => {
    const history = histories.get(thing) ?? [];
    if (history.some((entry) => isAskedFor(thing, entry, names))) return true;
    if (history.some(({ flows }) => flows.get(thing)?.some(({ form }) => form === 'listed'))) return true;
    const alone = handovers.filter((entry) => movedBy.get(entry) === 1);
    return alone.length > 0 && new Set(handovers.map(({ step }) => step.action.kind)).size > 1;
  });
}

/** Whether the action names the thing, or how much of it. */
export function isAskedFor(thing: string, { step: { action }, flows }: Entry, names: SeatNames): boolean {
  const name = thing.toLowerCase();
  const subjects = [...names.subjects(action), ...Object.keys(action)];
  const amounts = flows.get(thing)?.flatMap(({ amount }) => (Math.abs(amount) > 1 ? [`${Math.abs(amount)}`] : []));
  return subjects.some(
    (subject) => ` ${names.general(subject).toLowerCase()} `.includes(` ${name} `) || amounts?.includes(subject),
  );
}

/** Steps that are alike are one sample, so that a move which probes repeat does not outweigh all others. */
function samplesOf(steps: Flow[][]): FlowSample[] {
  const samples = new Map<string, { flows: Flow[]; times: number }>();
  for (const flows of steps) {
    const key = flows.map(({ seat, place, per, amount }) => `${seat}${place} ${per} ${amount}`).join();
    samples.set(key, { flows, times: (samples.get(key)?.times ?? 0) + 1 });
  }
  return [...samples.values()]
    .sort((a, b) => b.times - a.times)
    .slice(0, MOST_FLOW_SAMPLES)
    .map(({ flows, times }) => ({ flows, weight: Math.sqrt(times) }));
}

/** For each number, the other numbers that mostly rise as it falls, and fall as it rises, by the same amount. */
function holdersOf(histories: Map<string, Entry[]>): Map<string, string[]> {
  const holders = new Map<string, string[]>();
  for (const [holder, history] of histories) {
    const matches = new Map<string, number[]>();
    for (const { flows } of history) {
      const own = flows.get(holder)?.filter(({ form }) => form === 'number') ?? [];
      for (const [thing, others] of own.length > 0 ? flows : []) {
        const match = own.find(({ amount }) =>
          others.some((flow) => flow.form === 'number' && flow.amount === -amount),
        );
        if (!match || thing === holder) continue;
        if (!matches.has(thing)) matches.set(thing, []);
        matches.get(thing)?.push(match.amount);
      }
    }
    for (const [thing, amounts] of matches) {
      const bothWays = amounts.some((amount) => amount > 0) && amounts.some((amount) => amount < 0);
      if (bothWays && amounts.length >= history.length * ALIAS_SHARE)
        holders.set(thing, [...(holders.get(thing) ?? []), holder]);
    }
  }
  return holders;
}
