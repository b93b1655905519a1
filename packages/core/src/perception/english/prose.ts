// Patterns for the sentences of a goal or a game.

/** Between the instructions of a goal. */
export const CLAUSE_BREAK = /[.;,]|\b(?:then|and)\b/;
