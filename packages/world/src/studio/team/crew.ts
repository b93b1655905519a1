import { BudgetSpent } from '@gametask/core/base';
import type { ModelClient } from '@gametask/core/engine';
import type * as z from 'zod';
import type { Dice } from '../dice.ts';

/** A piece of know-how that any worker can load: instructions and a schema for a model, and a generator for none. */
export interface Skill<Brief, Work> {
  name: string;
  instructions: string;
  schema(brief: Brief): z.ZodType<Work>;
  /** What a model is shown of the brief. */
  show(brief: Brief): unknown;
  generate(brief: Brief, dice: Dice): Work;
}

export type Team = 'producer' | 'design' | 'content' | 'rules';

/** One assignment, and who did it in the end. */
export interface Credit {
  team: Team;
  task: string;
  by: 'model' | 'generator';
  /** Why the lead sent earlier work back. */
  returned?: string[];
}

export interface Assignment<Brief, Work> {
  task: string;
  skill: Skill<Brief, Work>;
  brief: Brief;
  /** The lead's objection to a model's work, if it has one. */
  review?(work: Work): string | undefined;
}

const DRAFTS = 2;

/** Hands a team's assignments to workers, and reviews what comes back. */
export class Lead {
  private readonly team: Team;
  private readonly dice: Dice;
  private readonly credits: Credit[];
  private readonly model: ModelClient | undefined;

  constructor(team: Team, dice: Dice, credits: Credit[], model?: ModelClient) {
    this.team = team;
    this.dice = dice.fork(team);
    this.credits = credits;
    this.model = model;
  }

  /** Work that is sent back twice goes to the skill's generator, so a weak model still yields a whole game. */
  async assign<Brief, Work>({ task, skill, brief, review }: Assignment<Brief, Work>): Promise<Work> {
    const credit: Credit = { team: this.team, task, by: 'generator' };
    this.credits.push(credit);
    for (let draft = 0; this.model && draft < DRAFTS; draft++) {
      const system = `You work in the ${this.team} team of a game studio. ${skill.instructions} Answer in JSON.`;
      const user = JSON.stringify({ task, brief: skill.show(brief), sentBackBecause: credit.returned });
      const { value, problem } = await this.model
        .ask({ name: skill.name, schema: skill.schema(brief), prompt: { system, user }, repairs: 0 })
        .catch((error: unknown) => {
          if (error instanceof BudgetSpent) return { value: undefined, problem: error.message };
          throw error;
        });
      const objection = problem ?? review?.(value as Work);
      if (objection === undefined) {
        credit.by = 'model';
        return value as Work;
      }
      credit.returned = [...(credit.returned ?? []), objection];
    }
    return skill.generate(brief, this.dice.fork(task));
  }
}
