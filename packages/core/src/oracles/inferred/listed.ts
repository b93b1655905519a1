import type { Json } from '../../contract/game.ts';
import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { isRecord, type JsonRecord, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { anyOf, isAchieved, isErrand, isHealth, isMoney, isPrice } from '../../perception/english/lexicon.ts';
import { changesText } from '../evidence.ts';
import { completes } from './count.ts';
import { type Deed, Deeds, mentions, wordsOfName } from './reading/deed.ts';
import { type Entry, nearly } from './reading/entries.ts';
import { excuse } from './reading/excuse.ts';
import { limitAt } from './reading/limits.ts';
import { lookUp } from './reading/lookup.ts';
import { addsUp, isClamped, measures } from './reading/prose.ts';

const isOffer = anyOf('bid sell-price sell-value resale sells sell');
const isRecipe = anyOf('inputs needs ingredients cost materials requires');
const isParts = anyOf('inputs ingredients materials parts cost');
const makes = anyOf('craft make build brew cook forge fabricate smelt');
const claims = anyOf('claim turn-in hand-in');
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
      if (step.rejected || step.passive || step.changes.length === 0) return;
      for (const { what, thing, amount } of omittedFrom(step, deed)) {
        report(
          {
            kind: 'effect',
            status: 'suspected',
            title: `"${deed.label}" left out the ${thing} of its listed ${what}`,
            cause: `${deed.verb} ${what}`,
            expected: `${amount} ${thing}`,
            observed: changesText(deed.changes),
          },
          { unless: () => adjusts(step) },
        );
      }
      for (const { what, amounts, entry } of deed.entries.length > 0 ? listingsOf(step, deed) : []) {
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
  const settled = gains.length > 0 ? changes.filter(isSettled) : [];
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

/** The rows of a recipe that was made, or of a reward that was claimed, for which nothing changed at all. */
function omittedFrom(step: Step<unknown>, deed: Deed): { what: string; thing: string; amount: number }[] {
  const { verb, targets, gains, losses, changes } = deed;
  const missing = (record: Json | undefined, isTable: (key: string) => boolean, what: string) =>
    rowsOf(isRecord(record) ? record : {}, isTable)
      .filter(([thing]) => !step.changes.some((change) => concerns(change, thing)))
      .flatMap(([thing, amount]) => (typeof amount === 'number' && amount > 0 ? [{ what, thing, amount }] : []));
  if (makes(verb) && losses.length > 0 && gains.some(({ thing }) => targets.includes(thing))) {
    const recipes = lookUp(step.previous, targets).filter(
      ({ value }) => isRecord(value) && Object.keys(value).some(isParts),
    );
    const rows = recipes.length === 1 ? missing(recipes[0]?.value, isParts, 'recipe') : [];
    return rows.filter(({ thing }) => !/time|turn|sec|level|tick|day/i.test(thing));
  }
  const [settled, ...more] = claims(verb)
    ? changes.filter((change) => isErrand(change.field) && isSettled(change))
    : [];
  if (!settled || more.length > 0) return [];
  const quest = valueAt(step.state, settled.keys.slice(0, -1));
  // It may still be there to collect.
  if (!isRecord(quest) || Object.entries(quest).some(([key, value]) => value === false && isAchieved(key))) return [];
  return missing(quest, isReward, 'reward').filter(
    ({ thing }) => isMoney(thing) && !gains.some(({ role }) => role === 'money'),
  );
}

function concerns({ path, before, after }: Change, thing: string): boolean {
  return mentions(wordsOfName(thing), `${path} ${JSON.stringify([before, after])}`);
}

function isSettled(change: Change): boolean {
  return completes(change) || /settled|claimed/.test(String(change.after));
}

function rowsOf(record: JsonRecord, isTable: (key: string) => boolean): [string, Json][] {
  return Object.keys(record)
    .filter(isTable)
    .flatMap((key): [string, Json][] => (isRecord(record[key]) ? Object.entries(record[key]) : []));
}

/** From a table such as `inputs: { ore: 2 }`, the rows about things that changed. */
function tableOf(record: JsonRecord, isTable: (key: string) => boolean, entries: Entry[], what: string): Listing[] {
  return rowsOf(record, isTable).flatMap(([name, amount]) => {
    const entry = entries.find(
      ({ thing }) => thing === name || (what === 'reward' && measures(wordsOfName(name), thing)),
    );
    return entry && typeof amount === 'number' ? [{ what, amounts: [amount], entry }] : [];
  });
}
