/** A guess that errs high: three ASCII characters a token, and one token for any other character. */
export function estimateTokens(text: string): number {
  const wide = Math.min(text.length, (Buffer.byteLength(text) - text.length) / 2);
  return Math.ceil((text.length - wide) / 3 + wide);
}

/** The start of a text, within a number of tokens. */
export function clipTokens(text: string, tokens: number): string {
  let kept = text.slice(0, Math.max(0, tokens * 3));
  for (let size = estimateTokens(kept); size > tokens && kept; size = estimateTokens(kept)) {
    kept = kept.slice(0, Math.floor((kept.length * tokens) / size));
  }
  return kept.length === text.length ? text : `${kept.replace(/[\ud800-\udbff]$/, '')}…`;
}
