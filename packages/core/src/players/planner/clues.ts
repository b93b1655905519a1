import type { Json } from '../../contract/game.ts';
import { type Bound, holdIn } from '../search/conditions.ts';
import type { Observer } from '../search/observer.ts';
import { valueIn } from '../search/variables.ts';
import type { Option } from '../search/world-model.ts';
import { amountsIn, type Entry, type Relevance } from './relevance.ts';

/** A need, with how good the evidence for it is, from 1 to 5. */
export type Guess = Bound & { weight: number };

const MOST_NEEDS = 5;

/**
 * Guesses what an option that has never worked may need: the things that its refusal names, the amounts that the state
 * lists under its name, and what others of its verb need.
 */
export function guessNeeds<State>(option: Option, observer: Observer<State>, relevance: Relevance): Guess[] {
  const { model, sightings } = observer;
  const {
    refusal,
    lastTry,
    stats: { label },
  } = option;
  if (!lastTry) return [];
  const said = option.said.map((word) => relevance.baseOf(word));
  const listed = listedFor(option, observer, relevance);
  const told = amountsIn(refusal).map(({ words, amount }) => ({
    amount,
    words: words.map((word) => relevance.baseOf(word)),
  }));
  const kin = [...model.actions.values()].filter((other) => other.label.verb === label.verb && other.successes > 0);
  const needs: Guess[] = [];
  // A price list has the amount under the thing's name.
  const priced = relevance
    .entriesOf(lastTry.step.state as Json)
    .flatMap(({ amounts }) => amounts.filter(({ words }) => words.length > 0 && words.join() === label.nouns.join()));
  const numbers = [...told, ...listed, ...priced].map(({ amount }) => amount).sort((a, b) => a - b);
  for (const variable of new Set([...observer.stores, ...sightings.keys()])) {
    const had = valueIn(lastTry.values, variable);
    if (sightings.has(variable)) {
      const range =
        kin
          .flatMap(({ options }) => options.flatMap((other) => model.needsOf(other)))
          .find((need) => sightings.has(need.variable))?.value ?? 0;
      if (variable.subject.some((word) => label.nouns.includes(word)) && had > range + 0.01)
        needs.push({
          variable,
          sign: -1,
          value: Math.max(range, Math.min(had / 3, observer.geometry.unit * 0.3)),
          weight: 5,
        });
      continue;
    }
    if (model.sources(variable, 1).length === 0) continue;
    const own = variable.kind === 'flag' && !variable.field.held ? variable.subject : variable.thingWords;
    // "You have no keys" may well mean the set of keys, if none was carried.
    const isHinted = had === 0 && variable.field.held && told.length === 0 && said.includes(own.at(-1) ?? '');
    const named = own.length > 0 && (own.every((word) => said.includes(word)) || (isHinted && said.length <= 2));
    // A quest lists its reward too, so what is neither named nor goods is no need.
    const isGoods = variable.field.held || kin.some(({ lowers }) => lowers.has(variable));
    const amount = (named ? [...told, ...listed] : isGoods ? listed : []).find(({ words }) =>
      words.includes(own.at(-1) as string),
    )?.amount;
    const spent =
      kin.length > 0 &&
      kin.every((other) => model.usedUp(other, variable) !== undefined) &&
      variable.kind === 'number' &&
      !variable.path.includes('[') &&
      !kin.every(
        (other) =>
          other.label.nouns.some((noun) => own.includes(noun)) && !label.nouns.some((noun) => own.includes(noun)),
      );
    const isOwnProduct =
      label.nouns.join() === own.join() &&
      kin.some((other) =>
        [...other.raises.keys()].some(
          ({ field, subject }) => field === variable.field || subject.some((word) => other.label.nouns.includes(word)),
        ),
      );
    if (isOwnProduct) continue;
    if (variable.kind === 'flag') {
      // Switches that it names may have to be on all at once, so those that were on count too.
      if (named) needs.push({ variable, sign: 1, value: 1, weight: 3 });
    } else if (amount !== undefined) needs.push({ variable, sign: 1, value: amount, weight: 4 });
    else if (named && (had === 0 || told.length > 0 || !own.some((word) => label.nouns.includes(word))))
      needs.push({
        variable,
        sign: 1,
        value:
          variable.kind === 'number' && had > 0
            ? (numbers.find((number) => number > had) ?? Math.ceil(had * 1.5))
            : had + 1,
        weight: had === 0 ? 3 : 1,
      });
    else if (spent && variable.highest > 0) {
      const costs = kin.map((other) => model.usedUp(other, variable) as number);
      const usual = Math.max(...costs);
      // Where all cost the same, so does this one. Otherwise its price is among the numbers that go with it.
      const isFlat = costs.length > 1 && costs.every((cost) => cost === usual);
      const price = isFlat ? undefined : numbers.find((number) => number > had);
      const value = price ?? (isFlat || had < usual ? usual : numbers.length === 0 ? 2 * had : undefined);
      if (value !== undefined) needs.push({ variable, sign: 1, value, weight: price !== undefined || isFlat ? 3 : 2 });
    }
  }
  for (const need of needs.length > 0 ? [] : model.needsOfVerb(label.verb))
    if (need.sign === -1 && observer.lasting.includes(need.variable) && !holdIn([need], lastTry.values))
      needs.push({ ...need, weight: 4 });
  for (const need of needs) if (model.isBeyondCap(need)) need.weight = -1;
  const strongest = Math.max(0, ...needs.map((need) => (holdIn([need], lastTry.values) ? 0 : need.weight)));
  return needs
    .filter(({ weight }) => strongest > 0 && weight >= Math.min(2, strongest))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_NEEDS);
}

/** The amounts that the state lists under an option's name, if its refusal names one or its verb makes things. */
function listedFor<State>(
  { stats: { label }, said, lastTry }: Option,
  { model }: Observer<State>,
  relevance: Relevance,
): Entry['amounts'] {
  const listed = relevance
    .entriesOf(lastTry?.step.state as Json)
    .filter(({ names }) =>
      names.some((name) => name.includes(label.nouns.at(-1) ?? '') && name.every((word) => label.nouns.includes(word))),
    )
    .flatMap(({ amounts }) => amounts);
  const isNamed = listed.some(({ words }) => words.some((word) => said.includes(word) && !label.nouns.includes(word)));
  if (isNamed || listed.length === 0) return listed;
  const makes = [...model.actions.values()].some(
    ({ label: other, raises }) =>
      other.verb === label.verb &&
      [...raises.keys()].some(
        ({ subject, kind }) => kind !== 'flag' && subject.some((word) => other.nouns.includes(word)),
      ),
  );
  return makes ? listed : [];
}

/** Whether the state lists, under the option's name, something that is not held. */
export function lacksUnknown<State>(option: Option, observer: Observer<State>, relevance: Relevance): boolean {
  const { said, stats } = option;
  const isHad = (nouns: string[]): boolean =>
    [...observer.stores].some(
      ({ thingWords, highest }) => highest > 0 && nouns.every((noun) => thingWords.includes(noun)),
    );
  for (const { label, successes } of observer.model.actions.values()) {
    const isOther = label.nouns.some((noun) => !stats.label.nouns.includes(noun));
    if (successes === 0 && isOther && label.nouns.every((noun) => said.includes(noun)) && !isHad(label.nouns))
      return true;
  }
  return listedFor(option, observer, relevance).some(
    ({ words, listed, amount }) =>
      listed &&
      amount <= 12 &&
      words.length > 0 &&
      !observer.lasting.some(
        ({ subject, highest, field }) => highest > 0 && field.held && subject.includes(words[0] as string),
      ),
  );
}
