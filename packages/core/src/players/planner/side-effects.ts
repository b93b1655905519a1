const QUOTED = /(["'`])(?:\\.|(?!\1).)*\1/g;
const DECLARED = /\b(?:const|let|var)\s[^=;]*=/g;
const WRITES = /\+\+|--|(?<![=!<>])=(?![=>])|\.(?:push|pop|shift|unshift|splice|add|set|delete|clear|assign)\(/;

/** Whether a function's source shows that it may write to something, so that made-up states could mislead it. */
export function mayRemember(source: string): boolean {
  return WRITES.test(source.replace(QUOTED, '').replace(DECLARED, ''));
}
