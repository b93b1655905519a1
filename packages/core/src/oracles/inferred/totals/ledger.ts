import type { Action } from '../../../contract/game.ts';
import { isCompound, partsOf, REJOIN } from '../../../contract/party.ts';
import type { Step } from '../../../contract/step.ts';
import type { Flow } from '../../../perception/holdings.ts';
import type { SeatNames } from '../../../perception/seats.ts';
import { Answers } from './answers.ts';
import { type Entry, flowsOfGood, type Good, isAskedFor, learnGoods } from './goods.ts';
import { countedIn, isHandover, netOf } from './sum.ts';

/** What one sort of action has done with one good. */
interface Dealings {
  handovers: number;
  /** The steps that made or lost some. */
  others: number;
  /** The stores that its handovers filled, and those that they drained. */
  filled: Set<string>;
  drained: Set<string>;
  /** The stores in which it made some, and those in which it lost some. */
  made: Set<string>;
  lost: Set<string>;
}

export interface Imbalance {
  thing: string;
  flows: Flow[];
  net: number;
}

/** Stands for all goods together. */
const ANY = 'any';
const ENOUGH_HANDOVERS = 2;
const ENOUGH_USES = 3;
/** An action that makes something in fewer of its uses than this may only have let time pass. */
const NOW_AND_THEN = 0.7;

/**
 * Which actions only hand things over, as ordinary play has shown. Loot, rewards and crafting never balance, so nothing
 * is expected of them.
 */
export class GoodsLedger {
  private readonly goods: Good[];
  private readonly answers: Answers;
  private readonly names: SeatNames;
  private readonly verbs = new Map<string, string>();
  private readonly uses = new Map<string, number>();
  private readonly dealings = new Map<Good | typeof ANY, Map<string, Dealings>>([[ANY, new Map()]]);
  /** By store, the verbs that have added anything to it. */
  private readonly adders = new Map<string, Set<string>>();
  /** By verb, what its steps change when they make and lose nothing. */
  private readonly usualStores = new Map<string, Set<string>>();

  constructor(entries: readonly Entry[], names: SeatNames) {
    this.names = names;
    this.goods = learnGoods(entries, names).sort((a, b) => b.thing.length - a.thing.length);
    for (const good of this.goods) this.dealings.set(good, new Map());
    for (const entry of entries) this.learn(entry);
    this.answers = new Answers(entries, this.goods);
  }

  /** The goods that a step made or lost although it should only have moved them. */
  imbalances(entry: Entry): Imbalance[] {
    const all = this.goods.flatMap((good) => {
      const flows = countedIn(good.sums.best, flowsOfGood(good, entry.flows));
      return netOf(flows) === 0 ? [] : [{ good, thing: good.thing, flows, net: netOf(flows) }];
    });
    // One thing for another is a purchase or a craft.
    if (all.some(({ net }) => net > 0) && all.some(({ net }) => net < 0)) return [];
    return all.filter(
      ({ good, ...imbalance }) =>
        !this.movesByItself(good, imbalance.net) &&
        (isCompound(entry.step.action)
          ? this.breaksProbe(good, entry, imbalance)
          : this.breaksHabit(good, entry, imbalance)),
    );
  }

  /** Whether a flow is of a good, in a store that is its seat's own. */
  isOwn({ thing, store, per, place, seat }: Flow): boolean {
    const term = this.goods.find((good) => good.thing === thing)?.sums.best.get(store);
    return (
      term?.per === per && (store.includes('@') || term.once ? place.toLowerCase().includes(seat.toLowerCase()) : true)
    );
  }

  private learn(entry: Entry): void {
    const verb = this.verbOf(entry.step.action);
    if (!entry.step.rejected) this.uses.set(verb, (this.uses.get(verb) ?? 0) + 1);
    for (const { store, amount } of [...entry.flows.values()].flat())
      if (amount > 0)
        this.adders.set(this.general(store), (this.adders.get(this.general(store)) ?? new Set()).add(verb));
    let even = true;
    for (const good of this.goods) {
      const flows = countedIn(good.sums.best, flowsOfGood(good, entry.flows));
      if (flows.length === 0) continue;
      const handover = isHandover(flows);
      for (const subject of [good, ANY] as const) {
        const dealings = this.dealingsOf(subject, verb);
        this.dealings.get(subject)?.set(verb, dealings);
        dealings[handover ? 'handovers' : 'others']++;
        for (const { store, amount } of flows) {
          const way = handover ? (amount > 0 ? 'filled' : 'drained') : amount > 0 ? 'made' : 'lost';
          dealings[way].add(subject === ANY ? this.general(store) : store);
        }
      }
      even &&= handover;
    }
    const usual = this.usualStores.get(verb) ?? new Set();
    this.usualStores.set(verb, usual);
    for (const field of even ? this.sideEffects(entry.step) : []) usual.add(field);
  }

  /** A single action that mostly hands this good over. */
  private breaksHabit(good: Good, entry: Entry, { flows, net }: Imbalance): boolean {
    const verb = this.verbOf(entry.step.action);
    const { handovers, others, filled, drained } = this.dealingsOf(good, verb);
    // A refusal that only brings a view up to date has moved nothing.
    if (entry.step.rejected && flows.every(({ store }) => good.sums.best.get(store)?.once)) return false;
    if (handovers === 0) return this.answers.breaks(entry.step, good, flows);
    if (handovers < ENOUGH_HANDOVERS || handovers * 3 < others || !this.passesBetweenSeats(good, drained)) return false;
    // Something else happened too, such as a quest's end, and may have paid or cost.
    if (!this.sideEffects(entry.step).every((field) => this.usualStores.get(verb)?.has(field))) return false;
    // A part that does not arrive may be a fee.
    if (net < 0) return flows.every(({ amount, store }) => amount < 0 && drained.has(store));
    // A pile may be filled up as it is taken from.
    if (flows.some(({ amount, store }) => amount > 0 && !filled.has(store))) return false;
    if (this.refillers(verb) >= (flows.some(({ amount }) => amount < 0) ? ENOUGH_USES : 2)) return false;
    const leftSomewhere = [...entry.flows.values()].some((all) => all.some(({ amount }) => amount < 0));
    const forAnother = flows.some(
      ({ seat, store }) => seat !== entry.step.action.seat && !good.sums.best.get(store)?.once,
    );
    return leftSomewhere || forAnother || isAskedFor(good.thing, entry, this.names) || others * 2 < handovers;
  }

  /** Actions that only hand things over on their own, sent at once or around a rejoin. */
  private breaksProbe(good: Good, { step, flows: all }: Entry, { flows }: Imbalance): boolean {
    const verbs = partsOf(step.action).map((part) => this.verbOf(part));
    const onlyHandsOver = (verb: string): boolean =>
      [this.dealingsOf(good, verb), this.dealingsOf(ANY, verb)].some(({ handovers, others }) => handovers && !others);
    const isUsual = ({ store, amount }: Flow): boolean =>
      verbs.some((verb) => this.dealingsOf(ANY, verb)[amount > 0 ? 'filled' : 'drained'].has(this.general(store)));
    const isBetweenSeats = (verb: string): boolean => {
      const { drained } = this.dealingsOf(good, verb);
      return drained.size > 0 ? this.passesBetweenSeats(good, drained) : this.refillers(verb) === 0;
    };
    // What a race doubles has left somewhere once. A gain from nowhere may be a source that grew back just then.
    const fromNowhere = step.action.kind !== REJOIN && flows.every(({ amount }) => amount > 0);
    if (fromNowhere || !verbs.every(isBetweenSeats)) return false;
    if (!verbs.every(onlyHandsOver) || (step.action.kind !== REJOIN && !flows.every(isUsual))) return false;
    return verbs.every((verb) => this.refillers(verb) < ENOUGH_USES) && !good.sums.excuses(flowsOfGood(good, all));
  }

  /** How many sorts of action have been seen to add to a source that this one takes from, and that nobody can fill. */
  private refillers(verb: string): number {
    const all = [...(this.dealings.get(ANY)?.values() ?? [])];
    const sources = [...this.dealingsOf(ANY, verb).drained].filter(
      (store) => !all.some(({ filled }) => filled.has(store)),
    );
    return Math.max(0, ...sources.map((store) => this.adders.get(store)?.size ?? 0));
  }

  /** A seat's own countdown balances its gains too, but things go only one way through it. */
  private passesBetweenSeats(good: Good, sources: Set<string>): boolean {
    const all = [...(this.dealings.get(good)?.values() ?? [])];
    const bothWays = (store: string): boolean =>
      all.some(({ filled }) => filled.has(store)) && all.some(({ drained }) => drained.has(store));
    return [...sources].some((store) => good.sums.best.get(store)?.once || bothWays(store));
  }

  /** Whether it grows back, or rots, whatever is done. */
  private movesByItself(good: Good, net: number): boolean {
    return [...good.sums.best].some(([store, { once }]) => {
      const verbs = [...(this.dealings.get(good) ?? [])].filter(
        ([verb, dealings]) =>
          dealings[net > 0 ? 'made' : 'lost'].has(store) && dealings.others < (this.uses.get(verb) ?? 0) * NOW_AND_THEN,
      );
      const idle = verbs.filter(([, { handovers }]) => handovers === 0);
      const isPile = once && !store.includes('@');
      return idle.length > 0 && verbs.length >= (isPile ? 2 : Math.max(ENOUGH_USES, this.uses.size / 2));
    });
  }

  /** The fields that a step changed, without which seat or which good. */
  private sideEffects({ changes }: Step<unknown>): string[] {
    return changes.flatMap(({ field, before, after }) => {
      const general = this.general(field.slice(field.indexOf('.')));
      // Whether a stack is new or only grows is no other event.
      return general.includes('[]') || (typeof (before ?? after) === 'number' && general.includes('%'))
        ? []
        : [general];
    });
  }

  private dealingsOf(good: Good | typeof ANY, verb: string): Dealings {
    const [filled, drained, made, lost] = [new Set<string>(), new Set<string>(), new Set<string>(), new Set<string>()];
    return this.dealings.get(good)?.get(verb) ?? { handovers: 0, others: 0, filled, drained, made, lost };
  }

  /** `take % from chest`: an action without which good, player or id it names. */
  private verbOf(action: Action): string {
    return `${action.kind} ${this.general(this.names.subjects(action).join(' '))}`;
  }

  private general(text: string): string {
    if (!this.verbs.has(text)) {
      const hide = (rest: string, { thing }: Good): string => rest.replaceAll(thing.toLowerCase(), '%');
      this.verbs.set(text, this.goods.reduce(hide, this.names.general(text).toLowerCase()));
    }
    return this.verbs.get(text) as string;
  }
}
