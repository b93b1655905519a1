import type { Doc, Passage } from '../../contract/doc.ts';
import { estimateTokens } from '../../lib/tokens.ts';
import { DocIndex } from '../../perception/doc-index.ts';
import { statementsIn } from '../../rules/documented.ts';
import { fitting } from './briefing.ts';

const LINES_A_PASSAGE = 6;
const MOST_FOUND = 30;

/** The docs and sources as a model gets them: whole where they fit, and otherwise by search. */
export class PromptDocs {
  /** Sentences and table rows. Each goes by its index plus one. */
  readonly sentences: readonly Passage[];
  private readonly docs: readonly Doc[];
  private readonly sources: readonly Doc[];
  private readonly numbers = new Map<string, number>();
  private index: DocIndex | undefined;

  constructor(docs: readonly Doc[], sources: readonly Doc[] = []) {
    this.docs = docs;
    this.sources = sources;
    this.sentences = statementsIn(docs);
    for (const [index, { text }] of this.sentences.entries()) this.numbers.set(text, index + 1);
  }

  get isEmpty(): boolean {
    return this.docs.length + this.sources.length === 0;
  }

  /** Undefined if they do not fit. Tables are padded for people, and padding is paid for on every call. */
  plain(tokens: number): string | undefined {
    const text = this.docs.map((doc) =>
      doc.text
        .replace(/(?<=\S) {2,}/g, ' ')
        .replace(/-{4,}/g, '---')
        .replace(/\n{2,}/g, '\n'),
    );
    const whole = text.join('\n').trim();
    return estimateTokens(whole) <= tokens ? whole : undefined;
  }

  /** With the sources, if those fit too. Where the docs do not, it is the first sentences that are `wanted`. */
  numbered(tokens: number, wanted: (sentence: Passage) => boolean): { text: string; isWhole: boolean } {
    const text = this.docs.flatMap(({ passages }) => passages.map((passage) => this.lineOf(passage))).join('\n');
    const whole = [text, ...this.sources.map(({ file, text: code }) => `File ${file}:\n${code}`)].join('\n');
    if (estimateTokens(whole) <= tokens) return { text: whole, isWhole: true };
    const some = this.sentences.filter(wanted).map((sentence) => this.lineOf(sentence));
    return { text: estimateTokens(text) <= tokens ? text : fitting(some, tokens).join('\n'), isWhole: false };
  }

  search(query: string, tokens: number): string {
    this.index ??= new DocIndex([...this.docs, ...this.sources.map(inChunks)]);
    const found = this.index.search(query, MOST_FOUND);
    const lines = found.map((passage) =>
      this.numbers.has(passage.text) ? this.lineOf(passage) : `${passage.file}: ${passage.text}`,
    );
    return fitting(new Set(lines), tokens).join('\n');
  }

  /** By its number, or by its words or some of them. */
  sentence(given: number | string): Passage | undefined {
    const number = /^\[?(\d+)\]?$/.exec(String(given))?.[1];
    if (number) return this.sentences[Number(number) - 1];
    const words = String(given).replace(/\s+/g, ' ').trim();
    const exact = this.sentences[(this.numbers.get(words) ?? 0) - 1];
    return words ? (exact ?? this.sentences.find(({ text }) => text.includes(words))) : undefined;
  }

  numberOf(sentence: string): number | undefined {
    return this.numbers.get(sentence);
  }

  private lineOf({ text }: Passage): string {
    return this.numbers.has(text) ? `[${this.numbers.get(text)}] ${text}` : text;
  }
}

/** Source code has no sentences, so it is searched a few lines at a time. */
function inChunks({ file, text }: Doc): Doc {
  const lines = text.split('\n').map((line) => line.trim());
  const passages = Array.from({ length: Math.ceil(lines.length / LINES_A_PASSAGE) }, (_, index): Passage => {
    const start = index * LINES_A_PASSAGE;
    return {
      file: `${file}:${start + 1}`,
      kind: 'sentence',
      text: lines.slice(start, start + LINES_A_PASSAGE).join(' '),
    };
  });
  return { file, text, passages };
}
