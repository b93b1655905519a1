import * as z from 'zod';
import type { Genre } from '../genres/workshop.ts';
import { type Blueprint, type Rule, ruleSchema } from '../rules/blueprint.ts';
import type { Skill } from './crew.ts';

export interface Pitch {
  title: string;
  premise: string;
}

const line = (length: number): z.ZodString =>
  z
    .string()
    .regex(/^[^\p{C}{}]+$/u, 'expected one line with no braces')
    .max(length);

export const pitching: Skill<{ genre: Genre; concept?: string; ordinal: number }, Pitch> = {
  name: 'pitch',
  instructions: 'Turn the concept into a proposal for a small turn-based game: a title, and a premise of one sentence.',
  schema: () => z.object({ title: line(60), premise: line(300) }),
  show: ({ genre, concept, ordinal }) => ({
    genre: genre.name,
    concept: concept ?? 'your choice',
    number: ordinal + 1,
  }),
  generate({ genre: { concepts }, concept, ordinal }) {
    const pitch = concepts[ordinal % concepts.length] as Pitch;
    return { ...pitch, premise: concept ?? pitch.premise };
  },
};

export const scoping: Skill<{ genre: Genre; pitch: Pitch }, { features: string[] }> = {
  name: 'scope',
  instructions: 'Rank all of these mechanics by how well they suit the proposal. The first are built first.',
  schema: ({ genre }) => z.object({ features: z.array(z.enum(Object.keys(genre.features))) }),
  show: ({ genre, pitch }) => ({ ...pitch, mechanics: genre.features }),
  generate: ({ genre }, dice) => ({ features: dice.shuffled(Object.keys(genre.features)) }),
};

export const naming: Skill<{ pitch: Pitch; count: number; pool: string }, { names: string[] }> = {
  name: 'names',
  instructions: 'Invent different names that suit the proposal, of one or two plain words each, like the examples.',
  schema: ({ count }) => z.object({ names: z.array(z.string().regex(/^\p{L}{2,20}( \p{L}{2,20})?$/u)).length(count) }),
  show: ({ pitch, count, pool }) => ({ ...pitch, count, examples: pool }),
  generate: ({ count, pool }, dice) => ({ names: dice.shuffled(pool.split(',')).slice(0, count) }),
};

export const balancing: Skill<{ pitch: Pitch; ranges: Record<string, [number, number]> }, Record<string, number>> = {
  name: 'balance',
  instructions: 'Choose each number within its range, so that the game is fair but not trivial.',
  schema: ({ ranges }) =>
    z.object(Object.fromEntries(Object.entries(ranges).map(([name, [min, max]]) => [name, z.int().min(min).max(max)]))),
  show: ({ pitch, ranges }) => ({ ...pitch, ranges }),
  generate: ({ ranges }, dice) =>
    Object.fromEntries(Object.entries(ranges).map(([name, [min, max]]) => [name, dice.roll(min, max)])),
};

export interface HouseRules {
  rules: Rule[];
  /** A paragraph for the design document. */
  text: string;
}

export const inventing: Skill<{ blueprint: Blueprint; design: string }, HouseRules> = {
  name: 'house_rules',
  instructions: `Add one small mechanic to this game, as up to 3 rules like the examples, and a paragraph that specifies it exactly.
Use only paths that the state has. A rule with an action is a move, offered while "when" holds and refused unless "needs" hold.
A rule without one reacts to the kinds of move in "after".`,
  schema: () => z.object({ rules: z.array(ruleSchema).max(3), text: z.string().max(1000) }),
  show: ({ blueprint: { start, rules }, design }) => ({ design, state: start, examples: rules.slice(-4) }),
  // The genre's own skill has built every mechanic that was scoped.
  generate: () => ({ rules: [], text: '' }),
};
