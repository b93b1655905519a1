import { parentOf } from '../../../lib/paths.ts';
import type { Bound } from '../../search/conditions.ts';
import type { Label } from '../../search/labels.ts';
import type { Observer } from '../../search/observer.ts';
import type { Variable } from '../../search/variables.ts';
import type { Option } from '../../search/world-model.ts';
import type { Appraisal } from '../appraisal.ts';
import type { VitalLimit } from '../danger.ts';
import { beyond, GOAL_VALUE, type Target } from './target.ts';

/** A vital with no more than this to it is a count of lives, which nothing tops up. */
const FEW_LIVES = 3;

/** To top up each vital that is low. */
export function vitalTargets<State>({ danger, observer }: Appraisal<State>): Target[] {
  return [...danger.vitals.values()].flatMap((vital) => {
    const { variable, sign, limit } = vital;
    const { left, most } = danger.room(vital);
    const low = danger.lowMark(vital);
    if (left > low || most <= FEW_LIVES) return [];
    const isUrgent = danger.isLosing || danger.isEngaged || observer.isRestless(variable);
    return {
      key: vital,
      value: (isUrgent ? 10 : 0.4) * GOAL_VALUE * (1 - left / most),
      reason: 'a vital is low',
      bound: { variable, sign, value: limit + sign * Math.min(most, low + 0.25 * most) },
    };
  });
}

/** To wear down a rival. Where there is no way out and a vital is under attack, anything may be the attacker. */
export function foeTargets<State>({ observer, danger }: Appraisal<State>): Target[] {
  const { place, sample, variables, geometry } = observer;
  if (!geometry.isGrid) return [];
  const offered = [...sample.offers.keys()].flatMap((label) => place.options.get(label) ?? []);
  const hurts = ({ stats }: Option): boolean => [...danger.vitals.keys()].some((vital) => stats.lowers.has(vital));
  const roads = new Set<string>();
  for (const { label, moves, successes } of observer.model.actions.values())
    if (moves > 0 && moves === successes) roads.add(label.verb);
  const leadsOut = ({ exits, tries, stats }: Option): boolean =>
    tries === 0 ? roads.has(stats.label.verb) : [...exits.values()].some((share) => share > 0.9);
  const isCornered = offered.some(hurts) && !offered.some(leadsOut);
  const isFoes = (variable: Variable): boolean =>
    isCornered && mayBeHealth(observer, variable) ? true : danger.isRivals(variable);
  const fields = new Set((isCornered ? variables.changing : observer.lasting).filter(isFoes).map(({ field }) => field));
  if (fields.size === 0) return [];
  return offered.flatMap((option) => {
    const { lowers, raises, successes } = option.stats;
    const drains = [...lowers.values()].filter(
      ({ variable, hits }) => fields.has(variable.field) && 3 * (raises.get(variable)?.hits ?? 0) < hits,
    );
    if (drains.length === 0) return [];
    const hits = drains.reduce((sum, drain) => sum + drain.hits, 0);
    const damage = Math.max(...drains.map(({ most }) => most)) * Math.min(1, hits / successes);
    // A blow that ends the turn comes after those that do not.
    const value = (hurts(option) || !isCornered ? 2 : GOAL_VALUE / 2) * (damage / (damage + 6));
    return { key: option.stats, option, value, reason: 'it wears down what is in the way' };
  });
}

/** To try again what had to be broken off: rested, with more cures each time, and as strong as ever. */
export function setbackTargets<State>(appraisal: Appraisal<State>): Target[] {
  return [...appraisal.experience.setbacks].flatMap(([label, count]) => rematchTargets(appraisal, label, count));
}

function rematchTargets<State>(appraisal: Appraisal<State>, label: Label, setbacks: number): Target[] {
  const { observer, danger } = appraisal;
  const option = observer.model.actions.get(label)?.options.findLast(({ successes }) => successes > 0);
  if (!option) return [];
  const value = 0.5 * appraisal.interest(label);
  const reason = 'it was broken off';
  const isHere = option.place === observer.place;
  const isFighting = isHere && danger.isEngaged && option.triedAt > observer.model.now - 4;
  if (isFighting) return [{ key: label, value: 2 * value, reason, option }];
  const vitals = [...danger.vitals.values()].filter(
    (vital) => danger.room(vital).most > FEW_LIVES && !observer.isRestless(vital.variable),
  );
  const needs = isHere ? [] : vitals.flatMap((vital) => provisions(appraisal, vital, setbacks));
  const traits = vitals.flatMap((vital) => lostTraits(appraisal, vital));
  // Its companions may have dealt most of the blows, so every other time they go first.
  const companions = [...(isHere && setbacks % 2 === 0 ? observer.sample.offers.keys() : [])]
    .filter((other) => other !== label && other.verb === label.verb)
    .flatMap((other) => observer.place.options.get(other) ?? []);
  return [
    ...companions.map((other) => ({ key: other, value: 3 * value, reason, option: other })),
    { key: label, value: value / (1 + setbacks / 6), reason, option, needs },
    ...traits.map((trait) => ({ key: trait, value: value / 2, reason, bound: beyond(trait, 1) })),
  ];
}

function provisions<State>(appraisal: Appraisal<State>, vital: VitalLimit, setbacks: number): Bound[] {
  const { variable, sign, limit } = vital;
  const cure = cureFor(appraisal, vital);
  const rested: Bound = { variable, sign, value: limit + sign * 0.8 * appraisal.danger.room(vital).most };
  if (!cure || appraisal.observer.model.sources(cure, 1).length === 0) return [rested];
  return [rested, { variable: cure, sign: 1, value: Math.min(6, 1 + setbacks) }];
}

/** The thing whose use has restored most of a vital. */
export function cureFor<State>({ observer, danger }: Appraisal<State>, vital: VitalLimit): Variable | undefined {
  const { model } = observer;
  return model
    .sources(vital.variable, vital.sign)
    .filter((source) => source.most > 0.15 * danger.room(vital).most)
    .sort((a, b) => b.most - a.most)
    .flatMap(({ stats }) =>
      [...stats.lowers.keys()].filter(
        (used) => model.usedUp(stats, used) && used.thingWords.some((word) => stats.label.nouns.includes(word)),
      ),
    )
    .find((used) => used.kind !== 'flag' && observer.lasting.includes(used));
}

/** The numbers beside a vital, such as a level, that have been higher and cost no money to raise. */
function lostTraits<State>({ observer, worth: { currency } }: Appraisal<State>, { variable }: VitalLimit): Variable[] {
  const isFree = (trait: Variable): boolean =>
    observer.model.sources(trait, 1).some(({ stats }) => !currency || !stats.lowers.has(currency));
  return [...observer.stores]
    .filter(
      (other) => other.kind === 'number' && other !== variable && parentOf(other.path) === parentOf(variable.path),
    )
    .filter((trait) => trait.now < trait.highest && trait !== currency && isFree(trait));
}

function mayBeHealth<State>(observer: Observer<State>, variable: Variable): boolean {
  const { kind, now, highest, path, field } = variable;
  if (kind !== 'number' || now <= 0 || highest <= 9 || !Number.isInteger(now)) return false;
  return path.includes('].') && !field.held && !observer.isPlace(variable) && !observer.isRestless(variable);
}
