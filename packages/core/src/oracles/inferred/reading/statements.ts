import type { Doc } from '../../../perception/docs.ts';
import { anyOf } from '../../../perception/english/lexicon.ts';
import { sentencesIn, wordsIn } from '../../../perception/english/words.ts';
import { quantitiesIn } from './prose.ts';

/** A number that the docs give, with what it counts and which way it goes. */
export interface Figure {
  amount: number;
  unit: string[];
  sense: 'cost' | 'sale' | 'gain' | 'limit' | undefined;
}

/** A sentence of the docs, or a row of one of their tables. */
export interface Statement {
  file: string;
  text: string;
  words: Set<string>;
  /** For a row, the names that it goes by. */
  names: string[] | undefined;
  figures: Figure[];
}

const SENSES = [
  [
    'limit',
    /\b(?:at most|up to|no more than|maximum of|capped at|cap of|never (?:exceeds?|above|more than)|cannot exceed|holds?) $/i,
  ],
  ['sale', /\b(?:sells?|sold|resale|sell price|bid|buys (?:\w+ ){0,3}for)\b[^.\d]*$/i],
  [
    'cost',
    /\b(?:costs?|prices?|fee|fare|toll|charges?|uses?|spends?|consumes?|inputs?|parts|ingredients|materials|needs|requires|buy)\b[^.]*$/i,
  ],
  [
    'gain',
    /\b(?:adds?|heals?|restores?|recovers?|rewards?|gives?|grants?|yields?|pays?|earns?|awards?|makes?|raises?|bounty|xp|contains?)\b[^.]*$/i,
  ],
] as const;
const INEXACT =
  /\d ?(?:%|to \d|-\d|–|×|\* ?\d|\+ ?\w)|\b(?:about|roughly|between|at least|per|each|every|chance|random)\b/i;
/** Each number looks back this far, so that a long list of them does not take quadratic time. */
const LONGEST_LEAD = 300;
const cures = anyOf('heal');
const isPriced = anyOf('price cost fee fare toll sell');

function statementsIn(docs: readonly Doc[]): Statement[] {
  return docs.flatMap(({ file, text }) => {
    const statements: Statement[] = [];
    const prose: string[] = [];
    let header: string[] | undefined;
    for (const line of text.split('\n')) {
      if (!line.trimStart().startsWith('|')) {
        header = undefined;
        prose.push(line.startsWith('#') ? `${line}.` : line);
        continue;
      }
      const cells = line
        .trim()
        .replace(/^\||\|$/g, '')
        .split('|')
        .map((cell) => cell.replace(/[`*]/g, '').trim());
      if (!header) header = cells;
      else if (!/^[\s|:-]*$/.test(line)) statements.push(rowOf(file, header, cells));
    }
    for (const sentence of sentencesIn(prose.join('\n'))) {
      const plain = sentence.replace(/[`*]/g, '').replace(/\s+/g, ' ').replace(/^- /, '');
      statements.push({
        file,
        text: plain,
        words: new Set(wordsIn(plain)),
        names: undefined,
        figures: figuresIn(plain, ''),
      });
    }
    return statements;
  });
}

function rowOf(file: string, header: string[], cells: string[]): Statement {
  const names = cells.filter((_, column) => column === 0 || /^id$/i.test(header[column] ?? ''));
  const figures = cells.flatMap((cell, column) => (column === 0 ? [] : figuresIn(cell, `${header[column]} `)));
  const text = cells
    .map((cell, column) => (column === 0 ? cell : cell && `${header[column]}: ${cell}`))
    .filter(Boolean)
    .join('; ');
  return {
    file,
    text,
    words: new Set(wordsIn(text)),
    names: names.map((name) => wordsIn(name.replace(/\(.*/, '')).join(' ')),
    figures,
  };
}

function figuresIn(text: string, heading: string): Figure[] {
  const exact = !INEXACT.test(text);
  return quantitiesIn(text).flatMap(({ amount, unit, at }): Figure[] => {
    const lead = heading + text.slice(Math.max(0, at - LONGEST_LEAD), at);
    // The word nearest the number says what it is.
    const found = SENSES.map(([sense, pattern]) => ({ sense, at: lastMatch(pattern, lead) })).sort(
      (a, b) => b.at - a.at,
    )[0];
    const sense = found && found.at >= 0 ? found.sense : undefined;
    if (!exact && sense !== 'limit') return [];
    const verb = lead.trim().split(' ').slice(-2).join(' ');
    const implied = cures(verb) ? ['health'] : isPriced(verb) ? ['money'] : at === 0 ? wordsIn(heading) : [];
    return [{ amount, unit: unit.length > 0 ? unit : implied, sense }];
  });
}

function lastMatch(pattern: RegExp, text: string): number {
  let last = -1;
  for (let at = text.search(pattern); at >= 0 && last < text.length; at = text.slice(last + 1).search(pattern))
    last += at + 1;
  return last;
}

const statements = new WeakMap<readonly Doc[], Statement[]>();

export function statementsOf(docs: readonly Doc[]): Statement[] {
  if (!statements.has(docs)) statements.set(docs, statementsIn(docs));
  return statements.get(docs) as Statement[];
}
