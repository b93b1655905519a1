import type { Doc } from '../../perception/docs.ts';
import { wordsOfName } from '../inferred/reading/deed.ts';
import { type Statement, statementsOf } from '../inferred/reading/statements.ts';
import type { Row } from './book.ts';
import type { Gauge } from './gauges.ts';
import { type Mention, mentionsIn } from './mentions.ts';

/** A sentence or a table's row. */
export interface Passage extends Statement {
  mentions: Mention[];
  /** With the sentences on either side, which often name its subject or go on about it. */
  around: Passage[];
}

const CEILING =
  /\b(?:at most|up to|no more than|max(?:imum)?(?: of| is)?|cap(?:ped)?(?: at| of)?|tops out at|limit(?: of| is|:)?|holds?|capacity(?: of|:)?|(?:never|cannot|not) (?:\w+ )?(?:exceeds?|above|more than|past|beyond)|between 0 and|0 to(?: \w+)?) $/i;

export const INEXACT =
  /\d ?(?:%|×|\* ?\d)|\b(?:about|roughly|chance|random\w*|half|tenth|third|quarter|doubles?|twice)\b|[1-9] to \d|\d[-–]\d/i;

export const isCeiling = ({ lead }: Mention): boolean => CEILING.test(lead);

export const quote = ({ text, file }: Statement): string => `"${text}" (${file})`;

const manuals = new WeakMap<readonly Doc[], Manual>();

/** The docs, by what they speak of. */
export class Manual {
  readonly passages: Passage[];
  readonly ceilings: Set<number>;
  private readonly answers = new Map<string, Passage[]>();

  private constructor(docs: readonly Doc[]) {
    this.passages = statementsOf(docs).map((one) => ({ ...one, mentions: mentionsIn(one.text), around: [] }));
    this.passages.forEach((passage, at, all) => {
      passage.around = passage.names ? [passage] : all.slice(Math.max(0, at - 1), at + 2).filter(({ names }) => !names);
    });
    this.ceilings = new Set(
      this.passages.flatMap(({ mentions }) => mentions.filter(isCeiling).map(({ amount }) => amount)),
    );
  }

  static of(docs: readonly Doc[]): Manual {
    if (!manuals.has(docs)) manuals.set(docs, new Manual(docs));
    return manuals.get(docs) as Manual;
  }

  /** The passages with any of these words. */
  with(words: readonly string[]): Passage[] {
    return this.remember(words.join(), (passage) => words.some((word) => passage.words.has(word)));
  }

  onGauge(gauge: Gauge): Passage[] {
    return this.remember(
      `#${gauge.path}`,
      ({ words, mentions }) => gauge.name.some((word) => words.has(word)) || mentions.some((one) => gauge.isIn(one)),
    );
  }

  /** The passages that name this very action: its verb or its target, and no other target of that verb alone. */
  onAction({ verb, targets, label }: Row, rivals: readonly string[]): Passage[] {
    const has = (passage: Passage, name: string): boolean =>
      wordsOfName(name).length > 0 && wordsOfName(name).every((word) => passage.words.has(word));
    return this.remember(`@${label} ${rivals.length}`, (passage) => {
      if (passage.names) return targets.some((target) => passage.names?.includes(wordsOfName(target).join(' ')));
      if (!has(passage, verb)) return false;
      return targets.some((target) => has(passage, target)) || !rivals.some((rival) => has(passage, rival));
    });
  }

  private remember(key: string, fits: (passage: Passage) => boolean): Passage[] {
    if (!this.answers.has(key)) this.answers.set(key, this.passages.filter(fits));
    return this.answers.get(key) as Passage[];
  }
}
