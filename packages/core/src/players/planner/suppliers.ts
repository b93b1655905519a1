import type { Observer } from '../search/observer.ts';
import type { Variable } from '../search/variables.ts';
import { isTravel, type Option, type Yield } from '../search/world-model.ts';

/** An option that may move a variable the wanted way. */
export interface Supplier {
  source: Yield;
  option: Option;
  chance: number;
  amount: number;
  /** The yield has needs of its own, and `chance` is for when those are met. */
  conditional: boolean;
}

const LONGEST_RECIPE_CHAIN = 2;

export function suppliersOf<State>(observer: Observer<State>, variable: Variable, sign: 1 | -1): Supplier[] {
  const { model, geometry } = observer;
  const sources = model.sources(variable, sign);
  const isBackdrop = model.isScenery(variable) && (variable.kind !== 'flag' || variable.path.includes('['));
  return sources.flatMap((source) => {
    const { label, options } = source.stats;
    if (isBackdrop && (isTravel(source.stats) || geometry.strides.has(label) || geometry.walksUpTo(label.verb)))
      return [];
    // What comes with all sorts of actions comes with time, and the plainest of them will do.
    const isAmbient = label.nouns.length > 0 && sources.length > 3 && verbsWithSameYield(source, sources) > 2;
    if (isAmbient && sources.some(({ stats }) => stats.label.nouns.length === 0)) return [];
    const conditional = !isAmbient && model.needsOfYield(source).length > 0;
    return options.flatMap((option) => supplierAt(observer, source, option, conditional) ?? []);
  });
}

/** The stores that an option uses up, each with the amount. What is plentiful counts only if it is also being sought. */
export function inputsOf<State>(
  observer: Observer<State>,
  { stats, variable }: Yield,
  option: Option,
  isSought: (input: Variable) => boolean,
): [Variable, number][] {
  const inputs: [Variable, number][] = [];
  for (const { variable: input, hits, most, least, at } of stats.lowers.values()) {
    const isListLength = input.kind === 'count' && !input.path.endsWith(']');
    if (input === variable || input.kind === 'flag' || isListLength || hits < stats.successes * 0.8) continue;
    if (observer.isRestless(input)) continue;
    const isFree = (input.lowest > 0 && input.now > most * 4) || observer.model.isScenery(input);
    if (!isFree || isSought(input)) inputs.push([input, at.get(option)?.amount ?? least]);
  }
  return inputs;
}

/** The least that one of a thing has been seen to cost of a currency, through what it is made from. */
export function priceOf<State>(observer: Observer<State>, thing: Variable, currency: Variable, depth = 0): number {
  const { model } = observer;
  const key = thing.index * 4096 + currency.index;
  const known = model.prices.get(key);
  if (known !== undefined) return known;
  model.prices.set(key, 0);
  let price = Number.POSITIVE_INFINITY;
  for (const source of depth > LONGEST_RECIPE_CHAIN ? [] : model.sources(thing, 1)) {
    const { lowers, successes } = source.stats;
    for (const [option, { amount }] of source.at) {
      let paid = 0;
      for (const { variable, at, hits } of lowers.values()) {
        const used = hits >= successes * 0.8 || source.with.has(variable) ? at.get(option)?.amount : 0;
        if (!used || variable === thing || variable.kind === 'flag' || observer.isRestless(variable)) continue;
        if (variable === currency) paid = Math.max(paid, used);
        else if (!lowers.has(currency)) paid += used * priceOf(observer, variable, currency, depth + 1);
      }
      price = Math.min(price, paid / amount);
    }
  }
  if (price < Number.POSITIVE_INFINITY) model.prices.set(key, price);
  return model.prices.get(key) as number;
}

function supplierAt<State>(
  observer: Observer<State>,
  source: Yield,
  option: Option,
  conditional: boolean,
): Supplier | undefined {
  const { stats, variable, hits, least, precondition } = source;
  const { place, successes, failures } = option;
  const seen = source.at.get(option);
  // Where it has not been tried, it may do what it does elsewhere, unless that depends on the place.
  const isRuledOut = successes > (conditional ? 3 : 0) || failures > 3 || isTravel(stats);
  if (!seen && (isRuledOut || (place.square && place.area !== observer.place.area))) return undefined;
  const rate = seen ? seen.hits / successes : (0.7 * hits) / stats.successes;
  // What once came with a step, such as the end of a fight, does not come of walking.
  const isChance = place.square && observer.geometry.strides.has(stats.label) && (rate < 0.7 || (seen?.hits ?? 0) < 2);
  if (isChance && (variable.kind === 'count' || (variable.kind === 'number' && !variable.path.includes('['))))
    return undefined;
  const chance = conditional ? Math.max(rate, (seen ? 0.9 : 0.5) * (1 - precondition.doubt)) : rate;
  return { source, option, chance, amount: seen?.amount ?? least, conditional };
}

function verbsWithSameYield({ most }: Yield, sources: readonly Yield[]): number {
  return new Set(sources.filter((other) => other.most === most).map(({ stats }) => stats.label.verb)).size;
}
