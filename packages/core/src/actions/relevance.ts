import { type JsonRecord, parentOf } from '../game/paths.ts';
import type { Fact } from '../perception/facts.ts';
import { names } from '../perception/vocabulary.ts';
import { wordsIn } from '../perception/words.ts';
import type { DocIndex } from './doc-index.ts';
import { isCommonVerb, verbGroup } from './verbs.ts';

const WEIGHTS = {
  goal: 1,
  done: 0.8,
  advised: 0.8,
  linked: 0.65,
  objective: 0.45,
  docs: 0.45,
  furtherDocs: 0.25,
  said: 0.35,
};
const PASSAGES = 4;
const MAX_AIMS = 20;
const SAID_HALF_LIFE = 25;

/** How much each word bears on the goal. Weight spreads from the goal to the docs, the state and what the game says. */
export class Relevance {
  /** The goal and the objectives that bear on it, in their own words, with their weights. */
  readonly aims = new Map<string, number>();
  private readonly lasting = new Map<string, number>();
  private readonly said = new Map<string, number>();
  private readonly goalWords: Set<string>;
  private readonly looked = new Set<string>();
  private needed = new Map<string, number>();
  private docs: DocIndex | undefined;
  private now = 0;

  constructor(goal: string, doneWords: string) {
    this.add(goal, WEIGHTS.goal);
    this.add(doneWords, WEIGHTS.done);
    this.aims.set(goal, WEIGHTS.goal).set(doneWords, WEIGHTS.done);
    this.goalWords = new Set(this.lasting.keys());
  }

  useDocs(docs: DocIndex, goal: string): void {
    this.docs = docs;
    const passages = docs.search(goal, PASSAGES);
    passages.forEach(({ text }, rank) => {
      this.add(text, WEIGHTS.docs / (1 + rank / 4));
      for (const further of docs.search(text, 3)) this.add(further.text, WEIGHTS.furtherDocs / (1 + rank / 4));
    });
  }

  advise(text: string): void {
    this.add(text, WEIGHTS.advised);
  }

  /** Something new that the game said, which matters less as play moves on. */
  hear(text: string, now: number): void {
    for (const word of wordsIn(text)) this.said.set(verbGroup(word), now);
  }

  /** A thing in the state that shares a word with the goal lends weight to its other words: a quest to its giver. */
  see(facts: readonly Fact[]): void {
    const texts = new Map<JsonRecord | string, { text: string; objective: boolean }>();
    for (const { path, value, holder } of facts) {
      if (typeof value !== 'string' || !holder) continue;
      const owner = parentOf(path);
      const key = /[.[]/.test(owner) ? holder : path;
      const text = `${texts.get(key)?.text ?? owner.replace(/^[^.[]*/, '')} ${value}`;
      texts.set(key, { text, objective: names('objective', path) });
    }
    for (const { text, objective } of texts.values()) {
      if (!objective || this.looked.has(text)) continue;
      this.looked.add(text);
      const linked = wordsIn(text).some(
        (word) => this.goalWords.has(word) && !isCommonVerb(word) && !/^\d/.test(word),
      );
      if (linked && this.aims.size < MAX_AIMS) this.aims.set(text, WEIGHTS.linked);
      this.add(text, linked ? WEIGHTS.linked : WEIGHTS.objective);
      for (const passage of (linked && this.docs?.search(text, 2)) || []) this.add(passage.text, WEIGHTS.furtherDocs);
    }
  }

  /** What stands in the way just now, such as the words of a refusal. It replaces the last such set. */
  need(words: Map<string, number>, now: number): void {
    this.needed = words;
    this.now = now;
  }

  inGoal(word: string): boolean {
    return this.goalWords.has(verbGroup(word));
  }

  /** The words of the goal, of `done` and of what is closely tied to them. */
  centralWords(least: number): string[] {
    return [...this.lasting].flatMap(([word, weight]) => (weight >= least ? [word] : []));
  }

  /** As `of`, but only by what does not change from step to step. */
  central(verbs: readonly string[], nouns: readonly string[], topics: readonly string[]): number {
    const weight = (word: string): number => this.lasting.get(verbGroup(word)) ?? 0;
    const byTopic = nouns.every((noun) => /^\d/.test(noun)) ? 0.7 * blend(verbs, topics, weight) : 0;
    return Math.max(blend(verbs, nouns, weight), byTopic);
  }

  /** From 0 to 1. */
  of(verbs: readonly string[], nouns: readonly string[]): number {
    return blend(verbs, nouns, (word) => this.weight(word));
  }

  private weight(stem: string): number {
    const word = verbGroup(stem);
    const saidAt = this.said.get(word);
    const said = saidAt === undefined ? 0 : WEIGHTS.said / (1 + (this.now - saidAt) / SAID_HALF_LIFE);
    return Math.max(this.lasting.get(word) ?? 0, this.needed.get(word) ?? 0, said);
  }

  private add(text: string, weight: number): void {
    for (const word of wordsIn(text).map(verbGroup)) {
      this.lasting.set(word, Math.max(/^\d/.test(word) ? weight / 2 : weight, this.lasting.get(word) ?? 0));
    }
  }
}

/** What an action is done to counts for more than its verb. */
function blend(verbs: readonly string[], nouns: readonly string[], weight: (word: string) => number): number {
  const verb = Math.max(0, ...verbs.map(weight));
  if (nouns.length === 0) return verb * 0.8;
  const weights = nouns.map(weight);
  const noun = (Math.max(...weights) + weights.reduce((sum, each) => sum + each) / weights.length) / 2;
  return noun * (0.7 + 0.3 * verb) + 0.08 * verb * (1 - noun);
}
