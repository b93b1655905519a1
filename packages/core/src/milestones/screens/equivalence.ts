import * as z from 'zod';
import { parseOrExplain } from '../../lib/parse.ts';
import { readStored, writeStored } from '../../lib/stored-file.ts';
import type { ModelClient } from '../../llm/client.ts';
import {
  asPng,
  changedShare,
  hashDistance,
  type Screen,
  structuralSimilarity,
} from '../../perception/screens/metrics.ts';

const SAME = { hashDistance: 8, similarity: 0.95, changedShare: 0.001 };
const EQUIVALENCE_VERSION = 1;
const answersSchema = z.object({ same: z.record(z.string(), z.boolean()) });

const QUESTION = `You compare two screenshots of one game or program, for a test.
Say whether they show the same logical state. A clock, a cursor, an animation, window decoration or a small shift in \
position makes no difference. Another screen, a dialog, an error message or different content does.
Answer in JSON: {"reason": "one short sentence", "same": true or false}.`;

/** Whether two screenshots show one state: by three measures, and by a model only where they disagree. */
export class Equivalence {
  private readonly answers: Map<string, boolean>;
  private readonly file: string;
  private readonly model: ModelClient | undefined;
  private readonly storedAtFirst: number;

  /** `file` holds the model's answers, so that a pair is asked about once and judged alike ever after. */
  constructor(file: string, model: ModelClient | undefined) {
    this.file = file;
    this.model = model;
    const stored = readStored(file, file, EQUIVALENCE_VERSION);
    this.answers = new Map(stored && Object.entries(parseOrExplain(answersSchema, stored, file, 'store').same));
    this.storedAtFirst = this.answers.size;
  }

  async same(one: Screen, other: Screen): Promise<boolean> {
    if (one.digest === other.digest) return true;
    const pair = [one.digest, other.digest].sort().join(' ');
    const known = this.answers.get(pair);
    if (known !== undefined) return known;
    const votes = [hashDistance(one, other) <= SAME.hashDistance, changedShare(one, other) <= SAME.changedShare];
    // The dearest measure cannot outvote two that agree.
    if (this.model || votes[0] !== votes[1]) votes.push(structuralSimilarity(one, other) >= SAME.similarity);
    const ayes = votes.filter(Boolean).length;
    const answer = ayes > 0 && ayes < votes.length ? await this.ask(one, other) : undefined;
    if (answer !== undefined) this.answers.set(pair, answer);
    return answer ?? ayes >= 2;
  }

  async store(): Promise<void> {
    if (this.answers.size === this.storedAtFirst) return;
    const same = Object.fromEntries([...this.answers].sort());
    writeStored(this.file, `${JSON.stringify({ version: EQUIVALENCE_VERSION, same }, null, 2)}\n`);
  }

  private async ask(one: Screen, other: Screen): Promise<boolean | undefined> {
    const answer = await this.model?.ask({
      name: 'same_screen',
      schema: z.object({ reason: z.string(), same: z.boolean() }),
      prompt: {
        system: QUESTION,
        user: 'Do these two show the same state?',
        images: [await asPng(one), await asPng(other)],
      },
      needsImages: true,
    });
    return answer?.value?.same;
  }
}
