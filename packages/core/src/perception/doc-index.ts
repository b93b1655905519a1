import MiniSearch from 'minisearch';
import type { Doc, Passage } from '../contract/doc.ts';
import { wordsIn } from './english/words.ts';

export type { Passage };

const LONGEST_PASSAGE = 400;

/** Retrieval over a game's docs. */
export class DocIndex {
  private readonly passages: Passage[];
  private readonly index = new MiniSearch({ fields: ['text'], tokenize: wordsIn, processTerm: (word) => word });

  constructor(docs: readonly Doc[]) {
    this.passages = docs
      .flatMap(({ passages }) => passages)
      .map((passage) => ({ ...passage, text: passage.text.slice(0, LONGEST_PASSAGE) }));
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
