import type { Json } from '../game/contract.ts';
import { isRecord, type JsonRecord, valueAt } from '../game/paths.ts';
import type { Step } from '../game/step.ts';
import { completes } from './count.ts';
import { changesText } from './evidence.ts';
import type { Oracle } from './oracle.ts';
import { type Deed, Deeds, wordsOfName } from './reading/deed.ts';
import { type Entry, nearly } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';
import { anyOf, isErrand, isHealth, isPrice } from './reading/lexicon.ts';
import { limitAt } from './reading/limits.ts';
import { lookUp } from './reading/lookup.ts';
import { addsUp, isClamped, measures } from './reading/prose.ts';

const isOffer = anyOf('bid sell-price sell-value resale sells sell');
const isRecipe = anyOf('inputs needs ingredients cost materials requires');
const isReward = anyOf('reward bounty payout prize');
const isCure = anyOf('heal restore');

/** What the state itself lists for a thing, against what happened. */
interface Listing {
  what: string;
  /** Any of these would be right. */
  amounts: number[];
  entry: Entry;
}

/** A listed price, recipe, reward or cure that is not what was charged or given. */
export const listed: Oracle = {
  name: 'listed',
  watch(context) {
    const deeds = Deeds.of(context);
    const adjusts = excuse(
      context,
      /discount|haggl|\btax|\bsale\b|% off|markup|surcharge|multiplier|charisma|bargain|coupon|\bperk/i,
    );
    return (step, report) => {
      const deed = deeds.at(step);
      if (step.rejected || step.passive || deed.entries.length === 0) return;
      for (const { what, amounts, entry } of listingsOf(step, deed)) {
        const times = [
          1,
          ...Object.values(step.action),
          ...[...deed.gains, ...deed.losses]
            .filter(({ role }) => role === 'item')
            .map(({ amount }) => Math.abs(amount)),
        ];
        const fits = (amount: number): boolean =>
          times.some(
            (count) =>
              typeof count === 'number' && addsUp(entry.amount, amount * count, deeds.drift(entry.change.field)),
          ) ||
          (entry.role === 'vital' && isClamped(entry, limitAt(step.state, entry.change.keys), amount));
        if (amounts.length === 0 || amounts.some(fits)) continue;
        report(
          {
            kind: 'effect',
            status: 'suspected',
            title: `"${deed.label}" ${entry.amount < 0 ? 'took' : 'gave'} ${Math.abs(entry.amount)} ${entry.thing}, and its listed ${what} is ${amounts[0]}`,
            cause: `${deed.verb} ${what}`,
            expected: `${amounts.join(' or ')} ${entry.thing}`,
            observed: changesText([entry.change]),
            paths: [entry.change.path],
          },
          { unless: () => amounts.some(fits) || (entry.role !== 'vital' && adjusts(step)) },
        );
      }
    };
  },
};

function listingsOf(step: Step<unknown>, { targets, gains, losses, entries, changes, verb }: Deed): Listing[] {
  const listings: Listing[] = [];
  const isCoin = ({ role }: Entry): boolean => role === 'money' || role === 'goods';
  const [paid, earned] = [losses.filter(isCoin), gains.filter(isCoin)];
  const cured = entries.find(({ role, amount, thing }) => role === 'vital' && amount > 0 && isHealth(thing));
  const hits = losses.length > 0 ? lookUp(step.previous, targets) : [];
  const records = [step.action, ...hits.map(({ value }) => value).filter(isRecord)];
  const numbersUnder = (test: (name: string) => boolean): number[] =>
    [
      ...hits.filter(({ path }) => test(path.replace(/[^.]*$/, ''))).map(({ value }) => value),
      ...records.flatMap((record) =>
        Object.keys(record)
          .filter(test)
          .map((key) => record[key]),
      ),
    ].filter((value) => typeof value === 'number');

  if (paid.length === 1 && paid[0] && losses.length === 1 && (paid[0].role === 'money' || /buy|purchase/i.test(verb))) {
    listings.push({ what: 'price', amounts: numbersUnder((name) => isPrice(name) && !isOffer(name)), entry: paid[0] });
  }
  if (earned.length === 1 && earned[0] && /sell/i.test(verb))
    listings.push({ what: 'price', amounts: numbersUnder(isOffer), entry: earned[0] });
  // A foe may strike in the same step, so only a cure that is too large is sure.
  const cures = numbersUnder(isCure);
  if (cured && losses.length > 0 && cures.every((amount) => cured.amount > amount))
    listings.push({ what: 'cure', amounts: cures, entry: cured });
  if (gains.some(({ thing }) => targets.includes(thing)))
    listings.push(...records.flatMap((record) => tableOf(record, isRecipe, losses, 'recipe')));

  const levelled = entries.some(({ thing }) => /level|lvl/i.test(thing));
  const settled =
    gains.length > 0
      ? changes.filter((change) => completes(change) || /settled|claimed/.test(String(change.after)))
      : [];
  const quest = settled.length === 1 && settled[0] ? valueAt(step.previous, settled[0].keys.slice(0, -1)) : undefined;
  // A last kill may drop loot as well as ready the quest.
  const earning = entries.some(({ amount, change }) => amount > 0 && isErrand(change.field));
  if (isRecord(quest) && !earning && !/ready/i.test(`${settled[0]?.path} ${settled[0]?.after}`)) {
    listings.push(
      ...tableOf(
        quest,
        isReward,
        gains.filter(({ role }) => role === 'money' || (role === 'points' && !levelled)),
        'reward',
      ),
    );
    const amounts = Object.keys(quest)
      .filter(isReward)
      .map((key) => quest[key])
      .filter((value) => typeof value === 'number');
    const money = gains.find(({ role }) => role === 'money');
    if (money && !gains.some(({ amount }) => amounts.some((listed) => nearly(listed, amount))))
      listings.push({ what: 'reward', amounts, entry: money });
  }
  return listings;
}

/** From a table such as `inputs: { ore: 2 }`, the rows about things that changed. */
function tableOf(record: JsonRecord, isTable: (key: string) => boolean, entries: Entry[], what: string): Listing[] {
  const rows = Object.keys(record)
    .filter(isTable)
    .flatMap((key): [string, Json][] => (isRecord(record[key]) ? Object.entries(record[key]) : []));
  return rows.flatMap(([name, amount]) => {
    const entry = entries.find(
      ({ thing }) => thing === name || (what === 'reward' && measures(wordsOfName(name), thing)),
    );
    return entry && typeof amount === 'number' ? [{ what, amounts: [amount], entry }] : [];
  });
}
