import { memoize } from '../../lib/memoize.ts';
import { anyOf } from '../../perception/english/lexicon.ts';
import { tokensIn, wordsIn } from '../../perception/english/words.ts';

/** A number in a sentence of the game or its docs, with the words around it. */
export interface Mention {
  amount: number;
  /** 1 for a gain and -1 for a loss, where the sentence says which. */
  sign: number;
  /** The stems after it, as in `3 iron ore`. */
  unit: string[];
  /** The stems just before it, as in `Hull at 40`. */
  caption: string[];
  /** The sentence up to the number, and from it on. */
  lead: string;
  rest: string;
  /** Written as a word, as which it is often no quantity: "the last one". */
  spelt: boolean;
}

const SPELT = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const NUMBER = new RegExp(
  `(?<![\\p{L}\\d_.#]|\\d[:,]|\\p{L}-)([+-]?)([$€£]?)(\\d{1,3}(?:,\\d{3})+|\\d+(?:\\.\\d+)?|(?:${SPELT.join('|')})\\b)(?![\\d%]|st\\b|nd\\b|rd\\b|th\\b)`,
  'giu',
);
const ENDS_UNIT = /^(?:and|or|for|to|from|at|in|on|with|but|each|per|an?|the|when|if|as|is|are|of|by|until)$/;
const CAPTION = /((?:\p{L}+ )?\p{L}+)(?::| (?:(?:is |are |stands )?(?:now|at|to)|is|are|of|by))? $/u;
const GAIN =
  /\b(?:adds?|gains?|earns?|receives?|restores?|heals?|regains?|awards?|refunds?|yields?|(?:pays|lends|gives) you|brings? in|sold \w+ \w+ for|you sell [\w ]+ for)(?: \p{L}+)? $/iu;
const LOSS =
  /\b(?:you pay|costs?(?: you| of)?|spends?|loses?|uses?|consumes?|you buy [\w ]+ for|(?:losses|wages|rent|fee|toll|upkeep|penalty)(?: of|:)) $/i;
const isSpelt = anyOf(SPELT.join(' '));

export const mentionsIn: (sentence: string) => Mention[] = memoize((sentence) =>
  [...sentence.matchAll(NUMBER)].map(({ 0: whole, 1: mark, 2: currency, 3: digits = '', index }) => {
    const [lead, rest] = [sentence.slice(0, index), sentence.slice(index + whole.length)];
    const tokens = tokensIn(/^x? ?((?:\p{L}+ ?){0,3})/u.exec(rest)?.[1] ?? '');
    const end = tokens.findIndex((token) => ENDS_UNIT.test(token));
    const spelt = isSpelt(digits);
    const said = LOSS.test(lead) ? -1 : Number(GAIN.test(lead));
    return {
      amount: spelt ? SPELT.indexOf(digits.toLowerCase()) : Number(digits.replaceAll(',', '')),
      sign: mark === '' ? said : mark === '-' ? -1 : 1,
      unit: currency ? ['money'] : wordsIn(tokens.slice(0, end < 0 ? undefined : end).join(' ')),
      caption: wordsIn(CAPTION.exec(lead.slice(-60))?.[1] ?? ''),
      lead,
      rest,
      spelt,
    };
  }),
);

/** Whether `total` is `first` plus some of the `others`. A term with no sign may go either way. */
export function sumsTo(total: number, first: Term | undefined, others: readonly Term[], most = 3): boolean {
  const ways = ({ amount, sign }: Term): number[] => (sign === 0 ? [amount, -amount] : [amount * sign]);
  const reaches = (sum: number, from: number, left: number): boolean =>
    Math.abs(sum - total) < (Number.isInteger(total) ? 1e-6 : 1) ||
    (left > 0 &&
      others.some((term, at) => at >= from && ways(term).some((way) => reaches(sum + way, at + 1, left - 1))));
  return (first ? ways(first) : [0]).some((start) => reaches(start, 0, most));
}

export type Term = Pick<Mention, 'amount' | 'sign'>;
