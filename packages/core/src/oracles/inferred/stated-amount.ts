import type { QuantityChange } from '../../contract/effects.ts';
import type { Check, FindingKind, Oracle, OracleContext } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord, valueAt } from '../../lib/paths.ts';
import { isAccepted, mentions, Seen, suspicion } from './common.ts';

/** A number that the game gives for an action: in its text, in its state or in its docs. */
export interface Claim {
  amount: number;
  /** Where such numbers stand, such as a column or a key. It is the same for all targets. */
  slot: string;
  /** The word that goes with it, which may be the name of a number in the state. */
  unit?: string;
  /** For the report. */
  source: string;
}

export interface ClaimSource {
  name: string;
  kind: FindingKind;
  /** Called once for each review. Nothing in return means that there are no claims. */
  reader(
    context: OracleContext<unknown>,
    steps: readonly Step<unknown>[],
  ): ((step: Step<unknown>) => Claim[]) | undefined;
  title(label: string, quantity: QuantityChange, claim: Claim): string;
  cause(verb: string, quantity: QuantityChange, claim: Claim): string;
}

const MAX_QUANTITIES = 8;
const MAX_CLAIMS = 24;
const MAX_SUMS = 1000;
/** Two amounts that each matched rule out chance. */
const ENOUGH_AMOUNTS = 2;

/**
 * A number changed by another amount than the game gives for it. A claim is about a number if its unit names that
 * number, or if the claims in its slot match the changes of that number for other targets.
 */
export function statedAmount(source: ClaimSource): Oracle {
  return {
    name: source.name,
    review(steps, context) {
      const claimsAt = source.reader(context, steps);
      if (!claimsAt) return undefined;
      const matches = new Matches(context, claimsAt);
      const seen = new Set<string>();
      for (const step of steps.filter(isAccepted)) {
        const { label, quantities } = context.effects(step);
        if (quantities.length === 0) continue;
        const outcome = `${label} ${step.text} ${quantities.map(({ amount }) => amount)}`;
        if (!seen.has(outcome)) matches.learn(step);
        seen.add(outcome);
      }
      return checkOf(source, context, matches);
    },
  };
}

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
  private readonly claimsAt: (step: Step<unknown>) => Claim[];
  /** By verb, slot and field: the claimed amounts that matched, those that did not, and the shortest way to a match. */
  private readonly matched = new Seen<number>();
  private readonly missed = new Seen<number>();
  private readonly witnesses = new Map<string, Step<unknown>>();
  /** The claims that matched something at some step. */
  private readonly borneOut = new Set<string>();
  /** By action, claim and field, the amounts that came in its place. */
  private readonly instead = new Seen<number>();
  private readonly missingLabels = new Set<string>();
  /** By field and value, the values from which a change has ended there. */
  private readonly endedFrom = new Seen<number>();

  constructor(context: OracleContext<unknown>, claimsAt: (step: Step<unknown>) => Claim[]) {
    this.context = context;
    this.claimsAt = claimsAt;
  }

  learn(step: Step<unknown>): void {
    const { verb, label, quantities } = this.context.effects(step);
    for (const { field, before, after } of quantities) this.endedFrom.add(`${field} ${after}`, before);
    for (const claim of this.readable(step)) {
      for (const quantity of quantities.filter((one) => isAmountOf(claim, one, step))) {
        const pairing = pairingOf(verb, claim, quantity);
        this.matched.add(pairing, claim.amount);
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
    const fits = (claim: Claim, quantity: QuantityChange): boolean =>
      isAmountOf(claim, quantity, step) || claim.amount === quantity.after || claim.amount === quantity.before;
    const unused = claims.filter((claim) => !quantities.some((quantity) => fits(claim, quantity)));
    return quantities
      .filter((quantity) => !claims.some((claim) => isAmountOf(claim, quantity, step)))
      .filter(({ amount }) => !addsUp(claims, Math.abs(amount)))
      .flatMap((quantity) => unused.map((claim) => ({ quantity, claim })));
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

  /** The claim is right at other times, or the amount varies, or the number ran into its floor or its ceiling. */
  isExplained(step: Step<unknown>, claim: Claim, { path, field, amount, after }: QuantityChange): boolean {
    const { label } = this.context.effects(step);
    const holder = valueAt(step.previous, step.changes.find((change) => change.path === path)?.keys.slice(0, -1) ?? []);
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

/** A step may tell of several gains or hits, which the state shows as one change. */
function addsUp(claims: readonly Claim[], total: number): boolean {
  const sums = new Set([0]);
  for (const { amount } of claims)
    for (const sum of [...sums]) if (sum + amount <= total && sums.size < MAX_SUMS) sums.add(sum + amount);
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
