// Offers as text, within a limit. What is cut is the like of what is shown, and never a whole kind.
import { estimateTokens } from '../../lib/tokens.ts';
import { fitting } from './briefing.ts';

export interface ListedOffer {
  /** Its wording, without the kind. */
  words: string;
  values: [param: string, value: string][];
  /** It is kept first. */
  isWanted: boolean;
}

/** More offers of a kind than this are given by their parameters' values, if nothing is lost by that. */
const MOST_SPELT_OUT = 8;
const SHORTEST_RANGE = 4;
/** The names of the kinds alone may take this many times a list's tokens. */
const ROOM_FOR_KINDS = 4;

/** Gives each writer an equal share, and what the short ones leave to the long ones. */
export function shareOut(writers: ((tokens: number) => string)[], tokens: number, separator = '; '): string {
  const parts = writers.map((write) => ({ write, text: write(Number.POSITIVE_INFINITY) }));
  let room = tokens;
  for (const [index, part] of parts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = room / (parts.length - index);
    if (estimateTokens(part.text) > share) part.text = part.write(share);
    room -= estimateTokens(part.text) + 1;
  }
  const kept = fitting(parts, tokens * ROOM_FOR_KINDS, ({ text }) => text).map(({ text }) => text);
  return [...kept, ...(kept.length < parts.length ? [`and ${parts.length - kept.length} more kinds`] : [])].join(
    separator,
  );
}

/** `go: north, south`, or `mark row=0..8 column=0..8`. */
export function kindText(kind: string, offers: ListedOffer[], tokens: number): string {
  if (offers.length === 1) return `${kind} ${offers[0]?.words}`.trim();
  const room = tokens - estimateTokens(kind);
  const spelt = offers.map(({ words }) => words || '(alone)');
  const fits = estimateTokens(spelt.join(', ')) <= room;
  const wantedFirst = offers.toSorted((a, b) => Number(b.isWanted) - Number(a.isWanted));
  const params = new Map<string, Set<string>>();
  for (const [param, value] of wantedFirst.flatMap(({ values }) => values))
    params.set(param, (params.get(param) ?? new Set()).add(value));
  const lists = [...params].map(([param, values]): [string, string[]] => [param, [...values]]);
  const isWhole =
    offers.every(({ values }) => values.length === params.size) &&
    lists.reduce((product, [, values]) => product * values.length, 1) === new Set(spelt).size;
  const isShorter = params.size > 1 || lists.some(([, values]) => ranged(values).length < values.length);
  if (isShorter && offers.length > MOST_SPELT_OUT && (isWhole || !fits))
    return `${kind} ${valuesText(lists, room)}${isWhole ? '' : ` (${offers.length} of these combinations)`}`;
  if (fits) return `${kind}: ${spelt.join(', ')}`;
  const ranked = inTurn(wantedFirst, ({ values }) => values.map(([, value]) => likenessOf(value)).join());
  const kept = new Set([ranked[0], ...fitting(ranked, room, ({ words }) => words)]);
  const shown = spelt.filter((_, index) => kept.has(offers[index]));
  return `${kind}: ${withRest(shown, offers.length).join(', ')}`;
}

/** `from=0..8 to=hall/yard` */
export function valuesText(params: [string, string[]][], tokens: number): string {
  const texts = params.map(([param, given]) => {
    const values = ranged(given);
    const ranked = inTurn(values, likenessOf);
    const kept = new Set([ranked[0], ...fitting(ranked, tokens / params.length - estimateTokens(param))]);
    const shown = values.filter((value) => kept.has(value));
    return `${param}=${withRest(shown, values.length).join('/')}`;
  });
  return texts.join(' ');
}

/** The first of each sort, then the second of each, and so on. */
export function inTurn<Item>(items: readonly Item[], sortOf: (item: Item) => string): Item[] {
  const counts = new Map<string, number>();
  const ranked = items.map((item) => {
    const sort = sortOf(item);
    const rank = counts.get(sort) ?? 0;
    counts.set(sort, rank + 1);
    return { item, rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** Things of one name are alike, and so are texts with one first word, whatever their numbers. */
function likenessOf(value: string): string {
  return (/\((.+)\)$/.exec(value)?.[1] ?? value.split(' ')[0] ?? '').replace(/\d+/g, '');
}

function withRest(shown: string[], total: number): string[] {
  return shown.length < total ? [...shown, `and ${total - shown.length} more`] : shown;
}

/** Whole numbers in a row become `0..8`. */
function ranged(values: string[]): string[] {
  if (!values.every((value) => /^(?:0|-?[1-9]\d{0,8})$/.test(value))) return values;
  const runs: number[][] = [];
  for (const number of values.map(Number).sort((a, b) => a - b)) {
    if (runs.at(-1)?.at(-1) === number - 1) runs.at(-1)?.push(number);
    else runs.push([number]);
  }
  return runs.flatMap((run) => (run.length < SHORTEST_RANGE ? run.map(String) : `${run[0]}..${run.at(-1)}`));
}
