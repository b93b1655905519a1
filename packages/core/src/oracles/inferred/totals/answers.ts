import type { Step } from '../../../contract/step.ts';
import type { Flow } from '../../../perception/holdings.ts';
import { type Entry, flowsOfGood, type Good } from './goods.ts';
import { countedIn, netOf } from './sum.ts';

interface Invitations {
  byAnother: number;
  otherwise: number;
  /** The goods that the inviting actions put on show, each with the stores that they moved it to for the time being. */
  goods: Map<Good, Set<string>>;
}

const ENOUGH_INVITATIONS = 3;

/**
 * The kinds of action that come on offer only when another seat has put something on the table, such as accepting and
 * declining. They should hand it over, even in a game in which they never do.
 */
export class Answers {
  private readonly byKind = new Map<string, Invitations>();

  constructor(entries: readonly Entry[], goods: readonly Good[]) {
    for (const { step, flows } of entries) {
      const had = new Set(step.before?.actions?.map(({ seat, kind }) => `${seat} ${kind}`));
      // What is on offer in a fresh game needs no invitation.
      for (const { kind } of step.number === 1 ? (step.before?.actions ?? []) : []) this.of(kind).otherwise++;
      for (const { seat, kind } of step.actions ?? []) {
        if (had.size === had.add(`${seat} ${kind}`).size) continue;
        const known = this.of(kind);
        known[seat === step.action.seat ? 'otherwise' : 'byAnother']++;
        for (const good of known.otherwise === 0 ? goods : []) {
          const all = flowsOfGood(good, flows);
          const counted = countedIn(good.sums.best, all);
          if (!all.some(({ amount }) => amount > 0) || netOf(counted) !== 0) continue;
          const stores = counted.filter(({ store, amount }) => amount > 0 && isOnlyFilled(store, counted));
          if (counted.length > 0 && stores.length === 0) continue;
          known.goods.set(good, new Set([...(known.goods.get(good) ?? []), ...stores.map(({ store }) => store)]));
        }
      }
    }
  }

  /** Whether an answer made more of what was on the table, or took it off and gave it to nobody. */
  breaks({ action }: Step<unknown>, good: Good, flows: readonly Flow[]): boolean {
    const { byAnother, otherwise, goods } = this.of(action.kind);
    const table = goods.get(good);
    if (!table || otherwise > 0 || byAnother < ENOUGH_INVITATIONS) return false;
    return netOf(flows) > 0 || flows.every(({ store, amount }) => amount < 0 && table.has(store));
  }

  private of(kind: string): Invitations {
    if (!this.byKind.has(kind)) this.byKind.set(kind, { byAnother: 0, otherwise: 0, goods: new Map() });
    return this.byKind.get(kind) as Invitations;
  }
}

/** A gift goes from one bag to another, which is one store, and is on no table. */
function isOnlyFilled(store: string, flows: readonly Flow[]): boolean {
  return !flows.some((flow) => flow.store === store && flow.amount < 0);
}
