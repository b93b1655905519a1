import { type Candidate, type Guard, learnGuard, meetsAll } from './conditions.ts';
import { canPay, type Effect, type Example, learnEffects, resultOf } from './effects.ts';
import type { Places } from './places.ts';
import { bitOf, ENDED, LOCATION, stemsIn, type Values, type Variable, type Variables } from './variables.ts';

/** A sample, whose values grow as variables are found. */
interface Holder {
  values: Values;
}

interface Try extends Example {
  from: Holder;
  to: Holder;
  isRefused: boolean;
  wasSurprise: boolean;
  obstacle: Obstacle | undefined;
}

export interface Obstacle {
  excuse: string;
  triedWith: number[];
}

const MOST_EXAMPLES = 90;
const MOST_MENUS = 60;
const NEVER: Guard = { conditions: [], chance: 0 };
/** A refusal is seldom a matter of dice, so less evidence settles its cause. */
const REFUSAL_DOUBT = 0.25;
const TRUSTED = 3.9;

/** What is known of one action: where it is on offer, when it works, and what it then does. */
export class Operator {
  readonly label: string;
  readonly verb: string;
  readonly words: Set<string>;
  /** The name of the thing that it is done to. */
  target: string | undefined;
  uses = 0;
  /** The share of its latest tries in new states that went otherwise than predicted. */
  doubt = 1;
  /** The words of its latest refusal. */
  excuse = new Set<string>();
  readonly workedIn = new Set<number>();
  readonly triedIn = new Set<number>();
  /** By variable, the bits of the values with which it has been tried. */
  triedWith: number[] = [];
  /** For an action that works elsewhere: by cell, why it was refused there, and with which values. */
  readonly obstacles = new Map<number, Obstacle>();
  offered = NEVER;
  works = NEVER;
  /** By variable, the likeliest first. */
  effects: Effect[][] = [];

  /** The effects by which it always uses something up. It needs that much. */
  payments: Effect[] = [];

  private readonly tries: Try[] = [];
  private readonly menus: { with: Holder[]; without: Holder[] } = { with: [], without: [] };
  private candidates: Candidate[] = [];
  private fitted = { uses: 0, menus: 0 };
  private surprises = 0;
  private menuSurprises = 0;

  constructor(label: string, verb: string) {
    this.label = label;
    this.verb = verb;
    this.words = new Set(stemsIn(label));
  }

  noteMenu(sample: Holder, isOffered: boolean): void {
    const { values } = sample;
    if (!isOffered && this.uses === 0) return;
    const examples = this.menus[isOffered ? 'with' : 'without'];
    if (!isOffered && !this.canAfford(values)) return;
    const isSurprise = isOffered !== (this.offered.chance > 0.5 && meetsAll(this.offered.conditions, values));
    if (!isSurprise && examples.length >= 6) return;
    this.menuSurprises += Number(isSurprise);
    if (examples.push(sample) > MOST_MENUS) examples.splice(MOST_MENUS / 3, 1);
  }

  noteTry(from: Holder, to: Holder, isRefused: boolean, wasSurprise: boolean): void {
    this.uses++;
    this.surprises += Number(wasSurprise);
    this.triedIn.add(from.values[LOCATION] as number);
    if (
      this.tries.push({
        from,
        to,
        before: from.values,
        after: to.values,
        isRefused,
        wasSurprise,
        obstacle: this.obstacles.get(from.values[LOCATION] as number),
      }) <= MOST_EXAMPLES
    )
      return;
    const dull = this.tries.findIndex((each) => !each.wasSurprise);
    this.tries.splice(dull >= 0 && dull < MOST_EXAMPLES * 0.7 ? dull : 0, 1);
  }

  /** Forgets what was concluded, though not the examples, once variables mean something else. */
  invalidate(): void {
    this.fitted = { uses: 0, menus: 0 };
    this.menuSurprises ||= 1;
    this.triedIn.clear();
    this.obstacles.clear();
    this.workedIn.clear();
    for (const { from, obstacle } of this.tries) {
      this.triedIn.add(from.values[LOCATION] as number);
      if (obstacle) this.obstacles.set(from.values[LOCATION] as number, obstacle);
      else this.workedIn.add(from.values[LOCATION] as number);
    }
  }

  /** Learns again if enough has gone against it. */
  refit(variables: Variables, places: Places): void {
    const isStale = this.uses >= this.fitted.uses * (this.surprises > 0 ? 1.08 : 1.5) && this.uses > this.fitted.uses;
    if (isStale) this.fitEffects(variables, places);
    if (this.uses > 0 && (this.menuSurprises > this.fitted.menus * 1.08 || (isStale && this.uses < 4))) {
      const [offers, others] = [this.menus.with, this.menus.without].map((menus) =>
        menus.map((sample) => variables.pad(sample)),
      ) as [Values[], Values[]];
      const candidates = this.candidatesFor(variables, places, REFUSAL_DOUBT * 2);
      this.offered = learnGuard(
        offers,
        others.filter((values) => this.canAfford(values)),
        candidates,
        TRUSTED * REFUSAL_DOUBT * 2,
      );
      this.fitted.menus = this.menuSurprises;
    }
  }

  /** Calls `change` for each variable that it most likely changes. */
  predict(values: Values, change: (variable: Variable, value: number) => void, rare?: Effect[]): void {
    for (const effects of this.effects) {
      let isSettled = false;
      for (const effect of effects) {
        if (!meetsAll(effect.conditions, values) || effect.origins?.every((at) => values[at] === 0)) continue;
        const old = values[effect.variable.index] as number;
        const value = resultOf(effect, old, values);
        if (effect.chance <= 0.5 || isSettled) {
          if (value !== old) rare?.push(effect);
          continue;
        }
        if (value !== old) change(effect.variable, value);
        if (effect.chance > 0.9) break;
        isSettled = true;
      }
    }
  }

  private fitEffects(variables: Variables, places: Places): void {
    [this.fitted.uses, this.surprises] = [this.uses, 0];
    const changed = new Set<Variable>();
    let changes = 0;
    const [worked, failed]: [Try[], Try[]] = [[], []];
    for (const each of this.tries) {
      [each.before, each.after] = [variables.pad(each.from), variables.pad(each.to)];
      const own = variables.active.filter(({ index }) => each.before[index] !== each.after[index]);
      (each.isRefused || own.length === 0 ? failed : worked).push(each);
      changes += each.isRefused ? 0 : own.length;
      for (const variable of each.isRefused ? [] : own) changed.add(variable);
    }
    const stayed = worked.filter((each) => !places.isTravel(each));
    const states = (examples: readonly Example[]): Values[] => examples.map(({ before }) => before);
    // Among many changes, any one is less likely to be what the action needs.
    const upheaval = Math.max(0, Math.log2(changes / Math.max(1, worked.length) / 6)) * 1.5;
    this.candidates = variables.active.map((variable) =>
      candidateOf(variable, changed.has(variable) ? worked : [], upheaval),
    );
    const candidates = this.candidatesFor(variables, places, 1);
    const sources = [...candidates].sort((a, b) => a.doubt - b.doubt).map(({ variable }) => variable);
    // Variables that change together share a guard.
    const guards = new Map<string, Guard>();
    const keyOf = (examples: Example[]): string => examples.map((each) => worked.indexOf(each as Try)).join();
    const travelCandidates = this.candidatesFor(variables, places, 1, true);
    const guardFor =
      (isTravel: boolean, isEnding: boolean) =>
      (positives: Example[], negatives: Example[]): Guard => {
        const key = `${isTravel} ${isEnding} ${keyOf(positives)}/${keyOf(negatives)}`;
        if (!guards.has(key))
          guards.set(
            key,
            learnGuard(
              states(positives),
              states(negatives),
              isTravel ? travelCandidates : candidates,
              isEnding && positives.length < 6 ? Infinity : 0,
            ),
          );
        return guards.get(key) as Guard;
      };
    this.effects = [...changed]
      .filter(({ index, leaf }) => index !== LOCATION && !(leaf && places.isSight(leaf, this.verb)))
      .map((variable) => {
        // A step that ends play may stop short of the action's usual effects.
        const isTelling = ({ before, after }: Example): boolean =>
          !after[ENDED] || before[variable.index] !== after[variable.index];
        return learnEffects(
          variable,
          (variable.isView ? stayed : worked).filter(isTelling),
          sources,
          guardFor(variable === places.zone || places.axes.includes(variable), variable.index === ENDED),
          this.words,
        );
      })
      .filter((effects) => effects.length > 0)
      .map((effects) => effects.sort((a, b) => b.chance - a.chance));
    const isPayment = ({ variable: { index, leaf, isSymbol }, keeps, support }: Effect): boolean =>
      !isSymbol &&
      keeps === 1 &&
      (support === worked.length || leaf?.isListed === true) &&
      !(leaf?.parent?.isListed && leaf.parent.key === this.target) &&
      leaf?.key !== 'length' &&
      worked.every(
        ({ before, after }) => (after[index] as number) >= 0 && (after[index] as number) < (before[index] as number),
      );
    const isPlain = stayed.length === worked.length && upheaval < 1;
    this.payments = isPlain
      ? this.effects.flat().filter((effect) => isPayment(effect) && !places.axes.includes(effect.variable))
      : [];
    // Doing again what is done already changes nothing, but is no failure.
    const isFailure = ({ isRefused, before }: Try): boolean => {
      let isDue = isRefused || worked.length === 0;
      this.predict(before, () => (isDue = true));
      return isDue && this.canAfford(before);
    };
    this.works = learnGuard(
      states(worked),
      states(failed.filter(isFailure)),
      this.candidatesFor(variables, places, REFUSAL_DOUBT),
      TRUSTED * REFUSAL_DOUBT,
    );
  }

  canAfford(values: Values): boolean {
    for (const payment of this.payments) if (!canPay(payment, values)) return false;
    return true;
  }

  /** A condition is likeliest on what the action changes, on where it is done, and on what it or its refusal names. */
  private candidatesFor(variables: Variables, places: Places, scale: number, isLocal = scale < 1): Candidate[] {
    const own = new Map(this.candidates.map((candidate) => [candidate.variable, candidate]));
    const proven = new Set(
      this.effects
        .flat()
        .flatMap(({ conditions, support, chance }) =>
          support > 3 && chance > 0.9 ? conditions.slice(0, 1).map(({ index }) => index) : [],
        ),
    );
    const unrelated = Math.log2(variables.active.length) + 1;
    return variables.active.map((variable) => {
      const { doubt: ownDoubt, spent } = own.get(variable) ?? candidateOf(variable, []);
      const doubt = Math.min(ownDoubt, scale === 1 && proven.has(variable.index) ? 2.5 : Math.max(5, unrelated));
      const isNamed = this.names(variable);
      const prior = places.isWhereabouts(variable)
        ? isLocal
          ? 1.2
          : 2.8
        : places.axes.includes(variable) || variable.index === LOCATION
          ? 12
          : doubt;
      const { predictions, exact } = variable.field;
      const noise =
        Math.log2(1 + variable.seen.size) / 6 +
        variable.field.ubiquity +
        (4 * (predictions - exact)) / (predictions + 3);
      return {
        variable,
        spent,
        doubt: scale * (places.isWhereabouts(variable) ? prior : prior * (isNamed ? 0.45 : 1) + noise),
      };
    });
  }

  names({ words }: Variable): boolean {
    for (const word of words) if ((this.words.has(word) || this.excuse.has(word)) && !/^\d/.test(word)) return true;
    return false;
  }
}

/** A variable that was found after the last try had its initial value then. */
export function bitsTried({ triedWith }: { triedWith: number[] }, variable: Variable): number {
  return triedWith[variable.index] ?? (triedWith.length > 0 ? bitOf(variable, variable.initial) : 0);
}

function candidateOf(variable: Variable, examples: readonly Example[], upheaval = 0): Candidate {
  const drops = examples.map(
    ({ before, after }) => (before[variable.index] as number) - (after[variable.index] as number),
  );
  const share = drops.filter((drop) => drop !== 0).length / Math.max(1, drops.length);
  const spent = variable.isSymbol || share === 0 ? 0 : Math.max(0, Math.min(...drops.filter((drop) => drop !== 0)));
  return { variable, spent, doubt: share === 0 ? 9 : Math.min(7, (spent > 0 ? 2 : 3) + 2 * (1 - share) + upheaval) };
}
