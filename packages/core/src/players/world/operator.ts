import { type Guard, meetsAll } from './conditions.ts';
import { canPay, type Effect, type Example, resultOf } from './effects.ts';
import { Fitting } from './fitting.ts';
import type { Places } from './places.ts';
import { bitOf, LOCATION, stemsIn, type Values, type Variable, type Variables } from './variables.ts';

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
    const isMenuStale = this.uses > 0 && (this.menuSurprises > this.fitted.menus * 1.08 || (isStale && this.uses < 4));
    if (!isStale && !isMenuStale) return;
    for (const each of this.tries) [each.before, each.after] = [variables.pad(each.from), variables.pad(each.to)];
    const didWork = ({ isRefused, before, after }: Try): boolean =>
      !isRefused && variables.active.some(({ index }) => before[index] !== after[index]);
    const worked = this.tries.filter(didWork);
    const fitting = new Fitting(this, worked, variables.active, places);
    if (isStale) {
      [this.fitted.uses, this.surprises] = [this.uses, 0];
      this.effects = fitting.effects();
      this.payments = fitting.payments();
      // Doing again what is done already changes nothing, but is no failure.
      const failed = this.tries.filter(
        (each) => !didWork(each) && (each.isRefused || worked.length === 0 || this.wouldChange(each.before)),
      );
      this.works = fitting.guard(
        'refusal',
        worked.map(({ before }) => before),
        failed.map(({ before }) => before),
      );
    }
    if (!isMenuStale) return;
    const padded = (samples: Holder[]): Values[] => samples.map((sample) => variables.pad(sample));
    this.offered = fitting.guard('offer', padded(this.menus.with), padded(this.menus.without));
    this.fitted.menus = this.menuSurprises;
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

  private wouldChange(values: Values): boolean {
    let changes = 0;
    this.predict(values, () => changes++);
    return changes > 0;
  }

  canAfford(values: Values): boolean {
    for (const payment of this.payments) if (!canPay(payment, values)) return false;
    return true;
  }

  /** Whether its label or its refusal shares a word with a variable's path. */
  names({ words }: Variable): boolean {
    for (const word of words) if ((this.words.has(word) || this.excuse.has(word)) && !/^\d/.test(word)) return true;
    return false;
  }
}

/** A variable that was found after the last try had its initial value then. */
export function bitsTried({ triedWith }: { triedWith: number[] }, variable: Variable): number {
  return triedWith[variable.index] ?? (triedWith.length > 0 ? bitOf(variable, variable.initial) : 0);
}
