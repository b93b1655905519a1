import MiniSearch from 'minisearch';
import type { Doc } from './docs.ts';
import { sentencesIn, wordsIn } from './english/words.ts';

export interface Passage {
  file: string;
  text: string;
}

const LONGEST_PASSAGE = 400;

/** Retrieval over a game's docs. A passage is a sentence, a list item or a table's row. */
export class DocIndex {
  private readonly passages: Passage[];
  private readonly index = new MiniSearch({ fields: ['text'], tokenize: wordsIn, processTerm: (word) => word });

  constructor(docs: readonly Doc[]) {
    this.passages = docs.flatMap(({ file, text }) =>
      sentencesIn(text).map((sentence) => ({ file, text: sentence.replace(/\s+/g, ' ').slice(0, LONGEST_PASSAGE) })),
    );
    this.index.addAll(this.passages.map(({ text }, id) => ({ id, text })));
  }

  /** The passages that best match, best first. */
  search(query: string, count = 5): Passage[] {
    return this.index
      .search(query)
      .slice(0, count)
      .map(({ id }) => this.passages[id] as Passage);
  }
}
