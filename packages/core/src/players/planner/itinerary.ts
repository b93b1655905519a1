import type { Step } from '../../contract/step.ts';
import { CLAUSE_BREAK } from '../../perception/english/prose.ts';
import { verbGroup } from '../../perception/english/verbs.ts';
import { sentencesIn, wordsIn } from '../../perception/english/words.ts';

export interface Worded {
  verbs: readonly string[];
  nouns: readonly string[];
}

interface Clause {
  words: string[];
  groups: Set<string>;
}

const FEWEST_CLAUSES = 2;

/** A goal that spells out its steps ("Go east. Then take the key."), and how far each line of play has come in it. */
export class Itinerary<State> {
  private readonly clauses: Clause[];
  private cursors = new WeakMap<Step<State>, number>();

  constructor(goal: string) {
    const sentences = sentencesIn(goal);
    const parts = sentences.length > 2 ? sentences : goal.split(CLAUSE_BREAK);
    const clauses = parts.map(wordsIn).filter((words) => words.length > 0);
    this.clauses =
      clauses.length < FEWEST_CLAUSES ? [] : clauses.map((words) => ({ words, groups: new Set(words.map(verbGroup)) }));
  }

  /** How many clauses lie behind. */
  at(step: Step<State> | undefined): number {
    return (step && this.cursors.get(step)) ?? 0;
  }

  /** Those of the choices that fit the earliest clause still to do, each with its fit from 0 to 1. */
  next<Choice extends Worded>(
    step: Step<State>,
    choices: readonly Choice[],
  ): { clause: number; fits: Map<Choice, number> } | undefined {
    for (let clause = this.at(step); clause < this.clauses.length; clause++) {
      const fits = choices
        .map((choice) => [choice, fit(choice, this.clauses[clause] as Clause)] as const)
        .filter(([, value]) => value > 0);
      if (fits.length > 0) return { clause, fits: new Map(fits) };
    }
    return undefined;
  }

  forget(): void {
    this.cursors = new WeakMap();
  }

  record(step: Step<State>, from: Step<State>, clauseDone: number | undefined): void {
    this.cursors.set(step, clauseDone === undefined ? this.at(from) : clauseDone + 1);
  }
}

function fit({ verbs, nouns }: Worded, { words, groups }: Clause): number {
  if (!verbs.some((verb) => groups.has(verbGroup(verb)))) return 0;
  if (nouns.length === 0) return 0.2;
  const found = nouns.filter((noun) => words.includes(noun)).length;
  if (!words.includes(nouns[0] as string) && found < nouns.length / 2) return 0;
  const exactVerb = verbs.some((verb) => words.includes(verb)) ? 0.1 : 0;
  return 0.4 * (found / nouns.length) + 0.5 * Math.min(1, found / 6) + exactVerb;
}
