import type { Constraint } from '../world/conditions.ts';
import type { LearntModel } from '../world/learnt-model.ts';
import type { StepSample } from '../world/sample.ts';
import type { Variable } from '../world/variables.ts';
import type { GoalConditions } from './goal-conditions.ts';

const MOST_LISTED = 5;
const FAIR_TRIAL = 3;

/** For a task that gave up: what was still wanting where play came nearest, and which actions never did anything. */
export function lessonsOf<State>(
  model: LearntModel<State>,
  goal: GoalConditions<State>,
  nearest: StepSample<State>,
): string[] {
  const wanting = goal.unmet(nearest).flatMap((condition) => shortfallText(model, condition, nearest));
  const idle = model.tried.filter(({ uses, workedIn }) => uses >= FAIR_TRIAL && workedIn.size === 0);
  const names = idle.sort((a, b) => b.uses - a.uses).map(({ label, uses }) => `"${label}" (${uses} tries)`);
  return [
    ...(wanting.length > 0
      ? [`Where play came nearest, at step ${nearest.step.number}: ${someOf(wanting, '; ')}.`]
      : []),
    ...(names.length > 0 ? [`These actions never did anything: ${someOf(names, ', ')}.`] : []),
  ];
}

function someOf(items: string[], separator: string): string {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(separator) + (more > 0 ? `${separator}and ${more} more` : '');
}

function shortfallText<State>(
  model: LearntModel<State>,
  condition: Constraint,
  { values }: StepSample<State>,
): string[] {
  const { index, min, max, allowed, denied } = condition;
  const { path, leaf, seen } = model.variables.all[index] as Variable;
  if (!leaf) return [];
  const symbolText = (value = 0): string => JSON.stringify(model.flattener.textOf(value)) ?? (value ? 'true' : 'unset');
  const [wanted] = allowed ?? [];
  const want = denied
    ? 'something else'
    : allowed
      ? symbolText(wanted)
      : min > -Infinity
        ? `at least ${min}`
        : `at most ${max}`;
  const value = allowed ? symbolText(values[index]) : values[index];
  return [`${path} was ${value}${seen.size === 1 ? ' and never changed' : ''}, and done wants ${want}`];
}
