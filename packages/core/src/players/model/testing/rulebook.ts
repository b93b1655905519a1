import type { DocumentedRule } from '../../../contract/run.ts';
import { estimateTokens } from '../../../lib/tokens.ts';
import { type Doc, readDocs } from '../../../perception/docs.ts';
import { wordsIn } from '../../../perception/english/words.ts';
import type { Session } from '../../../session/session.ts';
import { fitting } from '../briefing.ts';

type Source = Pick<DocumentedRule, 'file' | 'sentence'>;

const LEAST_WORDS = 2;

/** Of what the oracles may read, which is nothing in player mode. Only a hunt reports on its rules. */
export async function readRulebook<State>(session: Session<State>): Promise<Rulebook> {
  const readable = session.referee.docs;
  const docs = readable.length > 0 ? await readDocs(session) : [];
  const sources = readable.filter(({ file }) => !docs.some((doc) => doc.file === file));
  const rulebook = new Rulebook(docs, sources);
  if (!session.goal && docs.length > 0) session.model.documentedRules = rulebook.rules;
  return rulebook;
}

/** The docs as numbered sentences and table rows, so that a model can say exactly which rule it tests. */
export class Rulebook {
  readonly rules: DocumentedRule[] = [];
  /** Source files, which have no sentences. */
  readonly sources: readonly Doc[];
  private readonly lines: { text: string; rule?: DocumentedRule }[] = [];

  constructor(docs: readonly Doc[], sources: readonly Doc[]) {
    this.sources = sources;
    for (const { file, kind, text } of docs.flatMap(({ passages }) => passages)) {
      if (kind === 'heading' || wordsIn(text).length < LEAST_WORDS) this.lines.push({ text });
      else {
        const rule: DocumentedRule = { file, sentence: text, result: 'untested' };
        this.lines.push({ text: `[${this.rules.push(rule)}] ${text}`, rule });
      }
    }
  }

  rule(number: number): DocumentedRule | undefined {
    return this.rules[number - 1];
  }

  /** The numbers of the rules that have been tested in this run, or are among `earlier`. */
  tested(earlier: readonly Source[]): number[] {
    const sentences = new Set(earlier.map(({ sentence }) => sentence));
    return this.rules.flatMap(({ result, sentence }, index) =>
      result !== 'untested' || sentences.has(sentence) ? index + 1 : [],
    );
  }

  /** The worst result stands. */
  record({ sentence }: Source, result: DocumentedRule['result']): void {
    const order: DocumentedRule['result'][] = ['untested', 'held', 'suspected', 'broken'];
    // A stored sentence may begin with the marker of its list or quote.
    const rule =
      this.rules.find((own) => own.sentence === sentence) ?? this.rules.find((own) => sentence.endsWith(own.sentence));
    if (rule && order.indexOf(result) > order.indexOf(rule.result)) rule.result = result;
  }

  /** Whole if it fits, with the sources after it. Otherwise the first rules that are `wanted`. */
  text(tokens: number, wanted: (rule: DocumentedRule) => boolean): string {
    const whole = this.lines.map(({ text }) => text).join('\n');
    const room = tokens - estimateTokens(whole);
    if (room < 0)
      return fitting(
        this.lines.flatMap(({ text, rule }) => (rule && wanted(rule) ? text : [])),
        tokens,
      ).join('\n');
    const code = this.sources.flatMap(({ file, text }) => [`File ${file}:`, ...text.split('\n')]);
    return [whole, ...fitting(code, room)].join('\n');
  }
}
