import { oneLine } from '../../lib/text.ts';
import { type Bound, shortfall } from '../search/conditions.ts';
import type { Sample } from '../search/sample.ts';
import { valueIn } from '../search/variables.ts';
import type { WorldModel } from '../search/world-model.ts';

const MOST_LISTED = 5;

/** Notes for a task that gave up: what `done` still wanted at the furthest point, and the actions that never worked. */
export function lessonsOf(model: WorldModel, bounds: Iterable<Bound>, furthest: Sample): string[] {
  const unmet = [...bounds].flatMap((bound) => {
    const { variable, sign, value } = bound;
    const had = valueIn(furthest.values, variable);
    if (shortfall(bound, had) === 0) return [];
    if (variable.kind === 'flag') return [sign === 1 ? variable.name : `not ${variable.name}`];
    return [`${variable.name} ${sign === 1 ? '>=' : '<='} ${value} (it was ${had})`];
  });
  const idle = [...model.actions.values()]
    .filter(({ tries, successes }) => tries > 1 && successes === 0)
    .sort((a, b) => b.tries - a.tries)
    .map(({ label, tries }) => `${label.text} (${tries} tries)`);
  return [
    ...noteListing(`At the furthest point, step ${furthest.step.number}, done still wanted`, unmet),
    ...noteListing('These actions never did anything', idle),
  ];
}

function noteListing(title: string, items: string[]): string[] {
  const more = items.length > MOST_LISTED ? `, and ${items.length - MOST_LISTED} more` : '';
  return items.length > 0 ? [oneLine(`${title}: ${items.slice(0, MOST_LISTED).join(', ')}${more}.`)] : [];
}
