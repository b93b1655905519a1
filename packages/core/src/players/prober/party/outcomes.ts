import type { Action } from '../../../contract/game.ts';
import { partsOf, REJOIN, withoutSeat } from '../../../contract/party.ts';
import { actionText, type Step } from '../../../contract/step.ts';
import { type Flow, flowsOf } from '../../../perception/holdings.ts';
import type { SeatNames } from '../../../perception/seats.ts';

/** What some steps came to: each reading of a thing that came or went. The order of lists is not part of it. */
export type NetFlows = ReadonlyMap<string, Flow>;

const OUTCOMES_OF_AN_ACTION = 20;
const TALLY_SHARE = 0.8;
const TALLY_KINDS = 3;

export function amountIn(outcome: NetFlows | undefined, key: string): number {
  return Math.round((outcome?.get(key)?.amount ?? 0) * 1e6) / 1e6;
}

/** The readings in which an outcome is not the sum of some others. */
export function misfits(outcome: NetFlows, ...parts: NetFlows[]): string[] {
  const keys = new Set([outcome, ...parts].flatMap((some) => [...some.keys()]));
  const rest = (key: string): number =>
    parts.reduce((left, part) => left - amountIn(part, key), amountIn(outcome, key));
  return [...keys].filter((key) => Math.abs(rest(key)) > 1e-5);
}

/** Where a race differs from the plain play that is most like it. Each line has the outcome after each of its steps. */
export function nearestMisfits(raced: NetFlows, lines: NetFlows[][]): Flow[] {
  const solos = lines.flatMap((line) => line.slice(0, 1));
  const wholes = lines.flatMap((line) => line.slice(1));
  const inAny = (outcomes: NetFlows[], key: string): Flow[] => outcomes.flatMap((outcome) => outcome.get(key) ?? []);
  // Two moves may take only one tick of the world, so what comes only after both need not come.
  const beside = (key: string): Flow | undefined => inAny(raced.has(key) ? [...solos, ...wholes] : solos, key)[0];
  // A refusal may leave a trace of its own, so only the other action's effects count against one that won.
  const besideOne = (key: string): Flow | undefined =>
    inAny([...solos, ...wholes], key).find(({ amount }) => amount * amountIn(raced, key) > 0);
  const places = (flows: Flow[]): number => new Set(flows.map(({ place }) => place)).size;
  const [nearest = []] = [...wholes, ...solos, new Map()]
    .map((fair) => misfits(raced, fair).flatMap((key) => (wholes.includes(fair) ? beside : besideOne)(key) ?? []))
    .map((flows) => flows.filter(({ form }) => form !== 'slot'))
    .sort((a, b) => places(a) - places(b));
  return nearest;
}

/** What other seats paid while one was away, of things that reach it when it is there and now reached nobody. */
export function unpaid(away: unknown, absent: NetFlows, present: NetFlows): Flow[] {
  const keys = misfits(absent, present);
  const missed = keys.flatMap((key) => (amountIn(present, key) > 0 && present.get(key)) || []);
  const isMissed = ({ thing }: Flow): boolean =>
    missed.some((flow) => flow.thing === thing && flow.seat === away) &&
    !keys.some((key) => amountIn(absent, key) > 0 && absent.get(key)?.thing === thing);
  return [...absent.values()].filter(
    (flow) => flow.seat !== away && flow.amount < 0 && flow.form !== 'slot' && isMissed(flow),
  );
}

/** Reads outcomes, and remembers those that each action has had on its own. */
export class Outcomes {
  private readonly seats: readonly string[];
  private readonly names: SeatNames;
  private readonly seen = new Map<string, NetFlows[]>();
  private readonly stores = new Map<string, { steps: number; kinds: Set<string>; signs: Set<number> }>();
  private readonly things = new Set<string>();
  private steps = 0;

  constructor(seats: readonly string[], names: SeatNames) {
    this.seats = seats;
    this.names = names;
  }

  learn(step: Step<unknown>): void {
    const flows = flowsOf(step, this.seats, this.names);
    this.steps++;
    for (const { thing } of flows) this.things.add(thing);
    for (const [store, { amount, form }] of new Map(flows.map((flow) => [flow.store, flow]))) {
      const known = this.stores.get(store) ?? { steps: 0, kinds: new Set(), signs: new Set() };
      this.stores.set(store, known);
      known.steps++;
      known.kinds.add(step.action.kind);
      if (form !== 'slot') known.signs.add(Math.sign(amount));
    }
    const [outcome, seen] = [gistOf(this.outcomeOf(flows)), this.seen.get(this.sortOf(step.action)) ?? []];
    if (seen.every((other) => misfits(outcome, other).length > 0))
      this.seen.set(this.sortOf(step.action), [outcome, ...seen].slice(0, OUTCOMES_OF_AN_ACTION));
  }

  between(from: Step<unknown> | undefined, to: Step<unknown>): NetFlows {
    return this.outcomeOf(flowsOf({ ...to, previous: from?.state }, this.seats, this.names));
  }

  /** Whether a compound step did what one of its parts has done before or, if both may, what the two do in different places. */
  isFamiliar(step: Step<unknown>, bothMay: boolean): boolean {
    // A refusal may leave a message that no accepted action does.
    const outcome = new Map(
      [...gistOf(this.between(step.before, step))].filter(([, { thing }]) => this.things.has(thing)),
    );
    const [ones = [], others = []] = partsOf(step.action).map((part) => this.seen.get(this.sortOf(part)) ?? []);
    if (step.action.kind === REJOIN) return ones.every((one) => unpaid(step.action.seat, outcome, one).length === 0);
    const sums = bothMay
      ? ones.flatMap((one) =>
          others.filter((other) => ![...other.keys()].some((key) => one.has(key))).map((other) => [one, other]),
        )
      : [];
    return [[], ...[...ones, ...others].map((one) => [one]), ...sums].some(
      (parts) => misfits(outcome, ...parts).length === 0,
    );
  }

  private sortOf(action: Action): string {
    return `${action.seat} ${this.names.general(actionText(withoutSeat(action)))}`;
  }

  private outcomeOf(flows: Flow[]): NetFlows {
    const kept = flows.filter(({ store }) => !this.isTally(store));
    return new Map(kept.map((flow) => [`${flow.seat}${flow.place}\n${flow.per}\n${flow.thing}`, flow]));
  }

  /** A clock, a count of messages or a log moves whatever is done, and may note a refusal too. */
  private isTally(store: string): boolean {
    const { steps = 0, kinds, signs } = this.stores.get(store) ?? {};
    // In a small game, every action may fill or empty a bag.
    return steps >= this.steps * TALLY_SHARE && (kinds?.size ?? 0) >= TALLY_KINDS * Math.max(1, signs?.size ?? 0);
  }
}

/** Without the numbers that come and go with a row, since one of them is often a new id. */
function gistOf(outcome: NetFlows): NetFlows {
  return new Map([...outcome].filter(([, { per, form, inPlace }]) => per === '' && (form === 'listed' || inPlace)));
}
