import type { Doc, Passage } from '../contract/doc.ts';

/** The sentences and table rows of the docs, each of which may state a rule. */
export function statementsIn(docs: readonly Doc[]): Passage[] {
  return docs.flatMap(({ passages }) => passages.filter(({ kind, text }) => kind !== 'heading' && /\p{L}/u.test(text)));
}

/** Whether a passage is a stored sentence, a part of it, or holds it. `costs 3` is no part of `costs 30`. */
export function isSameStatement(one: string, other: string): boolean {
  const [short, long] = [asRead(one), asRead(other)].sort((a, b) => a.length - b.length) as [string, string];
  // A stored sentence may begin with the marker of its list or quote.
  return long === short || (short.length * 2 > long.length && quotes(long, short));
}

/** Returns a test of whether the docs still have a sentence. With no docs at hand, it is taken on trust. */
export function isDocumented(docs: readonly Doc[]): (sentence: string) => boolean {
  const texts = docs.map(({ text }) => asRead(text));
  return (written) => {
    const sentence = asRead(written);
    if (docs.length === 0 || texts.some((text) => quotes(text, sentence))) return true;
    return docs.some(({ passages }) => passages.some(({ text }) => asRead(text) === sentence));
  };
}

/** People copy a sentence from the rendered page, and making a word bold must not switch its rule off. */
function asRead(markdown: string): string {
  return markdown
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/[*_`]/g, '')
    .replace(/[‘’“”"]/g, "'")
    .replace(/\s+/g, ' ')
    .normalize();
}

function quotes(text: string, part: string): boolean {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    const end = at + part.length;
    const cutsNumber = (seam: number): boolean => /^\d\d$/.test(text.slice(Math.max(0, seam - 1), seam + 1));
    if (!cutsNumber(at) && !cutsNumber(end)) return true;
  }
  return false;
}
