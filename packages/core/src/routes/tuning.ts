import { type Step, stepsTo } from '../contract/step.ts';
import { labelOf, type RouteStep } from '../replay/route.ts';
import type { Session } from '../session/session.ts';
import type { Polished } from './polish.ts';

export function movesAnAmount<State>({ perception }: Session<State>, step: Step<State>): boolean {
  const isAmount = ({ before, after }: Step<State>['changes'][number]): boolean =>
    typeof before === 'number' && typeof after === 'number';
  return !perception.effects(step).moved && perception.meaningful(step).some(isAmount);
}

/**
 * Whether a repair is the old way with other amounts, as after a price or a foe's health was tuned: the same actions
 * in the same order, of which some that move a number are taken more or less often. Anything else may come or go only
 * between the repeats of such an action, as a rest does in a longer fight.
 */
export function isTuned<State>(session: Session<State>, old: RouteStep[], { route, last }: Polished<State>): boolean {
  const earning = new Set(
    stepsTo(last).flatMap((step) =>
      movesAnAmount(session, step) ? session.perception.label(step.action, step.before ?? step) : [],
    ),
  );
  const [was, now] = [old, route.steps].map((steps) => steps.filter(({ optional }) => !optional)) as [
    RouteStep[],
    RouteStep[],
  ];
  const byChance = new Set([...was, ...now].filter(({ loose }) => loose).map(labelOf));
  const [before, after] = [countsOf(was), countsOf(now)];
  const shared = (one: Map<string, number>, other: Map<string, number>): string[] =>
    [...one.keys()].filter((label) => other.has(label) && !byChance.has(label));
  const isExplained = (steps: RouteStep[], own: Map<string, number>, other: Map<string, number>): boolean => {
    const labels = steps.map(labelOf);
    const isMore = (label: string): boolean => (own.get(label) ?? 0) > (other.get(label) ?? 0);
    const repeated = shared(own, other).filter((label) => isMore(label) && earning.has(label));
    return labels.every((label, at) => {
      const { loose, needed } = steps[at] as RouteStep;
      if (!isMore(label) || (other.has(label) ? byChance.has(label) : loose && !needed)) return true;
      const places = other.has(label) ? labels.flatMap((one, place) => (one === label ? place : [])) : [at];
      return repeated.some((one) =>
        places.some((place) => labels.indexOf(one) <= place && place <= labels.lastIndexOf(one)),
      );
    });
  };
  return (
    [...before].some(([label, count]) => earning.has(label) && after.get(label) !== count) &&
    String(shared(before, after)) === String(shared(after, before)) &&
    isExplained(now, after, before) &&
    isExplained(was, before, after)
  );
}

function countsOf(steps: RouteStep[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const step of steps) counts.set(labelOf(step), (counts.get(labelOf(step)) ?? 0) + (step.times ?? 1));
  return counts;
}
