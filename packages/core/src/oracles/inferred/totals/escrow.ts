import { isCompound, partsOf, TOGETHER } from '../../../contract/party.ts';
import type { Step } from '../../../contract/step.ts';
import type { Flow } from '../../../perception/holdings.ts';

/** By reading of a thing. */
type Amounts = Map<string, Flow>;

/** The kinds of action that take things from one store out of sight, and those that bring them back. */
interface Terms {
  deposits: Set<string>;
  releases: Set<string>;
  /** Nothing is held once no release is on offer. */
  closes: boolean;
}

const ENOUGH_RELEASES = 3;
const EXACT_SHARE = 0.7;

/**
 * Things held where no seat sees them, as in mail that is on its way. An action that only ever brings what another took
 * away before shows such a place. What goes in and out of it is given as flows, so that it adds up like any other.
 */
export class HiddenEscrow {
  private readonly terms = new Map<string, Terms>();
  private readonly visible: (step: Step<unknown>) => Flow[];
  private readonly nets = new WeakMap<Step<unknown>, Amounts>();
  private lines = new WeakMap<Step<unknown>, { held: Amounts; flows: Flow[]; unsure: boolean }>();

  constructor(plain: readonly Step<unknown>[], visible: (step: Step<unknown>) => Flow[]) {
    this.visible = visible;
    this.learn(plain);
    // Following the lines shows which terms do not close, so the first reading is dropped.
    for (const step of plain) this.flowsAt(step);
    this.lines = new WeakMap();
  }

  flowsAt(last: Step<unknown>): Flow[] {
    const unread: Step<unknown>[] = [];
    for (let step = last; this.terms.size > 0 && step.before && !this.lines.has(step); step = step.before)
      unread.push(step);
    for (const step of unread.reverse()) this.follow(step);
    return this.lines.get(last)?.flows ?? [];
  }

  /** Something came while things were held, which may or may not have been among them. */
  isUnsure(step: Step<unknown>): boolean {
    this.flowsAt(step);
    return this.lines.get(step)?.unsure ?? false;
  }

  private learn(plain: readonly Step<unknown>[]): void {
    const fresh = new Set(plain.find(({ number }) => number === 1)?.before?.actions?.map(({ kind }) => kind));
    const gains = new Map<string, { store: string; kind: string; from: (string | undefined)[]; free: boolean }>();
    for (const step of plain)
      for (const [key, { store, thing, amount }] of this.netOf(step)) {
        const { kind } = step.action;
        const known = gains.get(`${store} ${kind}`) ?? { store, kind, from: [], free: false };
        if (amount < 0 || known.free) continue;
        gains.set(`${store} ${kind}`, known);
        const shares = this.visible(step).flatMap((flow) => (flow.thing === thing ? [flow.amount] : []));
        let [taken, source]: [number, Step<unknown>?] = [0];
        for (let at = step.before; at?.before && !source; at = at.before) {
          const loss = -Math.min(this.netOf(at).get(key)?.amount ?? 0, 0);
          taken += loss;
          if (loss > 0 && (shares.includes(loss) || taken === amount)) source = at;
        }
        // What is on offer in a fresh game has another source.
        known.free = taken === 0 || fresh.has(kind);
        known.from.push(source && this.hides(source, key) ? source.action.kind : undefined);
      }
    const offeredAfter = (kind: string, release: string): boolean =>
      plain.every((step) => step.action.kind !== kind || step.rejected || offers(step, new Set([release])));
    for (const { store, kind, from, free } of gains.values()) {
      const deposits = [...new Set(from)].filter(
        (one): one is string => !!one && one !== kind && offeredAfter(one, kind),
      );
      const exact = from.filter((one) => deposits.includes(one as string)).length;
      if (free || exact < Math.max(ENOUGH_RELEASES, from.length * EXACT_SHARE)) continue;
      const terms = this.terms.get(store) ?? { deposits: new Set(), releases: new Set(), closes: true };
      this.terms.set(store, terms);
      terms.releases.add(kind);
      for (const deposit of deposits) terms.deposits.add(deposit);
    }
  }

  /** An amount of NaN is unknown, and then whatever comes out was in. */
  private follow(step: Step<unknown>): void {
    const before = this.lines.get(step.before as Step<unknown>)?.held;
    const [held, flows, net] = [new Map(before), [] as Flow[], this.netOf(step)];
    const kinds = partsOf(step.action).map(({ kind }) => kind);
    let unsure = false;
    for (const [key, flow] of new Map([...held, ...net])) {
      const terms = this.terms.get(flow.store);
      if (!terms) continue;
      const [had, gain] = [held.get(key)?.amount ?? 0, net.get(key)?.amount ?? 0];
      const own = kinds.filter((kind) => terms.deposits.has(kind) || terms.releases.has(kind));
      let moved = own.length > 0 || kinds.length === 0 ? -Math.min(gain, Number.isNaN(had) ? gain : had) : 0;
      if (moved > 0 && !own.some((kind) => terms.deposits.has(kind))) moved = 0;
      const isMixed = own.length < kinds.length && (own.length > 0 || (gain > 0 && had !== 0));
      let left = isMixed || step.action.kind === TOGETHER ? Number.NaN : had + moved;
      unsure ||= isMixed;
      if (offers(step.before, terms.releases) && !offers(step, terms.releases) && terms.closes) {
        // Walking away from a mailbox takes its offers away too.
        if (left > 0 && !isCompound(step.action) && own.length === 0) terms.closes = false;
        [moved, left] = [moved - (left || 0), 0];
      }
      if (left === 0) held.delete(key);
      else held.set(key, { ...flow, amount: left });
      if (moved !== 0)
        flows.push({ ...flow, seat: '', place: 'in transit', store: `${flow.store} held`, amount: moved });
    }
    this.lines.set(step, { held, flows, unsure });
  }

  private hides(step: Step<unknown>, key: string): boolean {
    const { thing, amount } = this.netOf(step).get(key) as Flow;
    const shows = (flow: Flow): boolean =>
      flow.thing === thing ? flow.amount > 0 : amount < -1 && flow.amount === -amount;
    return !this.visible(step).some(shows);
  }

  /** Over all seats. Counts by name are one store, so that what is learned of one thing holds for the others. */
  private netOf(step: Step<unknown>): Amounts {
    let net = this.nets.get(step);
    if (net) return net;
    net = new Map();
    const once = new Map(
      this.visible(step).map((flow) => {
        const isPublic = flow.store.includes('@') || flow.place.includes(' of ');
        return [`${isPublic || flow.seat} ${flow.place} ${flow.per} ${flow.thing}`, flow];
      }),
    );
    for (const flow of once.values()) {
      const store = `${flow.store.replace(`.${flow.thing}`, '')} ${flow.per}`;
      const key = `${store} ${flow.thing}`;
      const amount = (net.get(key)?.amount ?? 0) + flow.amount;
      if (amount === 0 || flow.form === 'slot') net.delete(key);
      else net.set(key, { ...flow, store, amount });
    }
    this.nets.set(step, net);
    return net;
  }
}

function offers(step: Step<unknown> | undefined, kinds: Set<string>): boolean {
  return step?.actions?.some(({ kind }) => kinds.has(kind)) ?? true;
}
