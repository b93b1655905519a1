import { parentOf, splitPath } from '../../lib/paths.ts';
import type { DocIndex, Passage } from '../../perception/doc-index.ts';
import { LAYOUT_WORDS } from '../../perception/english/keys.ts';
import { names } from '../../perception/english/names.ts';
import { FINISHED_OBJECTIVE } from '../../perception/english/prose.ts';
import { isCommonVerb, verbGroup } from '../../perception/english/verbs.ts';
import { sentencesIn, wordsIn } from '../../perception/english/words.ts';
import type { Fact } from '../../perception/facts.ts';

const WEIGHTS = {
  goal: 1,
  done: 0.8,
  linked: 0.65,
  objective: 0.2,
  docs: 0.45,
  furtherDocs: 0.25,
  said: 0.25,
};
const PASSAGES = 4;
const MAX_AIMS = 20;
const MAX_OBJECTIVES = 200;
const SAID_HALF_LIFE = 25;

/** How much each word bears on the goal. Weight spreads from the goal to the docs, the state and what the game says. */
export class Relevance {
  /** The goal and the objectives that bear on it, in their own words, with their weights. */
  aims = new Map<string, number>();
  private readonly lasting = new Map<string, number>();
  private readonly said = new Map<string, number>();
  private readonly goal: string;
  private readonly doneWords: string;
  private readonly goalWords: Set<string>;
  /** The text of each quest or the like, by its path. */
  private readonly passages = new Map<string, Passage[]>();
  private readonly objectives = new Map<string, string>();
  private readonly readByDone = new Set<string>();
  private current = new Map<string, number>();
  private needed = new Map<string, number>();
  private docs: DocIndex | undefined;
  private now = 0;

  constructor(goal: string, doneWords: string) {
    this.goal = goal;
    this.doneWords = doneWords;
    addWords(this.lasting, goal, WEIGHTS.goal);
    addWords(this.lasting, doneWords, WEIGHTS.done);
    this.goalWords = new Set(this.lasting.keys());
    this.link();
  }

  useDocs(docs: DocIndex, goal: string): void {
    this.docs = docs;
    const passages = docs.search(goal, PASSAGES);
    passages.forEach(({ text }, rank) => {
      addWords(this.lasting, text, WEIGHTS.docs / (1 + rank / 4));
      for (const further of docs.search(text, 3))
        addWords(this.lasting, further.text, WEIGHTS.furtherDocs / (1 + rank / 4));
    });
  }

  /** Something new that the game said, which matters less as play moves on. */
  hear(text: string, now: number): void {
    for (const word of wordsIn(text)) this.said.set(verbGroup(word), now);
  }

  /** Whether the aims changed. */
  see(facts: readonly Fact[]): boolean {
    let changed = false;
    for (const { path, value, holder } of facts) {
      if (typeof value !== 'string' || !holder || !names('objective', path)) continue;
      const owner = /[.[]/.test(parentOf(path)) ? parentOf(path) : path;
      const strings = owner === path ? [value] : Object.values(holder).filter((each) => typeof each === 'string');
      const text = strings.join('. ');
      changed ||= this.objectives.get(owner) !== text;
      if (this.objectives.size < MAX_OBJECTIVES) this.objectives.set(owner, text);
    }
    if (!changed) return false;
    const before = [...this.aims.keys()].join();
    this.link();
    return [...this.aims.keys()].join() !== before;
  }

  noteRead(path: string): void {
    if (this.readByDone.has(path)) return;
    this.readByDone.add(path);
    if (!path.includes('[')) addWords(this.lasting, path, WEIGHTS.done);
    this.link();
  }

  /** The objective that `done` reads, or else one that shares a word with the goal, lends weight to its other words. */
  private link(): void {
    this.current = new Map();
    this.aims = new Map([
      [this.goal, WEIGHTS.goal],
      [this.doneWords, WEIGHTS.done],
    ]);
    const all = [...this.objectives].map(([owner, text]) => ({
      owner,
      text,
      name: wordsIn(splitPath(owner).at(-1) ?? ''),
    }));
    const telling = (word: string): boolean => this.goalWords.has(word) && !isCommonVerb(word) && !/^\d/.test(word);
    const reads = [...this.readByDone];
    // A search through a list reads the id of every item, but goes further only into the one that it wants.
    const depth = ({ owner }: { owner: string }): number => reads.filter((path) => path.startsWith(`${owner}.`)).length;
    const deepest = Math.max(1, ...all.map(depth));
    const read = all.filter((objective) => depth(objective) === deepest);
    const linked = new Map(
      (read.length > 0 ? read : all.filter(({ text }) => all.length === 1 || wordsIn(text).some(telling))).map(
        (each) => [each, read.length > 0 ? WEIGHTS.done : WEIGHTS.linked],
      ),
    );
    for (const [{ text, name }, weight] of linked) {
      if (FINISHED_OBJECTIVE.test(text)) continue;
      addWords(this.current, `${name.join(' ')} ${text}`, weight);
      if (this.aims.size < MAX_AIMS) this.aims.set(text, weight);
      if (this.docs && !this.passages.has(text)) this.passages.set(text, this.docs.search(text, 2));
      for (const passage of this.passages.get(text) ?? []) addWords(this.current, passage.text, WEIGHTS.furtherDocs);
      // One that it names, as in `requires: 'rats'`, comes first.
      const values = text.split('. ').map((value) => wordsIn(value).join());
      for (const other of all) if (!linked.has(other) && values.includes(other.name.join())) linked.set(other, weight);
    }
    for (const { text } of all) addWords(this.current, text, WEIGHTS.objective);
  }

  /** What stands in the way just now, such as the words of a refusal. It replaces the last such set. */
  need(words: Map<string, number>, now: number): void {
    this.needed = words;
    this.now = now;
  }

  /** Whether an aim has an instruction that starts with this verb. */
  inAims(word: string): boolean {
    return [...this.aims.keys()].some((text) => sentencesIn(text).some((sentence) => wordsIn(sentence)[0] === word));
  }

  inGoal(word: string): boolean {
    return this.goalWords.has(verbGroup(word));
  }

  /** The words of the goal, of `done` and of what is closely tied to them. */
  centralWords(least: number): string[] {
    return [...this.lasting, ...this.current].flatMap(([word, weight]) => (weight >= least ? [word] : []));
  }

  /** As `of`, but only by what does not change from step to step. */
  central(verbs: readonly string[], nouns: readonly string[], topics: readonly string[]): number {
    const weight = (word: string): number => this.steady(verbGroup(word));
    const byTopic =
      topics.length > 0 && nouns.every((noun) => /^\d/.test(noun)) ? 0.7 * blend(verbs, topics, weight) : 0;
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
    return Math.max(this.steady(word), this.needed.get(word) ?? 0, said);
  }

  private steady(word: string): number {
    return Math.max(this.lasting.get(word) ?? 0, this.current.get(word) ?? 0);
  }
}

function addWords(weights: Map<string, number>, text: string, weight: number): void {
  for (const word of wordsIn(text).map(verbGroup)) {
    if (!LAYOUT_WORDS.has(word))
      weights.set(word, Math.max(/^\d/.test(word) ? weight / 2 : weight, weights.get(word) ?? 0));
  }
}

/** What an action is done to counts for more than its verb. */
function blend(verbs: readonly string[], nouns: readonly string[], weight: (word: string) => number): number {
  const verb = Math.max(0, ...verbs.map(weight));
  if (nouns.length === 0) return verb * 0.8;
  const weights = nouns.map(weight);
  // The last word is the thing itself, and those before it only say which.
  const noun = Math.max(
    0.9 * (weights.at(-1) ?? 0),
    (Math.max(...weights) + weights.reduce((sum, each) => sum + each) / weights.length) / 2,
  );
  return noun * (0.7 + 0.3 * verb) + 0.08 * verb * (1 - noun);
}
