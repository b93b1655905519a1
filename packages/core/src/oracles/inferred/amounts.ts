import type { Oracle } from '../../contract/oracle.ts';
import type { Step } from '../../contract/step.ts';
import { memoize } from '../../lib/memoize.ts';
import { isRecord, type Key, valueAt } from '../../lib/paths.ts';
import { isHealth } from '../../perception/english/lexicon.ts';
import { sentencesIn } from '../../perception/english/words.ts';
import { changesText } from '../evidence.ts';
import { Deeds, mentions } from './reading/deed.ts';
import { type Entry, roleOf, subjectOf } from './reading/entries.ts';
import { limitAt } from './reading/limits.ts';
import { addsUp, isClamped, measures, type Quantity, quantitiesIn } from './reading/prose.ts';

const HAPPENED =
  /\b(?:receiv|gain|earn|recover|restor|heal|regain|collect|gather|harvest|loot|deposit|withdr[ae]w|spend|los[et]|sell|buy|pay|award|grant|refund|charg|add|hand|giv|tak|get|find|pick|min|craft|us|return|yield)(?:e|s|es|ed|d)?\b|\b(?:paid|spent|sold|bought|found|got|gave|took|won|wins?|costs? you)\b/i;
const MERELY_SAID =
  /\b(?:will|would|can|could|may|might|must|need|needs|if|when|once|until|should|offers?|wants?|asks?|requires?|each|per|every|up to|at least|quest started|objective|sign|reads|says)\b|["“?]|'ll/i;
const HOLDING =
  /\b(?:you (?:now |still )?(?:have|carry|hold)|leaving you(?: with)?|balance(?: is)?(?: now)?:?|total(?: of|:)?)(?: only| just)? $/i;
const REMAINING = /^\S+ (?:\S+ ){0,2}(?:left|remaining|remains?|in total|in all)\b/i;
const AILMENT = /poison|bleed|burn|regen|venom/i;
const MOST_ITEMS = 500;
const MAX_TEXT = 2000;

interface Claim extends Quantity {
  sentence: string;
  /** It says how much there is, not how much came or went. */
  holding: boolean;
}

const claimsIn = memoize((text): Claim[] =>
  sentencesIn(text).flatMap((sentence) =>
    MERELY_SAID.test(sentence)
      ? []
      : quantitiesIn(sentence).flatMap((quantity) => {
          const lead = sentence.slice(0, quantity.at);
          const holding = HOLDING.test(lead) || REMAINING.test(sentence.slice(quantity.at));
          const told =
            holding ||
            quantity.sign !== 0 ||
            quantity.unit[0] === 'damag' ||
            (HAPPENED.test(lead) && !/\b(?:to|at|of|now|has|have|is|are|holds?) $/.test(lead));
          return told && (holding || quantity.amount > 0) ? [{ ...quantity, sentence, holding }] : [];
        }),
  ),
);

/** A number in the text against the exact change: "You pay 10 gold", "You have 3 arrows left". */
export const amounts: Oracle = {
  name: 'amounts',
  watch(context) {
    const deeds = Deeds.of(context);
    /** By verb and unit, how many more claims have added up than not. */
    const credit = new Map<string, number>();
    const items = new Set<string>();
    let purses: { thing: string; keys: Key[]; field: string }[] | undefined;
    return (step, report) => {
      for (const { role, thing } of deeds.at(step).gains)
        if (role === 'item' && items.size < MOST_ITEMS) items.add(thing);
      if (step.passive || step.rejected || step.over || step.text.length > MAX_TEXT || !/\d/.test(step.text)) return;
      const claims = claimsIn(step.text);
      if (claims.length === 0) return;
      purses ??= pursesIn(step.first);
      const { verb, entries } = deeds.at(step);
      const numbers = (step.text.match(/\d+(?:\.\d+)?/g) ?? []).map(Number);
      for (const claim of claims) {
        const suspect = (thing: string, observed: string, paths: string[], unless?: () => boolean): void =>
          report(
            {
              kind: 'text',
              status: 'suspected',
              title: `the text says ${claim.amount} ${thing}, and the state does not`,
              cause: `${verb} ${thing}`,
              expected: `"${claim.sentence}"`,
              observed,
              paths,
            },
            { unless },
          );
        const damage = claim.unit[0] === 'damag';
        const named = entries.filter(({ thing }) =>
          damage ? isHealth(thing) && !/max/i.test(thing) : measures(claim.unit, thing),
        );
        const own = named.filter(({ role }) => damage || role !== 'world');
        const purse = purses.find(({ thing }) => measures(claim.unit, thing));
        if (claim.holding) {
          const has = own[0]?.after ?? (purse && valueAt(step.state, purse.keys));
          const thing = own[0]?.thing ?? purse?.thing;
          const agrees = [...named, ...entries.filter(({ role }) => role === 'money')].some(
            ({ after }) => Math.abs(after - claim.amount) < 1,
          );
          const yours =
            /\byou\b/i.test(claim.sentence) &&
            !/\b(?:in|at) (?:the|your) (?!bag|pack|purse|pocket)/i.test(claim.sentence);
          if (thing && yours && typeof has === 'number' && !agrees && Math.abs(has - claim.amount) >= 1)
            suspect(thing, `${thing} ${has}`, []);
          continue;
        }
        const others = numbers.toSpliced(numbers.indexOf(claim.amount), 1);
        const explains = (entry: Entry): boolean =>
          (isClamped(entry, limitAt(step.state, entry.change.keys), claim.amount) && !(damage && entry.after > 0)) ||
          addsUp(entry.amount, claim.amount, [
            ...deeds.drift(entry.change.field),
            ...(entry.role === 'vital' || damage ? others : sameUnit(claims, claim)),
          ]) ||
          // "3 potions at 5 gold".
          others.some((times) => Math.abs(entry.amount) === times * claim.amount);
        const [entry] = own;
        if (entry) {
          const [key, agrees] = [`${verb} ${claim.unit[0]}`, named.some(explains)];
          credit.set(key, (credit.get(key) ?? 0) + (agrees ? 1 : 0));
          if (agrees || (damage ? hasCasualty(step, entries, claims) : isLevelling(entry, entries))) continue;
          if ((damage || entry.role === 'vital') && isAiling(step)) continue;
          credit.set(key, (credit.get(key) ?? 0) - 1);
          // In a fight much moves health at once, so there a claim that mostly adds up is given the benefit.
          const muddled = (): boolean => (damage || entry.role === 'vital') && (credit.get(key) ?? 0) > 0;
          suspect(
            damage ? 'damage' : entry.thing,
            changesText(own.map(({ change }) => change)),
            [entry.change.path],
            () => named.some(explains) || muddled(),
          );
        } else if (named.length === 0 && isLeftOut(step, claim, claims, entries)) {
          const thing = [...items].find((item) => measures(claim.unit, item));
          if (thing) suspect(thing, `no ${thing} came or went, though the rest of the list did`, []);
        } else if (
          purse &&
          named.length === 0 &&
          roleOf(purse.field) === 'money' &&
          /^(?:you |[+-])/i.test(claim.sentence)
        ) {
          const moved =
            entries.some(({ amount }) => Math.abs(amount) === claim.amount) || sameUnit(claims, claim).length > 0;
          // Gold that is found may still have to be picked up.
          const stood = valueAt(step.state, purse.keys) === valueAt(step.previous, purse.keys);
          if (stood && !moved && !/\b(?:find|found)\b/i.test(claim.sentence) && valueAt(step.state, purse.keys) !== 0) {
            suspect(purse.thing, `${purse.field} did not change`, [purse.field]);
          }
        }
      }
    };
  },
};

/** Of a list of items in one sentence, the others were gained, and nothing at all changed about this one. */
function isLeftOut({ changes, text }: Step<unknown>, claim: Claim, claims: Claim[], entries: Entry[]): boolean {
  const gained = ({ unit, amount, sentence }: Claim): boolean =>
    sentence === claim.sentence &&
    entries.some((entry) => entry.role === 'item' && entry.amount === amount && measures(unit, entry.thing));
  return (
    claims.some(gained) && !/\bfull\b|no room/i.test(text) && !changes.some(({ path }) => mentions(claim.unit, path))
  );
}

/** Poison and the like move health without a word. */
function isAiling({ text, changes }: Step<unknown>): boolean {
  return AILMENT.test(text) || changes.some(({ path }) => AILMENT.test(path));
}

function sameUnit(claims: Claim[], claim: Claim): number[] {
  return claims.filter((other) => other !== claim && other.unit[0] === claim.unit[0]).map(({ amount }) => amount);
}

/** Experience is spent on a new level, which may also refill health, as a new life does. */
function isLevelling({ role }: Entry, entries: Entry[]): boolean {
  return (role === 'points' || role === 'vital') && entries.some(({ thing }) => /level|lvl|rank|lives/i.test(thing));
}

/** Fewer healths changed than blows were told of, or one was absorbed: a foe fell, or armour took a share. */
function hasCasualty(step: Step<unknown>, entries: Entry[], claims: Claim[]): boolean {
  const hurt = entries.filter(({ thing, amount }) => isHealth(thing) && amount < 0).length;
  return (
    hurt < claims.filter(({ unit }) => unit[0] === 'damag').length ||
    step.changes.some(({ before, after }) => isRecord(before) && !isRecord(after)) ||
    entries.some(({ thing }) => /shield|armou?r|block|level|lives/i.test(thing)) ||
    /absorb|block|resist|armou?r|reduc/i.test(step.text)
  );
}

/** The player's own numbers near the top of a state. */
function pursesIn(state: unknown, keys: string[] = []): { thing: string; keys: Key[]; field: string }[] {
  if (!isRecord(state) || keys.length > 2) return [];
  return Object.entries(state)
    .slice(0, 60)
    .flatMap(([key, value]) => {
      const below = [...keys, key];
      if (typeof value !== 'number') return pursesIn(value, below);
      const field = below.join('.');
      return ['world', 'position', 'tally'].includes(roleOf(field))
        ? []
        : [{ thing: subjectOf(below), keys: below, field }];
    });
}
