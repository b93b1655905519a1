import type { Observer } from '../search/observer.ts';
import type { Sample } from '../search/sample.ts';
import { INITIAL_VALUES, type Variable, valueIn } from '../search/variables.ts';
import type { ActionStats } from '../search/world-model.ts';
import type { Danger } from './danger.ts';
import { fitPrices } from './prices.ts';
import type { Wants } from './wants.ts';

const GOAL_PART = 6;
/** The worth of the most money that play has had. */
const WEALTH = 4;
/** The most that all other gains come to. */
const GAINS = 9;
const CURE = 0.7;
const SPOILT = 12;
const REVIEW_EVERY = 30;
const PRICED_STEPS = 400;

/** How far along a state is: near the goal, and rich in what has been gained. */
export class Worth<State> {
  currency: Variable | undefined;
  /** What rises and is no gain: the days gone by, what comes with them, and debts. */
  readonly burdens = new Set<Variable>();

  private readonly observer: Observer<State>;
  private readonly danger: Danger<State>;
  private readonly wants: Wants<State> | undefined;
  private readonly relevance: (variable: Variable) => number;
  private weights = new Map<Variable, number>();
  private known = new WeakMap<Sample, number>();
  /** The numbers that count days or rounds. */
  private calendars: Variable[] = [];
  /** Maps found later count for more, as deeper floors do. */
  private areas = new Map<string, number>();
  private reviewedAt = Number.NEGATIVE_INFINITY;

  constructor(
    observer: Observer<State>,
    danger: Danger<State>,
    wants: Wants<State> | undefined,
    relevance: (variable: Variable) => number,
  ) {
    this.observer = observer;
    this.danger = danger;
    this.wants = wants;
    this.relevance = relevance;
  }

  of(sample: Sample): number {
    if (this.observer.model.now - this.reviewedAt >= REVIEW_EVERY) this.review();
    let worth = this.known.get(sample);
    if (worth !== undefined) return worth;
    const { values, step } = sample;
    worth = GOAL_PART * (this.wants?.score(values) ?? 0) - 0.002 * step.number;
    if (this.wants?.isSpoilt(values)) worth -= SPOILT;
    for (const [variable, weight] of this.weights) worth += weight * (valueIn(values, variable) - variable.initial);
    worth += 0.7 * Math.sqrt(this.areas.get(this.observer.model.placeAt(sample).area) ?? 0);
    this.known.set(sample, worth);
    return worth;
  }

  /** How much of the longest game so far has passed, if the game counts that. */
  age({ values }: Sample): number | undefined {
    const [calendar] = this.calendars;
    return calendar && (valueIn(values, calendar) - calendar.initial) / (calendar.highest - calendar.initial);
  }

  /** Whether it is used up one at a time to raise a vital. */
  isCure(variable: Variable): boolean {
    const downs = this.observer.model.sources(variable, -1);
    const heals = downs.some(({ stats }) => [...this.danger.vitals.keys()].some((vital) => stats.raises.has(vital)));
    return heals && downs.every(({ most }) => most === 1);
  }

  private review(): void {
    const { model, variables } = this.observer;
    this.reviewedAt = model.now;
    this.known = new WeakMap();
    const maps = new Set([...model.places.values()].flatMap(({ area, square }) => (square ? [area] : [])));
    this.areas = new Map([...maps].map((area, index) => [area, 4 * index]));
    const own = variables.changing.filter((variable) => !this.observer.isRestless(variable));
    this.calendars = own.filter((variable) => this.isCalendar(variable));
    this.burdens.clear();
    for (const variable of this.calendars) this.burdens.add(variable);
    const waits = new Set(this.calendars.flatMap((variable) => model.sources(variable, 1).map(({ stats }) => stats)));
    const counted = own.filter((variable) => !this.wants?.bounds.has(variable) && !this.calendars.includes(variable));
    this.weights = new Map();
    for (const variable of counted) {
      const weight = this.weightOf(variable, waits);
      if (weight !== 0) this.weights.set(variable, weight);
    }
    // However many things have been gained, together they count for no more than a part of the goal or two.
    const total = [...this.weights].reduce(
      (sum, [{ highest, lowest }, weight]) => sum + Math.abs(weight) * (highest - lowest),
      0,
    );
    if (total > GAINS)
      for (const [variable, weight] of this.weights) this.weights.set(variable, (weight * GAINS) / total);
    this.currency = this.currencyAmong(own);
    if (this.wants) this.wants.currency = this.currency;
    if (this.currency) this.addWealth(this.currency, waits);
  }

  /** Counts money, and what it has bought or borrowed at the usual price. */
  private addWealth(currency: Variable, waits: ReadonlySet<ActionStats>): void {
    const { model, history } = this.observer;
    const rate = WEALTH / (currency.highest - currency.lowest);
    // What the goal gives for money must be matched by what money buys.
    const wanted = this.wants?.bounds.get(currency);
    const fullRate =
      rate +
      (wanted?.sign === 1 && !this.wants?.canWait(wanted, INITIAL_VALUES)
        ? (0.8 * GOAL_PART) / Math.max(1, wanted.value - currency.lowest)
        : 0);
    this.weights.set(currency, rate);
    const lived = history.slice(-PRICED_STEPS).filter(({ to }) => !to.step.over);
    for (const [variable, price] of fitPrices(lived, currency, (each) => this.isTraded(each, currency, waits))) {
      const isDebt = price < 0 && model.sources(variable, 1).some((source) => (source.with.get(currency) ?? 0) > 0);
      if (isDebt) this.burdens.add(variable);
      // What play has found no use for may never bring its price back.
      const isUseless = model.sources(variable, -1).length === 0 && variable.highest > 3;
      const share = isUseless ? 0.4 : 0.85;
      const own = isDebt ? 0 : (this.weights.get(variable) ?? 0);
      this.weights.set(variable, own + (price < 0 ? 1.2 : share) * fullRate * price);
    }
  }

  /** Whether it may be goods or a debt, as opposed to a tally of earnings or a price that drifts from day to day. */
  private isTraded(variable: Variable, currency: Variable, waits: ReadonlySet<ActionStats>): boolean {
    const { observer } = this;
    if (observer.isRestless(variable) || observer.isPlace(variable) || observer.model.isScenery(variable)) return false;
    if (this.calendars.includes(variable) || this.danger.vitals.has(variable)) return false;
    const [ups, downs] = [observer.model.sources(variable, 1), observer.model.sources(variable, -1)];
    if (downs.length === 0 && ups.some((source) => (source.with.get(currency) ?? 0) > 0)) return false;
    const isSold = variable.lowest === 0 && downs.some(({ stats }) => stats.raises.has(currency));
    return ups.some(({ stats }) => !waits.has(stats) || variable.field.held || isSold);
  }

  /** It only rises, and with every use of an action that has ended the game. */
  private isCalendar(variable: Variable): boolean {
    const { model } = this.observer;
    const ups = model.sources(variable, 1);
    return (
      variable.kind === 'number' &&
      variable.highest > variable.initial &&
      !this.wants?.bounds.has(variable) &&
      model.sources(variable, -1).length === 0 &&
      ups.every(({ hits, stats, most }) => most <= 5 && hits >= 0.7 * (stats.successes - endingsOf(stats))) &&
      ups.some(({ stats }) => endingsOf(stats) > 0)
    );
  }

  /** The number that the most verbs spend or earn, by different amounts. */
  private currencyAmong(variables: readonly Variable[]): Variable | undefined {
    const { model } = this.observer;
    const prices = (variable: Variable): number =>
      new Set(model.sources(variable, -1).flatMap(({ at }) => [...at.values()].map(({ amount }) => amount))).size;
    const verbs = (variable: Variable): number =>
      new Set([...model.sources(variable, -1), ...model.sources(variable, 1)].map(({ stats }) => stats.label.verb))
        .size;
    const isMoney = (variable: Variable): boolean =>
      variable.kind === 'number' &&
      variable.highest > 15 &&
      !variable.field.name.includes('[]') &&
      model.sources(variable, -1).some((drain) => drain.with.size < 8) &&
      !model.isScenery(variable) &&
      !this.observer.isPlace(variable) &&
      !(this.danger.vitals.get(variable)?.limit === 0) &&
      model.sources(variable, 1).length > 0 &&
      model.sources(variable, -1).flatMap(({ at }) => [...at.keys()]).length > 1 &&
      prices(variable) > 1;
    // Of two that move together, the purse is the one that starts with something in it.
    const merit = (variable: Variable): number =>
      (verbs(variable) + prices(variable) / 100) * (variable.lowest >= 0 || variable.initial > 0 ? 1 : 0.3);
    return variables.filter(isMoney).sort((a, b) => merit(b) - merit(a))[0];
  }

  private weightOf(variable: Variable, waits: ReadonlySet<ActionStats>): number {
    const { model } = this.observer;
    const { highest, lowest, initial, kind, path, field, records } = variable;
    const [ups, downs] = [model.sources(variable, 1), model.sources(variable, -1)];
    if (this.danger.signsOfDeath.has(variable)) {
      this.burdens.add(variable);
      return 0;
    }
    const relevance = this.relevance(variable);
    if (
      this.danger.vitals.has(variable) ||
      this.observer.geometry.isCoordinate(path) ||
      (kind === 'count' && !path.endsWith(']') && downs.length > 0)
    )
      return 0;
    // A foe's health is no gain, though it comes with reaching the foe.
    if (path.includes('[') && !field.held && downs.length > 0) return 0;
    const passing = model.isScenery(variable) || this.observer.isPlace(variable);
    if (
      (passing || kind === 'flag') &&
      (downs.length > 0 || initial > 0 || field.name.includes('[][]')) &&
      (relevance < 1 || path.includes('['))
    )
      return 0;
    const weight =
      (downs.length === 0 ? 1 : 0.3) *
      (0.4 + 2 * relevance ** 2) *
      (kind === 'number' ? Math.min(2, Math.sqrt(records)) : 1);
    if (highest > initial) {
      const comesWithTime =
        !field.held &&
        (relevance < 1 || kind === 'flag') &&
        ups.every(({ stats }) => waits.has(stats)) &&
        (downs.length === 0 || downs.some(({ stats }) => waits.has(stats)));
      if (comesWithTime && ups.length > 0) this.burdens.add(variable);
      return comesWithTime ? 0 : weight / (highest - Math.max(initial, lowest));
    }
    if (kind !== 'number' || lowest >= initial || initial <= 0) return 0;
    // What is used up one at a time is a supply, and what is worn down by degrees may be in the way.
    const isWornDown = ups.length === 0 && downs.some(({ least, most }) => most > least);
    if (isWornDown) return -(4 + 2 * relevance) / initial;
    return this.isCure(variable) ? CURE : (0.5 * weight) / (initial - lowest);
  }
}

function endingsOf({ options }: ActionStats): number {
  return options.reduce((sum, { endings }) => sum + endings, 0);
}
