import type { Action } from '@gametask/core/base';
import { canonical } from '@gametask/core/base';
import type { Blueprint, Rule, State } from '../rules/blueprint.ts';
import { Interpreter, type Outcome } from '../rules/interpret.ts';
import type { Difficulty } from './mutators.ts';

export interface Bug {
  id: string;
  /** The mutator that made it. */
  kind: string;
  difficulty: Difficulty;
  description: string;
  /** From a fresh game with all its bugs to the step at which this one acts. */
  repro: Action[];
  /** What stands in place of the clean rule with the same id. */
  rule: Rule;
}

export function withBugs(clean: Blueprint, bugs: readonly Pick<Bug, 'rule'>[]): Blueprint {
  return { ...clean, rules: clean.rules.map((rule) => bugs.find((bug) => bug.rule.id === rule.id)?.rule ?? rule) };
}

export function differ(a: Outcome, b: Outcome): boolean {
  if (a.text !== b.text || a.rejected !== b.rejected || a.crash !== b.crash) return true;
  return a.state !== b.state && canonical(a.state) !== canonical(b.state);
}

/** Says exactly which bugs act on a step: those without which the same step would have come out differently. */
export class Tripwires {
  readonly game: Interpreter;
  private readonly mended: [id: string, game: Interpreter][];

  constructor(clean: Blueprint, bugs: readonly Pick<Bug, 'id' | 'rule'>[]) {
    this.game = new Interpreter(withBugs(clean, bugs));
    this.mended = bugs.map((bug) => [
      bug.id,
      new Interpreter(
        withBugs(
          clean,
          bugs.filter((other) => other !== bug),
        ),
      ),
    ]);
  }

  step(state: State, action: Action): Outcome & { tripped: string[] } {
    const outcome = this.game.step(state, action);
    const tripped = this.mended.filter(([, game]) => differ(outcome, game.step(state, action))).map(([id]) => id);
    return { ...outcome, tripped };
  }

  /** For each step of a route, as far as the game survives it, the ids of the bugs that act. */
  along(route: readonly Action[]): string[][] {
    const states = this.game.follow(route).slice(0, route.length);
    return states.map((state, at) => this.step(state, route[at] as Action).tripped);
  }
}
