import { OUT_OF_SIGHT, type Sighting } from '../../search/sightings.ts';
import type { Variable } from '../../search/variables.ts';
import type { Yield } from '../../search/world-model.ts';
import { type Appraisal, RELEVANT } from '../appraisal.ts';
import { beyond, type Target } from './target.ts';

/** To move a variable further the way that it has gone before. */
export function variableTarget<State>(appraisal: Appraisal<State>, variable: Variable): Target | undefined {
  const { observer, danger, wants, worth } = appraisal;
  const sighting = observer.sightings.get(variable);
  if (sighting) return approachTarget(appraisal, variable, sighting);
  if (observer.isRestless(variable) || danger.vitals.has(variable)) return undefined;
  if (wants?.bounds.has(variable) || worth.burdens.has(variable)) return undefined;
  const { kind, path, now, highest, initial } = variable;
  const weight = appraisal.weight(variable);
  if (kind === 'flag') return flagTarget(appraisal, variable, weight);
  const canRise = observer.model.sources(variable, 1).length > 0;
  const isListLength = kind === 'count' && !path.endsWith(']');
  if (isListLength || (path.includes('].') && now === 0 && !canRise)) return undefined;
  return canRise && highest > initial
    ? stockTarget(appraisal, variable, weight)
    : wearTarget(appraisal, variable, weight);
}

/** What has always been refused may want more of some store than there has ever been. */
export function peakTargets<State>({ observer }: Appraisal<State>): Target[] {
  const { stores, lasting, model } = observer;
  if (![...model.actions.values()].some(({ tries, successes }) => tries > 1 && successes === 0)) return [];
  return [...stores]
    .filter(({ kind, highest, initial }) => kind === 'number' && highest > initial)
    .map((variable) => ({
      key: variable.name,
      value: 3 / lasting.length ** 1.3 / (1 + variable.records / 3) ** 2,
      reason: 'there has never been so much of it',
      bound: beyond(variable, 1, variable.highest),
    }));
}

function baseValue(weight: number): number {
  return 0.12 + (weight >= 1 ? RELEVANT * 0.5 : 1.2 * weight ** 3);
}

function approachTarget<State>(
  { observer, relevance }: Appraisal<State>,
  variable: Variable,
  { points }: Sighting,
): Target | undefined {
  const { isGrid, unit } = observer.geometry;
  const range = isGrid ? 0 : unit * 0.7;
  if (variable.now <= range || (variable.now >= OUT_OF_SIGHT && points.length === 0)) return undefined;
  return {
    key: variable,
    value: (isGrid ? 0.8 : 0.2) * (1 + RELEVANT * relevance.ofVariable(variable) ** 2.5),
    reason: 'it leads towards something',
    bound: { variable, sign: -1, value: range },
  };
}

/** To raise again a flag that stayed up in an earlier life. */
function flagTarget<State>({ observer }: Appraisal<State>, variable: Variable, weight: number): Target | undefined {
  const { now, initial, highest, path, index } = variable;
  const lasts = observer.model.sources(variable, -1).length <= (weight >= 1 ? 1 : 0);
  if (now > 0 || initial > 0 || highest === 0 || !lasts) return undefined;
  const isPast = observer.lasting.some(
    (other) => other.path === path && other.now > 0 && other.initial === 0 && other.index > index,
  );
  if (isPast) return undefined;
  return {
    key: variable,
    value: 2 * baseValue(weight),
    reason: 'it helped before',
    bound: { variable, sign: 1, value: 1 },
  };
}

function stockTarget<State>(
  { observer, relevance }: Appraisal<State>,
  variable: Variable,
  weight: number,
): Target | undefined {
  const { now, highest, initial, records, subject } = variable;
  const ups = observer.model.sources(variable, 1);
  const serves = weight >= 1;
  if ((!serves && !observer.stores.has(variable)) || ups.every(workedOnlyOnce)) return undefined;
  const batch = Math.max(...ups.map(({ least }) => least));
  const asked = Math.max(0, ...subject.map((word) => relevance.amounts.get(word) ?? 0));
  const batchesHeld = now < asked ? 0 : Math.max(0, now - Math.min(initial, 0)) / batch + (asked > 0 ? 3 : 0);
  const plenty = serves ? Math.max(0, records - 6) / 8 : batchesHeld;
  const doubt = now >= highest ? 2 * Math.min(...ups.map(unusualMisses)) : 0;
  return {
    key: variable,
    value: baseValue(weight) / (1 + plenty + doubt) ** 2,
    reason: serves ? 'it serves the goal' : 'it adds to the stock',
    bound: beyond(variable, 1),
  };
}

/** A yield that takes several tries, as a kill does, misses a few times as a matter of course. */
function unusualMisses({ misses, hits, stats }: Yield): number {
  return Math.max(0, misses - (2 * (stats.successes - misses - hits)) / hits);
}

function workedOnlyOnce({ stats }: Yield): boolean {
  return stats.successes === 1 && stats.options.some(({ successes, failures }) => successes > 0 && failures > 0);
}

/** What only ever falls may be a foe's health, or the faults left to mend. */
function wearTarget<State>(
  { observer, worth }: Appraisal<State>,
  variable: Variable,
  weight: number,
): Target | undefined {
  const { now, lowest, initial, records, field } = variable;
  const downs = observer.model.sources(variable, -1);
  if (downs.length === 0 || now <= 0 || lowest >= initial || field.held) return undefined;
  const isMined = downs.some((drain) => [...drain.with].some(([other, change]) => change > 0 && other.field.held));
  if (isMined || worth.isCure(variable)) return undefined;
  return {
    key: variable,
    value: baseValue(weight) / (1 + records / 8),
    reason: 'it is still changing things',
    bound: beyond(variable, -1),
  };
}
