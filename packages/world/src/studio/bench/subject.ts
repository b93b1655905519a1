import type { Action, GameDefinition } from '@gametask/core/base';
import type { Difficulty } from '../bugs/mutators.ts';
import { Tripwires } from '../bugs/trigger.ts';
import { definitionOf, type StoredGame } from '../files.ts';

export interface KnownBug {
  id: string;
  difficulty: Difficulty;
  description: string;
  /** The mutator that made it. */
  kind?: string;
}

/** A game with known bugs. */
export interface Subject {
  game: GameDefinition<unknown>;
  /** The same game without them. Subjects may share one. */
  twin?: GameDefinition<unknown>;
  bugs: KnownBug[];
  /** For each step of a repro, the ids of the bugs that act. Without it, only a critic can score reports. */
  trips?(repro: Action[]): Promise<string[][]>;
}

export function subjectOf(stored: StoredGame): Subject {
  const wires = new Tripwires(stored.blueprint, stored.bugs);
  return {
    game: definitionOf(stored, false) as GameDefinition<unknown>,
    twin: definitionOf(stored, true) as GameDefinition<unknown>,
    bugs: stored.bugs.map(({ id, kind, difficulty, description }) => ({ id, kind, difficulty, description })),
    trips: async (repro) => wires.along(repro),
  };
}
