// Patterns for the sentences of a goal or a game.

/** Between the instructions of a goal. */
export const CLAUSE_BREAK = /[.;,]|\b(?:then|and)\b/;

/** A count does not carry across one of these. */
export const PHRASE_BREAK = /[,.;!?\n]|\b(?:and|or|but|to|for|from|in|at|with)\b/;

const NUMBER_WORDS: readonly string[] = 'one two three four five six seven eight nine ten'.split(' ');

/** The number that a token spells, in digits or as a word. */
export function numberOf(token = ''): number | undefined {
  return /^\d+$/.test(token) ? Number(token) : NUMBER_WORDS.indexOf(token) + 1 || undefined;
}

/** Matches an objective's values, joined by full stops, if one says that it is over. */
export const FINISHED_OBJECTIVE = /(?:^|\. )(?:completed?|done|finished|turned.?in|claimed|rewarded)(?:\. |$)/i;
