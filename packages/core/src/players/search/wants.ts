import { atLeast, type Constraint, directionOfCondition, isMetBy } from '../world/conditions.ts';
import { type Effect, lastChangeOf } from '../world/effects.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { Operator } from '../world/operator.ts';
import { stemsIn, type Variable } from '../world/variables.ts';

/** A condition that the goal needs, or that an action needs which serves the goal. */
export interface Want {
  condition: Constraint;
  weight: number;
}

const LONGEST_CHAIN = 6;
const CHAIN_DECAY = 0.7;

/** Backward chaining: offers `adopt` what the actions need that serve these wants, and so on for those that it takes. */
export function chainBack(operators: readonly Operator[], first: Want[], adopt: (want: Want) => boolean): void {
  let wanted = first;
  for (let depth = 0; depth < LONGEST_CHAIN && wanted.length > 0; depth++) {
    wanted = wanted.flatMap(({ condition, weight }) => {
      const ways = operators.flatMap((operator) =>
        (operator.effects.find(([effect]) => effect?.variable.index === condition.index) ?? [])
          .filter((effect) => serves(effect, condition))
          .map((effect) => needsOf(operator, effect, condition)),
      );
      return ways.flatMap((needs) => {
        const share = (weight * CHAIN_DECAY) / Math.sqrt(ways.length * Math.max(1, needs.length / 3));
        return needs.map((need) => ({ condition: need, weight: share })).filter(adopt);
      });
    });
  }
}

function serves(effect: Effect, condition: Constraint): boolean {
  if (condition.allowed) return isMetBy(condition, effect.amount);
  return Math.sign(lastChangeOf(effect)) === directionOfCondition(condition);
}

function needsOf({ offered, works, payments }: Operator, effect: Effect, served: Constraint): Constraint[] {
  const needs = [...offered.conditions, ...works.conditions, ...effect.conditions];
  for (const payment of payments) needs.push(atLeast(payment.variable.index, -lastChangeOf(payment)));
  if (effect.factor * directionOfCondition(served) > 0)
    needs.push(atLeast(effect.source, Math.max(1, effect.example.before[effect.source] as number)));
  return needs.filter(({ index }) => index !== served.index);
}

/** "The inn wants 8 dips" asks for 8 of what it names, and a number with no name after it is a price. */
export function demandOf<State>(
  { excuse }: Operator,
  model: LearntModel<State>,
  currency: Variable | undefined,
): Constraint | undefined {
  const words = [...excuse];
  const at = words.findIndex((word) => /^\d/.test(word));
  if (at < 0) return undefined;
  const noun = words[at + 1] ?? '';
  const isNamed = ({ isSymbol, isView, leaf, max, initial }: Variable): boolean => {
    const isStock = !isSymbol && !isView && (initial === 0 || max > initial * 2);
    return (
      isStock && stemsIn(leaf?.key ?? '').some((word) => word === noun || (word.length > 2 && noun.startsWith(word)))
    );
  };
  const named = model.variables.active.filter(isNamed);
  const variable = named.find(({ leaf }) => !leaf?.isListed) ?? named[0] ?? (noun.length < 3 ? currency : undefined);
  return variable && atLeast(variable.index, Number(words[at]));
}
