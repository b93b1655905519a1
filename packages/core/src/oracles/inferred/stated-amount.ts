import type { QuantityChange } from '../../contract/effects.ts';
import type { Check, Oracle, OracleContext } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { holds, isRecord, valueAt } from '../../lib/paths.ts';
import { CLAIM_SOURCES, type Claim, type ClaimSource } from './claims.ts';
import { isAccepted, mentions, Seen, suspicion } from './common.ts';

const MAX_QUANTITIES = 8;
const MAX_CLAIMS = 24;
const MAX_SUMS = 1000;
/** Two amounts that each matched rule out chance. */
const ENOUGH_AMOUNTS = 2;

/**
 * A number changed by another amount than the game gives for it. A claim is about a number if its unit names that
 * number, or if the claims in its slot match the changes of that number for other targets.
 */
export const statedAmount: Oracle = {
  name: 'stated amount',
  review(steps, context) {
    const outcomes = new Map<string, Step<unknown>>();
    for (const step of steps.filter(isAccepted)) {
      const { label, quantities } = context.effects(step);
      const outcome = quantities.length > 0 && `${label} ${step.text} ${quantities.map(({ amount }) => amount)}`;
      if (outcome && !outcomes.has(outcome)) outcomes.set(outcome, step);
    }
    const checks = CLAIM_SOURCES.flatMap((source) => {
      const claimsAt = source.reader(context, steps);
      if (!claimsAt) return [];
      const matches = new Matches(context, source, claimsAt);
      for (const step of outcomes.values()) matches.learn(step);
      return checkOf(source, context, matches);
    });
    return (step, report) => {
      for (const check of checks) check(step, report);
    };
  },
};

function checkOf(
  source: ClaimSource,
  { effects, perception }: OracleContext<unknown>,
  matches: Matches,
): Check<unknown> {
  return (step, report) => {
    if (!isAccepted(step) || !matches.hasMisses(effects(step).label)) return;
    const { verb, label } = effects(step);
    for (const { quantity, claim } of matches.missesAt(step)) {
      const isNamed = namesQuantity(claim, quantity);
      const witness = isNamed ? undefined : matches.witness(verb, claim, quantity);
      if (!isNamed && !witness) continue;
      report(
        suspicion(source.kind, {
          title: source.title(label, quantity, claim),
          cause: source.cause(verb, quantity, claim),
          expected: `${claim.amount}, from ${claim.source}`,
          observed: `${quantity.path} ${quantity.before} -> ${quantity.after}`,
          paths: [quantity.path],
        }),
        {
          witness,
          unless: () =>
            perception.isAmbient(quantity.field) ||
            matches.isExplained(step, claim, quantity) ||
            (!isNamed && !matches.isUsual(verb, claim, quantity)),
        },
      );
    }
  };
}

function namesQuantity({ unit }: Claim, { name }: QuantityChange): boolean {
  return unit !== undefined && mentions(name, unit) && mentions(unit, name);
}

/** Which claims have matched which changes, over all of a run's play. */
class Matches {
  private readonly context: OracleContext<unknown>;
  private readonly source: ClaimSource;
  private readonly claimsAt: (step: Step<unknown>) => Claim[];
  /** By verb, slot and field: the claimed amounts that matched, those that did not, and the shortest way to a match. */
  private readonly matched = new Seen<number>();
  private readonly missed = new Seen<number>();
  private readonly witnesses = new Map<string, Step<unknown>>();
  /** The claims that matched something at some step. */
  private readonly borneOut = new Set<string>();
  /** By action, claim and field, the amounts that came in its place. */
  private readonly instead = new Seen<number>();
  /** By verb and field, whether it has risen and whether it has fallen. */
  private readonly directions = new Seen<boolean>();
  /** By slot, the verbs for which its claims have matched. */
  private readonly verbsOfSlots = new Seen();
  private readonly missingLabels = new Set<string>();
  /** By field and value, the values from which a change has ended there. */
  private readonly endedFrom = new Seen<number>();

  constructor(context: OracleContext<unknown>, source: ClaimSource, claimsAt: (step: Step<unknown>) => Claim[]) {
    this.context = context;
    this.source = source;
    this.claimsAt = claimsAt;
  }

  learn(step: Step<unknown>): void {
    const { verb, label, quantities } = this.context.effects(step);
    for (const { field, before, after } of quantities) {
      this.endedFrom.add(`${field} ${after}`, before);
      this.directions.add(`${verb} ${field}`, after > before);
    }
    for (const claim of this.readable(step)) {
      for (const quantity of quantities.filter((one) => isAmountOf(claim, one, step))) {
        const pairing = pairingOf(verb, claim, quantity);
        this.matched.add(pairing, claim.amount);
        this.verbsOfSlots.add(claim.slot, verb);
        this.borneOut.add(`${claim.source} ${claim.amount}`);
        if (step.number < (this.witnesses.get(pairing)?.number ?? Number.POSITIVE_INFINITY))
          this.witnesses.set(pairing, step);
      }
    }
    for (const { claim, quantity } of this.missesAt(step)) {
      this.missed.add(pairingOf(verb, claim, quantity), claim.amount);
      this.instead.add(`${label} ${claim.amount} ${quantity.field}`, quantity.amount);
      this.missingLabels.add(label);
    }
  }

  /** The changes that no claim accounts for, each with every claim that accounts for no change. */
  missesAt(step: Step<unknown>): { quantity: QuantityChange; claim: Claim }[] {
    const { quantities } = this.context.effects(step);
    const claims = this.readable(step);
    // A number may also give a level, or belong to a record that came or went.
    const unused = claims.filter(
      (claim) =>
        !quantities.some((one) => isAmountOf(claim, one, step) || [one.before, one.after].includes(claim.amount)) &&
        !step.changes.some(({ before, after }) => holds(before, claim.amount) || holds(after, claim.amount)),
    );
    if (unused.length === 0) return [];
    const unexplained = quantities.filter(
      (one) => !claims.some((claim) => isAmountOf(claim, one, step)) && !addsUp(claims, Math.abs(one.amount)),
    );
    const several = unexplained.filter(({ amount }) => Math.abs(amount) !== 1);
    // Where a text leaves more than one thing open, it tells of several events, and the state shows only their sum.
    if (this.source.kind === 'text' && (unused.length > 1 || several.length > 1)) return [];
    return unexplained.flatMap((quantity) =>
      unused
        .filter(
          (claim) => namesQuantity(claim, quantity) || (several.includes(quantity) && !quantity.field.includes('[]')),
        )
        .map((claim) => ({ quantity, claim })),
    );
  }

  hasMisses(label: string): boolean {
    return this.missingLabels.has(label);
  }

  witness(verb: string, claim: Claim, quantity: QuantityChange): Step<unknown> | undefined {
    return this.witnesses.get(pairingOf(verb, claim, quantity));
  }

  isUsual(verb: string, claim: Claim, quantity: QuantityChange): boolean {
    const pairing = pairingOf(verb, claim, quantity);
    return this.matched.count(pairing) >= Math.max(ENOUGH_AMOUNTS, 2 * this.missed.count(pairing));
  }

  /**
   * The claim is right at other times, or gives where the number starts, or the amount varies, or the number ran into
   * its floor or its ceiling.
   */
  isExplained(step: Step<unknown>, claim: Claim, { path, field, amount, after }: QuantityChange): boolean {
    const { verb, label } = this.context.effects(step);
    // Something else moves it too, as when a new level uses up experience.
    if (this.directions.count(`${verb} ${field}`) > 1) return true;
    // A reward that is listed for finishing a job says nothing of taking it or giving it up.
    if (this.verbsOfSlots.count(claim.slot) > 0 && !this.verbsOfSlots.has(claim.slot, verb)) return true;
    const keys = step.changes.find((change) => change.path === path)?.keys ?? [];
    if (valueAt(step.first, keys) === claim.amount) return true;
    const holder = valueAt(step.previous, keys.slice(0, -1));
    const isBeside = isRecord(holder) && Object.values(holder).includes(after);
    const isLimit = after === 0 || isBeside || this.endedFrom.count(`${field} ${after}`) > 1;
    const isCutShort = Math.abs(amount) < claim.amount && isLimit;
    const amounts = `${label} ${claim.amount} ${field}`;
    return isCutShort || this.borneOut.has(`${claim.source} ${claim.amount}`) || this.instead.count(amounts) > 1;
  }

  private readable(step: Step<unknown>): Claim[] {
    const { quantities } = this.context.effects(step);
    const claims = quantities.length > 0 && quantities.length <= MAX_QUANTITIES ? this.claimsAt(step) : [];
    return claims.length <= MAX_CLAIMS ? claims.filter(({ amount }) => amount > 0) : [];
  }
}

/** A step may tell of several gains and losses, which the state shows as one change. */
function addsUp(claims: readonly Claim[], total: number): boolean {
  const sums = new Set([0]);
  for (const { amount } of claims)
    for (const sum of [...sums]) if (sums.size < MAX_SUMS) sums.add(sum + amount).add(sum - amount);
  return sums.has(total);
}

function pairingOf(verb: string, { slot }: Claim, { field }: QuantityChange): string {
  return `${verb} ${slot} ${field}`;
}

/** A price may be for one of the several that an action asks for, or that it brings. */
function isAmountOf({ amount }: Claim, quantity: QuantityChange, { action, changes }: Step<unknown>): boolean {
  const size = Math.abs(quantity.amount);
  if (Math.abs(size - amount) < 1e-6) return true;
  const isMultiple = (times: unknown): boolean => typeof times === 'number' && Math.abs(times) * amount === size;
  return (
    Object.values(action).some(isMultiple) ||
    changes.some(
      ({ path, before = 0, after = 0 }) =>
        path !== quantity.path && amount > 1 && isMultiple(Number(after) - Number(before)),
    )
  );
}
