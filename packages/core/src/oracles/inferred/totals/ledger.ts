import type { Action } from '../../../contract/game.ts';
import { partsOf, REJOIN } from '../../../contract/party.ts';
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
  /** The shapes of its handovers. */
  whole: Set<string>;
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
  imbalances(entry: Entry): Flow[][] {
    const all = this.goods.flatMap((good) => {
      const flows = countedIn(good.sums.best, flowsOfGood(good, entry.flows));
      return netOf(flows) === 0 ? [] : [{ good, flows, net: netOf(flows) }];
    });
    // One thing for another is a purchase or a craft.
    if (all.some(({ net }) => net > 0) && all.some(({ net }) => net < 0)) return [];
    const breaks = entry.step.action.kind === REJOIN ? this.breaksRejoin : this.breaksHabit;
    return all
      .filter(({ good, flows, net }) => !this.movesByItself(good, net) && breaks.call(this, good, entry, flows))
      .map(({ flows }) => flows);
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
        if (handover) dealings.whole.add(shapeOf(flows));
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
  private breaksHabit(good: Good, entry: Entry, flows: Flow[]): boolean {
    const verb = this.verbOf(entry.step.action);
    const { handovers, others, filled, drained, whole } = this.dealingsOf(good, verb);
    // A refusal that only brings a view up to date has moved nothing.
    if (entry.step.rejected && flows.every(({ store }) => good.sums.best.get(store)?.once)) return false;
    if (handovers === 0) return this.answers.breaks(entry.step, good, flows) || this.paysTwice(good, flows);
    if (handovers < ENOUGH_HANDOVERS || handovers * 3 < others || !this.passesBetweenSeats(good, drained)) return false;
    // Something else happened too, such as a quest's end, and may have paid or cost.
    if (!this.sideEffects(entry.step).every((field) => this.usualStores.get(verb)?.has(field))) return false;
    // A part that does not arrive may be a fee, unless the same amount has arrived whole at another time.
    const taken = flows.filter(({ amount }) => amount < 0);
    if (netOf(flows) < 0)
      return (
        taken.every(({ store }) => drained.has(store)) && (taken.length === flows.length || whole.has(shapeOf(flows)))
      );
    // A pile may be filled up as it is taken from.
    if (flows.some(({ amount, store }) => amount > 0 && !filled.has(store))) return false;
    if (this.refillers(verb) >= (flows.some(({ amount }) => amount < 0) ? ENOUGH_USES : 2)) return false;
    const leftSomewhere = [...entry.flows.values()].some((all) => all.some(({ amount }) => amount < 0));
    const forAnother = flows.some(
      ({ seat, store }) => seat !== entry.step.action.seat && !good.sums.best.get(store)?.once,
    );
    return leftSomewhere || forAnother || isAskedFor(good.thing, entry, this.names) || others * 2 < handovers;
  }

  /** What a player put down went whole to each of two seats. */
  private paysTwice(good: Good, flows: Flow[]): boolean {
    const [source, ...gains] = flows.toSorted((a, b) => a.amount - b.amount) as [Flow, ...Flow[]];
    const isTable = [...(this.dealings.get(good)?.values() ?? [])].some(({ filled }) => filled.has(source.store));
    const isCopy = ({ amount, store }: Flow): boolean => amount === -source.amount && store !== source.store;
    return isTable && gains.length === 2 && gains.every(isCopy) && gains[0]?.store === gains[1]?.store;
  }

  /** A rejoin, with at most such actions meanwhile as only hand things over. */
  private breaksRejoin(good: Good, { step, flows }: Entry): boolean {
    const onlyHandsOver = (verb: string): boolean => {
      const own = this.dealingsOf(good, verb);
      return (
        [own, this.dealingsOf(ANY, verb)].some(({ handovers, others }) => handovers && !others) &&
        (own.drained.size > 0 ? this.passesBetweenSeats(good, own.drained) : this.refillers(verb) === 0) &&
        this.refillers(verb) < ENOUGH_USES
      );
    };
    const verbs = partsOf(step.action).map((part) => this.verbOf(part));
    return verbs.every(onlyHandsOver) && !good.sums.excuses(flowsOfGood(good, flows));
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
    return (
      this.dealings.get(good)?.get(verb) ?? { handovers: 0, others: 0, filled, drained, made, lost, whole: new Set() }
    );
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

/** How much was taken, and which stores gained. */
function shapeOf(flows: readonly Flow[]): string {
  return `${flows.map(({ store, amount }) => `${store} ${Math.min(amount, 0)}`).sort()}`;
}
