import type { Cell } from '../search/archive.ts';
import { shortfall } from '../search/conditions.ts';
import { effectsOf, type Option, type Yield } from '../search/world-model.ts';
import type { Appraisal } from './appraisal.ts';

/** In actions, what it is worth going out of one's way to avoid an option, from this state. */
export function penaltyOf<State>(appraisal: Appraisal<State>, cell: Cell<State>, option: Option): number {
  const { danger, observer } = appraisal;
  const isHere = option.place === observer.place;
  const flight = danger.isEngaged && isHere && option.exits.size > 0 ? 10 : 0;
  return danger.risk(option) + flight + (isHere ? repetition(cell, option) : 0) + harm(appraisal, option);
}

/** In actions, how much less a source is to be relied on than it seems. */
export function distrustOf<State>(appraisal: Appraisal<State>, source: Yield): number {
  const { experience } = appraisal;
  const futility = isFutile(appraisal, source) ? 500 : 0;
  return 4 * experience.disappointments(source) ** 2 + futility + 2 * (experience.taste(source.stats.label) - 0.8);
}

/** It has been taken from this very state before: most of all if it ended the game, or did nothing. */
function repetition<State>(cell: Cell<State>, { stats, exits }: Option): number {
  const exit = cell.exits.get(stats.label);
  if (!exit) return 0;
  if (exit.to === cell) return 6 * exit.uses;
  if (exit.to.sample.offers.size === 0) return 100 * exit.uses;
  // Roads are walked often, but to do the same thing in the same state is going round in circles.
  return 0.3 * exit.uses * (exits.size > 0 ? 1 : Math.min(8, exit.uses));
}

/** It undoes a part of the goal that is met, or leaves behind what was picked up. */
function harm<State>({ wants, observer }: Appraisal<State>, { stats }: Option): number {
  let cost = 0;
  for (const bound of wants?.bounds.values() ?? []) {
    const { variable, sign } = bound;
    const loss = effectsOf(stats, -sign).get(variable);
    if (!loss || shortfall(bound) > 0 || shortfall(bound, variable.now - sign * loss.least) === 0) continue;
    if (!observer.isPlace(variable) && !wants?.canWait(bound, observer.sample.values))
      cost += (5 * loss.hits) / stats.successes;
  }
  if (!observer.place.square || stats.options.length < 2) return cost;
  const empties = [...stats.lowers.keys()].some(({ field }) => field.held);
  const drops = empties && [...stats.raises.keys()].some(({ kind, field }) => kind === 'count' && !field.held);
  return cost + (drops ? 30 : 0);
}

/** Whether it spoils a part of the goal that can only be mended by giving back what it brings, as a loan does. */
function isFutile<State>({ wants, observer }: Appraisal<State>, { stats, variable, sign }: Yield): boolean {
  if (!wants?.bounds.has(variable)) return false;
  return [...wants.bounds.values()].some((bound) => {
    const loss = effectsOf(stats, -bound.sign).get(bound.variable);
    if (!loss || loss.hits < stats.successes || bound.variable === variable) return false;
    const cures = observer.model.sources(bound.variable, bound.sign);
    return cures.length > 0 && cures.every((cure) => sign * (cure.with.get(variable) ?? 0) < 0);
  });
}
