import { partsOf } from '../../../contract/party.ts';
import { actionText, type Step } from '../../../contract/step.ts';
import { type Flow, flowsOf } from '../../../perception/holdings.ts';
import type { SeatNames } from '../../../perception/seats.ts';

/** What some steps came to: each reading of a thing that came or went. The order of lists is not part of it. */
export type Outcome = ReadonlyMap<string, Flow>;

const MOST_OUTCOMES = 12;
const TALLY_SHARE = 0.8;
const TALLY_KINDS = 3;

export function amountIn(outcome: Outcome | undefined, key: string): number {
  return Math.round((outcome?.get(key)?.amount ?? 0) * 1e6) / 1e6;
}

/** The readings in which an outcome is not the sum of some others. */
export function misfits(outcome: Outcome, ...parts: Outcome[]): string[] {
  const keys = new Set([outcome, ...parts].flatMap((some) => [...some.keys()]));
  const rest = (key: string): number =>
    parts.reduce((left, part) => left - amountIn(part, key), amountIn(outcome, key));
  return [...keys].filter((key) => Math.abs(rest(key)) > 1e-5);
}

/** Reads outcomes, and remembers those that each action has had on its own. */
export class Outcomes {
  private readonly seats: readonly string[];
  private readonly names: SeatNames;
  private readonly seen = new Map<string, Outcome[]>();
  private readonly stores = new Map<string, { steps: number; kinds: Set<string>; signs: Set<number> }>();
  private steps = 0;

  constructor(seats: readonly string[], names: SeatNames) {
    this.seats = seats;
    this.names = names;
  }

  learn(step: Step<unknown>): void {
    const flows = flowsOf(step, this.seats, this.names);
    this.steps++;
    for (const [store, { amount, form }] of new Map(flows.map((flow) => [flow.store, flow]))) {
      const known = this.stores.get(store) ?? { steps: 0, kinds: new Set(), signs: new Set() };
      this.stores.set(store, known);
      known.steps++;
      known.kinds.add(step.action.kind);
      if (form !== 'slot') known.signs.add(Math.sign(amount));
    }
    const [outcome, seen] = [this.outcomeOf(flows), this.seen.get(actionText(step.action)) ?? []];
    if (seen.every((other) => misfits(outcome, other).length > 0))
      this.seen.set(actionText(step.action), [outcome, ...seen].slice(0, MOST_OUTCOMES));
  }

  between(from: Step<unknown> | undefined, to: Step<unknown>): Outcome {
    return this.outcomeOf(flowsOf({ ...to, previous: from?.state }, this.seats, this.names));
  }

  /** Whether a compound step did what one of its parts has done before or, if both may, what the two do in different places. */
  isFamiliar(step: Step<unknown>, bothMay: boolean): boolean {
    const outcome = this.between(step.before, step);
    const [ones = [], others = []] = partsOf(step.action).map((part) => this.seen.get(actionText(part)) ?? []);
    const sums = bothMay
      ? ones.flatMap((one) =>
          others.filter((other) => ![...other.keys()].some((key) => one.has(key))).map((other) => [one, other]),
        )
      : [];
    return [[], ...[...ones, ...others].map((one) => [one]), ...sums].some(
      (parts) => misfits(outcome, ...parts).length === 0,
    );
  }

  private outcomeOf(flows: Flow[]): Outcome {
    const kept = flows.filter(({ store }) => !this.isTally(store));
    return new Map(kept.map((flow) => [`${flow.seat}${flow.place}\n${flow.per}\n${flow.thing}`, flow]));
  }

  /** A clock or a count of messages moves one way whatever is done, and may count a refusal too. */
  private isTally(store: string): boolean {
    const known = this.stores.get(store);
    return (
      !!known && known.steps >= this.steps * TALLY_SHARE && known.kinds.size >= TALLY_KINDS && known.signs.size < 2
    );
  }
}
