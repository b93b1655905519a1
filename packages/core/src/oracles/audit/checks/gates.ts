import { wordsIn } from '../../../perception/english/words.ts';
import { wordsOfName } from '../../inferred/reading/deed.ts';
import { type Book, type Check, grouped, type Lead, type Row } from '../book.ts';
import type { Gauge } from '../gauges.ts';
import { type Passage, quote } from '../manual.ts';
import { type Mention, mentionsIn } from '../mentions.ts';

const DEMANDS =
  /\b(?:needs?|needed:?|requires?|required:?|at least|must (?:be|have)|wants?(?: to see)?|calls for|payment of|below(?= level))(?: \p{L}+)? $/iu;
const DEMANDED = /^ ?(?:\p{L}+ )?(?:required|needed)\b/iu;
const NONE_LEFT = /\bno (?:more )?(\p{L}+) (?:left|remains?)|\b(?:have no|out of) (\p{L}+)[.!]/iu;
const DENIES = /\b(?:no|not|nobody|must|only|wants?|requires?)\b/i;
const REFUSES =
  /\b(?:not enough|insufficient|you need|can(?:not|'t)|declined|refuses?|sold out|no room|too (?:tired|hot|heavy|far|dark)|(?:is|are) (?:empty|full|spent|locked|already)|have no|no \w+ (?:left|remains?)|there is no)\b/i;

const isDemand = ({ lead, rest }: Mention): boolean => DEMANDS.test(lead) || DEMANDED.test(rest);

interface Demand {
  gauge: Gauge;
  amount: number;
  source: string;
}

function demandsIn(book: Book, mentions: Mention[], source: string): Demand[] {
  return mentions.filter(isDemand).flatMap((mention) => {
    const all = [...book.gauges.values()];
    const named = book.gaugesIn(mention);
    const gauges =
      named.length > 0
        ? named
        : all.filter((gauge) => gauge.isCalled(mention.caption) || gauge.isCalled(wordsIn(mention.lead).slice(-2)));
    // Of several things with one name, the one that the player holds is nearest the top.
    const held = gauges.filter((gauge) => gauge.isLive);
    const depth = Math.min(...held.map(({ keys }) => keys.length));
    const [gauge, rival] = held.filter(({ keys }) => keys.length === depth);
    return gauge && !rival ? [{ gauge, amount: mention.amount, source }] : [];
  });
}

const toldDemands = (book: Book, { sentences }: Row): Demand[] =>
  sentences.flatMap(({ text, mentions }) => {
    const lacking = NONE_LEFT.exec(text)?.slice(1).find(Boolean);
    return demandsIn(book, lacking ? mentionsIn(`needs 1 ${lacking}`) : mentions, `"${text}"`);
  });

/** A threshold in the docs or in a refusal, held against when the action really is allowed. */
export const gates: Check = (book) => {
  const refusals = grouped(book.refused, ({ label }) => label);
  const cache = new Map<string, Demand[]>();
  const demandsOn = (row: Row): Demand[] => {
    if (!cache.has(row.label)) {
      const said = (refusals.get(row.label) ?? []).flatMap((refusal) => toldDemands(book, refusal));
      const names = row.targets.length > 0 ? row.targets : [row.verb];
      const about = book.manual.passages.filter(
        (passage) =>
          names.some((name) => isSubject(passage, name)) &&
          (row.targets.length === 0 || book.hasOneVerb(row) || book.docsOn(row).includes(passage)),
      );
      // A price that changes is no fixed threshold.
      const steady = said.filter(({ gauge, amount }) =>
        said.every((other) => other.gauge !== gauge || other.amount === amount),
      );
      cache.set(row.label, [
        ...steady.slice(0, 50),
        ...about.flatMap((passage) => demandsIn(book, passage.mentions, quote(passage))),
      ]);
    }
    return cache.get(row.label) as Demand[];
  };
  return (row) => {
    const { rejected, previous } = row.step;
    if (!rejected && (row.changes.length === 0 || REFUSES.test(row.step.text))) return [];
    const demands = rejected ? toldDemands(book, row) : demandsOn(row);
    const met = ({ gauge, amount }: Demand): boolean => (gauge.in(previous) ?? 0) >= amount;
    const broken = rejected
      ? demands.every(met) && demands.length >= row.sentences.flatMap(({ mentions }) => mentions).length
        ? demands[0]
        : undefined
      : demands.find((demand) => !met(demand));
    if (!broken) return [];
    const { gauge, amount, source } = broken;
    const title = `"${row.label}" was ${rejected ? 'refused' : 'allowed'} with ${gauge.path} at ${gauge.in(previous) ?? 0}, and ${amount} is asked for`;
    return [
      {
        kind: 'prerequisite',
        cause: `${row.label} ${rejected} ${gauge.path}`,
        title,
        expected: source,
        observed: `"${row.step.text}"`,
        path: gauge.path,
      },
    ];
  };
};

function isSubject({ names, mentions, words }: Passage, name: string): boolean {
  const own = wordsOfName(name);
  if (names) return names.includes(own.join(' '));
  return (
    own.length > 0 &&
    own.every((word) => words.has(word)) &&
    mentions.some(
      (one) =>
        isDemand(one) && (/below level $/i.test(one.lead) || own.every((word) => wordsIn(one.lead).includes(word))),
    )
  );
}

/** An action that is turned down in words, and still takes its price. */
export const charged: Check = (book) => {
  const refusals = new Set(book.refused.map(({ sentences }) => sentences[0]?.pattern));
  return (row) => {
    const [first] = row.sentences;
    if (!first || row.step.rejected || row.changes.length === 0 || row.shifts.some(({ by }) => by > 0)) return [];
    const usual = (book.byVerb.get(row.verb) ?? []).filter(({ sentences }) => sentences[0]?.pattern !== first.pattern);
    // It does less than the action otherwise does, and only the part that hurts.
    const isPart = row.changes.length === row.shifts.length && row.sentences.length <= 2;
    const doesMore = usual.some(({ label, changes }) => label === row.label && changes.length > row.changes.length);
    if (
      !isPart ||
      !(
        refusals.has(first.pattern) ||
        ((REFUSES.test(first.text) || (DENIES.test(first.text) && doesMore)) &&
          book.refused.length > 0 &&
          usual.length > 0)
      )
    )
      return [];
    const title = `"${row.label}" was turned down, and still changed ${row.changes[0]?.path}`;
    return [
      {
        kind: 'refusal',
        cause: `charged ${row.label}`,
        title,
        expected: `no change after "${first.text}"`,
        observed: row.changes,
        path: row.changes[0]?.path,
      } satisfies Lead,
    ];
  };
};
