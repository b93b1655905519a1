import { diffArrays } from 'diff';
import type { RouteDiffLine } from '../contract/run.ts';
import { labelOf, type RouteStep } from '../replay/route.ts';
import { untilText } from './achievement.ts';

export function diffRoutes(old: readonly RouteStep[], repaired: readonly RouteStep[]): RouteDiffLine[] {
  return diffArrays(linesOf(old), linesOf(repaired)).flatMap(({ added, removed, value }) =>
    value.map((text): RouteDiffLine => ({ change: added ? 'added' : removed ? 'removed' : 'same', text })),
  );
}

/** How many steps at the start two routes share. */
export function sharedStart(one: readonly RouteStep[], other: readonly RouteStep[]): number {
  const index = one.findIndex((step, position) => {
    const partner = other[position];
    return !partner || textOf(partner) !== textOf(step);
  });
  return index < 0 ? one.length : index;
}

/** What was done within a loose stretch was chance, so it is one line. */
function linesOf(steps: readonly RouteStep[]): string[] {
  return steps.flatMap((step, index) => {
    if (!step.loose) return textOf(step);
    return step.until || !steps[index + 1]?.loose ? `play ${untilText(step.until)}` : [];
  });
}

function textOf(step: RouteStep): string {
  return (step.times ?? 1) > 1 ? `${labelOf(step)}  x${step.times}` : labelOf(step);
}
